// Package sum is the offload paper's reduction: five sums in a row of the same random 32-bit
// integers. The answer is the sum, which wraps at 32 bits if the operator is reduce.
package sum

import (
	"context"
	"math/rand/v2"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/engine/offload"
	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/expect"
	"github.com/sparkrepro/repro/workloads/internal/offloadjob"
	"github.com/sparkrepro/repro/workloads/internal/rows"
)

// Workload is the sum at the paper's size, 1 GB.
var Workload = &workloads.Workload{
	Name: "sum",
	Params: append([]workloads.Param{
		{Name: "integers", Default: "250000000", Min: 1, Max: 1 << 32, Scaled: true},
		offloadjob.PartitionsParam,
		{Name: "operator", Role: workloads.Algorithm, Default: "loop", Choices: []string{"loop", "reduce"}},
	}, offloadjob.CallParams...),
	Shrink:   workloads.Shrink{Smoke: 1000, Quick: 8},
	Calls:    offloadjob.Calls,
	Metrics:  offloadjob.CallMetrics,
	Generate: generate,
	Run:      run,
	Check:    check,
	Footprint: func(args workloads.Args) workloads.Footprint {
		bytes := 4 * float64(args.Int("integers"))
		return workloads.Footprint{Input: bytes, Memory: offloadjob.HeldCopies(args) * bytes}
	},
}

func generate(ctx context.Context, dir string, args workloads.Args) error {
	return offloadjob.Generate(ctx, dir, args, args.Int("integers"), func(w *rows.Writer, rng *rand.Rand, _ int) {
		w.Uint(rng.Uint32())
	})
}

func run(ctx context.Context, job workloads.Job) (workloads.Result, error) {
	ordinary := byLoop
	if job.Args["operator"] == "reduce" {
		ordinary = byReduce
	}
	return offloadjob.Run(ctx, job, offloadjob.Operation[int32, int64]{
		Ordinary: ordinary,
		Offloaded: func(ctx context.Context, o *offload.Offloader, d *engine.Dataset[int32]) (int64, offload.Report, error) {
			return o.Sum(ctx, d)
		},
		Answer: func(sum int64) []int64 { return answerOf(sum, job.Args) },
	})
}

func answerOf(sum int64, args workloads.Args) []int64 {
	if args["operator"] == "reduce" {
		sum = int64(int32(sum))
	}
	return []int64{sum}
}

// byReduce is the paper's form, with a call for each record.
func byReduce(ctx context.Context, d *engine.Dataset[int32]) (int64, error) {
	sum, err := d.Reduce(ctx, func(a, b int32) int32 { return a + b })
	return int64(sum), err
}

// byLoop is the fastest plain way to write the sum. It is the default, since a slow baseline would flatter the offload.
func byLoop(ctx context.Context, d *engine.Dataset[int32]) (total int64, err error) {
	err = engine.Aggregate(ctx, d, func(_ int, numbers []int32) (int64, error) {
		var sum int64
		for _, n := range numbers {
			sum += int64(n)
		}
		return sum, nil
	}, func(sum int64) { total += sum })
	return total, err
}

func check(ctx context.Context, dir string, args workloads.Args, answer workloads.Answer) error {
	if err := expect.Shape(answer, 1, 0); err != nil {
		return err
	}
	var want int64
	if err := rows.In(dir, args).Read(ctx, func(r *rows.Reader) { want += int64(offloadjob.Word(r)) }); err != nil {
		return err
	}
	return expect.Ints("sum", answer.Ints, answerOf(want, args))
}
