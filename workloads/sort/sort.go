// Package sort is the offload paper's transformation: five sorts in a row of the same pairs of
// 32-bit integers. Keys are random and each value is its pair's position, so a stable sort and
// one that orders equal keys by value agree. The answer is the result's [Fingerprint].
package sort

import (
	"context"
	"math/rand/v2"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/engine/offload"
	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/offloadjob"
	"github.com/sparkrepro/repro/workloads/internal/rows"
)

// Workload is the sort at the paper's size, 1 GB.
var Workload = &workloads.Workload{
	Name: "sort",
	Params: append([]workloads.Param{
		{Name: "pairs", Default: "125000000", Min: 1, Max: 1 << 31, Scaled: true},
		offloadjob.PartitionsParam,
		offloadjob.AlgorithmParam,
	}, offloadjob.CallParams...),
	Shrink:    workloads.Shrink{Smoke: 1000, Quick: 50},
	Calls:     offloadjob.Calls,
	Metrics:   offloadjob.CallMetrics,
	Generate:  generate,
	Run:       run,
	Check:     check,
	Validate:  offloadjob.Validate,
	Footprint: footprint,
}

func footprint(args workloads.Args) workloads.Footprint {
	bytes := 8 * float64(args.Int("pairs"))
	f := workloads.Footprint{Input: bytes, Memory: (offloadjob.HeldCopies(args) + 2) * bytes} // with a result, and the check's copy
	if args["device"] == "none" {
		f.Scratch = offloadjob.Calls * bytes // each call's shuffle
	}
	return f
}

func generate(ctx context.Context, dir string, args workloads.Args) error {
	return offloadjob.Generate(ctx, dir, args, args.Int("pairs"), func(w *rows.Writer, rng *rand.Rand, row int) {
		w.Uint(rng.Uint32())
		w.Uint(uint32(row))
	})
}

type dataset = engine.Dataset[offload.Pair]

// A call ends when a job has had every sorted partition in hand, since the engine's sort is lazy.
func run(ctx context.Context, job workloads.Job) (workloads.Result, error) {
	return offloadjob.Run(ctx, job, offloadjob.Operation[offload.Pair, [][]offload.Pair]{
		Ordinary: func(ctx context.Context, d *dataset) ([][]offload.Pair, error) {
			return partitions(ctx, engine.SortByKey(d, d.Partitions()))
		},
		Offloaded: func(ctx context.Context, o *offload.Offloader, d *dataset) ([][]offload.Pair, offload.Report, error) {
			sorted, report, err := o.SortByKey(ctx, d)
			if err != nil {
				return nil, report, err
			}
			defer sorted.Unpersist()
			out, err := partitions(ctx, sorted)
			return out, report, err
		},
		Answer: func(sorted [][]offload.Pair) []int64 {
			var f Fingerprint
			for _, partition := range sorted {
				for _, pair := range partition {
					f.Add(pair.Key, pair.Value)
				}
			}
			return f.Ints()
		},
	})
}

func partitions(ctx context.Context, d *dataset) ([][]offload.Pair, error) {
	return engine.PerPartition(ctx, d, func(_ int, pairs []offload.Pair) ([]offload.Pair, error) { return pairs, nil })
}

// A Fingerprint stands for a list of pairs, and depends on their order.
type Fingerprint struct{ count, hash uint64 }

// Add appends a pair.
func (f *Fingerprint) Add(key, value int32) {
	mixed := (f.hash ^ (uint64(uint32(key))<<32 | uint64(uint32(value)))) * 0x9e3779b97f4a7c15
	f.count, f.hash = f.count+1, mixed^mixed>>32
}

// Ints returns the number of pairs and their hash.
func (f *Fingerprint) Ints() []int64 { return []int64{int64(f.count), int64(f.hash)} }
