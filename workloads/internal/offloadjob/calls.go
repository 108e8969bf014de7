package offloadjob

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/engine/offload"
	"github.com/sparkrepro/repro/workloads"
)

// Calls is how many calls in a row the paper times.
const Calls = 5

// CallParams are the parameters that [Run] reads. The calls take turns among datasets copies of the input.
var CallParams = []workloads.Param{
	DeviceParam("none"),
	{Name: "residency", Role: workloads.Mode, Default: "last", Choices: []string{"last", "all"}},
	{Name: "datasets", Role: workloads.Mode, Default: "1", Min: 1, Max: Calls},
}

// HeldCopies is how many times [Run] holds the input: each dataset's blocks, and its array.
func HeldCopies(args workloads.Args) float64 { return 2 * float64(args.Int("datasets")) }

// CallMetrics are what [Run] measures of each call. The phases add up to sec/op.
// The ordinary operators have no phases.
var CallMetrics = []workloads.Metric{
	{Unit: "sec/op"},
	{Unit: "collect-sec/op"},
	{Unit: "upload-sec/op"},
	{Unit: "kernel-sec/op"},
	{Unit: "download-sec/op"},
	{Unit: "rebuild-sec/op"},
	{Unit: "other-sec/op"},
	{Unit: "collects/op", Exact: true},
	{Unit: "upload-B/op", Exact: true},
	{Unit: "download-B/op", Exact: true},
	OnCard,
}

// An Operation is one call on a dataset of T, in both its forms.
type Operation[T, R any] struct {
	Ordinary  func(ctx context.Context, d *engine.Dataset[T]) (R, error)
	Offloaded func(ctx context.Context, o *offload.Offloader, d *engine.Dataset[T]) (R, offload.Report, error)
	// Answer is not timed.
	Answer func(R) []int64
}

// Run times each call. The input is in the engine's memory before the first, and the device is open.
func Run[T, R any](ctx context.Context, job workloads.Job, op Operation[T, R]) (result workloads.Result, err error) {
	if job.Args["device"] == "none" {
		return timeCalls(ctx, job, op.Answer, func(d *engine.Dataset[T]) (R, map[string]float64, error) {
			start := time.Now()
			out, err := op.Ordinary(ctx, d)
			return out, map[string]float64{"sec/op": time.Since(start).Seconds()}, err
		})
	}
	device, err := Open(job)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, device.Close()) }()
	opts := offload.Options{Device: device.Device, CacheBytes: math.MaxInt64}
	if job.Args["residency"] == "all" {
		opts.Residency = offload.KeepAll
	}
	o, err := offload.New(opts)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, o.Close()) }()
	return timeCalls(ctx, job, op.Answer, func(d *engine.Dataset[T]) (R, map[string]float64, error) {
		start := time.Now()
		out, report, err := op.Offloaded(ctx, o, d)
		return out, row(time.Since(start), report, device.OnCard), err
	})
}

func timeCalls[T, R any](ctx context.Context, job workloads.Job, answer func(R) []int64,
	call func(*engine.Dataset[T]) (R, map[string]float64, error),
) (result workloads.Result, err error) {
	datasets := make([]*engine.Dataset[T], job.Args.Int("datasets"))
	for i := range datasets {
		datasets[i] = Load[T](job)
		if err := datasets[i].Persist(engine.MemoryOnly); err != nil {
			return result, err
		}
		if _, err := datasets[i].Count(ctx); err != nil {
			return result, err
		}
	}
	for i := range Calls {
		runtime.GC() // One call's garbage is not the next one's cost.
		out, metrics, err := call(datasets[i%len(datasets)])
		if err != nil {
			return result, fmt.Errorf("call %d: %w", i+1, err)
		}
		got := answer(out)
		if i > 0 && !slices.Equal(got, result.Answer.Ints) {
			return result, fmt.Errorf("call %d gave the answer %v, and call 1 gave %v", i+1, got, result.Answer.Ints)
		}
		result.Answer.Ints, result.Calls = got, append(result.Calls, metrics)
	}
	return result, nil
}

func row(total time.Duration, r offload.Report, onCard float64) map[string]float64 {
	other := total - r.Collect - r.Upload - r.Kernel - r.Download - r.Rebuild
	return map[string]float64{
		"sec/op":          total.Seconds(),
		"collect-sec/op":  r.Collect.Seconds(),
		"upload-sec/op":   r.Upload.Seconds(),
		"kernel-sec/op":   r.Kernel.Seconds(),
		"download-sec/op": r.Download.Seconds(),
		"rebuild-sec/op":  r.Rebuild.Seconds(),
		"other-sec/op":    max(0, other).Seconds(), // A card's clock may run a little ahead.
		"collects/op":     float64(r.Collects),
		"upload-B/op":     float64(r.UploadBytes),
		"download-B/op":   float64(r.DownloadBytes),
		OnCard.Unit:       onCard,
	}
}
