// Package kernel times one of a device's kernels on an array that is already there, in turns with
// the device's own memory bandwidth. Its input, answer and check are those of sum or sort.
package kernel

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/sparkrepro/repro/engine/offload"
	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/offloadjob"
	"github.com/sparkrepro/repro/workloads/sort"
	"github.com/sparkrepro/repro/workloads/sum"
)

// Workload is one kernel on 1 GB.
var Workload = &workloads.Workload{
	Name: "kernel",
	Params: []workloads.Param{
		{Name: "kernel", Default: "sum", Choices: []string{"sum", "sort"}},
		{Name: "bytes", Default: "1000000000", Min: 8, Max: 1 << 34, Scaled: true},
		offloadjob.PartitionsParam,
		offloadjob.AlgorithmParam,
		offloadjob.DeviceParam(),
	},
	Shrink: workloads.Shrink{Smoke: 1000, Quick: 10},
	Calls:  1,
	Metrics: []workloads.Metric{
		{Unit: "sec/op"},
		{Unit: "B/s", HigherIsBetter: true},
		{Unit: "ceiling-B/s", HigherIsBetter: true},
		{Unit: "ceiling-share", HigherIsBetter: true},
		offloadjob.OnCard,
	},
	Generate: func(ctx context.Context, dir string, args workloads.Args) error {
		k, args := choose(args)
		return k.workload.Generate(ctx, dir, args)
	},
	Run: run,
	Check: func(ctx context.Context, dir string, args workloads.Args, answer workloads.Answer) error {
		k, args := choose(args)
		return k.workload.Check(ctx, dir, args, answer)
	},
	Validate: offloadjob.Validate,
	Footprint: func(args workloads.Args) workloads.Footprint {
		k, args := choose(args)
		return k.workload.Footprint(args)
	},
}

type kernel struct {
	workload    *workloads.Workload
	records     string // the workload's parameter for its size
	recordBytes int
	passes      float64 // the least that any such kernel moves its array: a read, or a read and a write
	rounds      int     // timed, after one that is not
	// once runs the kernel. It may leave out the answer unless it is asked.
	once func(d offload.Device, b offload.Buffer, asked bool) (time.Duration, []int64, error)
}

var kernels = map[string]kernel{
	"sum":  {sum.Workload, "integers", 4, 1, 15, sumOnce},
	"sort": {sort.Workload, "pairs", 8, 2, 3, sortOnce},
}

// choose returns the kernel, and the arguments as its workload takes them.
func choose(args workloads.Args) (kernel, workloads.Args) {
	k, theirs := kernels[args["kernel"]], maps.Clone(args)
	theirs[k.records] = strconv.Itoa(args.Int("bytes") / k.recordBytes)
	theirs["datasets"] = "1"
	return k, theirs
}

func sumOnce(d offload.Device, b offload.Buffer, _ bool) (time.Duration, []int64, error) {
	total, took, err := d.Sum(b)
	return took, []int64{total}, err
}

func sortOnce(d offload.Device, b offload.Buffer, asked bool) (time.Duration, []int64, error) {
	sorted, took, err := d.Sort(b)
	if err != nil {
		return 0, nil, err
	}
	var words []int32
	if asked {
		words, err = d.Download(sorted)
	}
	var f sort.Fingerprint
	for pair := range slices.Chunk(words, 2) {
		f.Add(pair[0], pair[1])
	}
	return took, f.Ints(), errors.Join(err, sorted.Free())
}

func run(ctx context.Context, job workloads.Job) (result workloads.Result, err error) {
	device, err := offloadjob.Open(job)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, device.Close()) }()
	words, err := offloadjob.Load[int32](job).Collect(ctx)
	if err != nil {
		return result, err
	}
	array, err := device.Upload(words)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, array.Free()) }()

	k, _ := choose(job.Args)
	seconds, bandwidths := make([]float64, 1+k.rounds), make([]float64, 1+k.rounds)
	for round := range seconds {
		runtime.GC() // The last result is garbage, and not this round's cost.
		if bandwidths[round], err = device.Bandwidth(array); err != nil {
			return result, err
		}
		took, answer, err := k.once(device.Device, array, round == k.rounds)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return result, err
		}
		seconds[round], result.Answer.Ints = max(took, time.Nanosecond).Seconds(), answer
	}
	took, ceiling := median(seconds[1:]), median(bandwidths[1:])/k.passes
	rate := 4 * float64(len(words)) / took
	result.Calls = []map[string]float64{{
		"sec/op": took, "B/s": rate, "ceiling-B/s": ceiling, "ceiling-share": rate / ceiling,
		offloadjob.OnCard.Unit: device.OnCard,
	}}
	return result, nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
