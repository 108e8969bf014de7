package worker

import (
	"context"
	"fmt"
	"runtime/debug"
	"strconv"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/internal/param"
	"github.com/sparkrepro/repro/internal/record"
	"github.com/sparkrepro/repro/workloads"
)

func measure(ctx context.Context, workload *workloads.Workload, request Request) (Reply, error) {
	tasks := workloads.Args(request.Params).Int(param.Tasks)
	if workload.Caches {
		collectEarly()
	}
	if request.Limit > 0 {
		debug.SetMemoryLimit(heapLimit(request.Limit, request.Sizing.LargestBlockBytes, tasks))
	}
	done, err := runJob(ctx, workload, request)
	if err != nil {
		return Reply{}, err
	}
	if len(done.Calls) != workload.Calls {
		return Reply{}, fmt.Errorf("%s reported %d calls, and declares %d", workload.Name, len(done.Calls), workload.Calls)
	}
	sample := record.Sample{Answer: identify(done.Answer), Rows: rows(done)}
	describeUnits(&sample, workload)
	if workload.Caches {
		addCounts(sample.Rows[0].Metrics, done.stats)
		sample.Cache = describeCache(workload, request, done)
		if tasks == 1 {
			sample.Exact = append(sample.Exact, record.Counts...)
		}
	}
	return Reply{Sample: sample}, nil
}

// rows gives one row for the job, or one for each of its calls.
func rows(done finished) []record.Row {
	var calls []record.Row
	for i, metrics := range done.Calls {
		setKnown(metrics, record.PeakRSS, done.usage.PeakRSS)
		calls = append(calls, record.Row{Label: strconv.Itoa(i + 1), Metrics: metrics})
	}
	if calls != nil {
		return calls
	}
	metrics := map[string]float64{record.Seconds: done.wall.Seconds()}
	if done.usage.CPU != nil {
		metrics[record.CPUSeconds] = done.usage.CPU.Seconds()
	}
	setKnown(metrics, record.PeakRSS, done.usage.PeakRSS)
	setKnown(metrics, record.OSRead, done.usage.ReadBytes)
	setKnown(metrics, record.OSWrite, done.usage.WriteBytes)
	return []record.Row{{Metrics: metrics}}
}

func setKnown(metrics map[string]float64, unit string, value *int64) {
	if value != nil {
		metrics[unit] = float64(*value)
	}
}

func addCounts(metrics map[string]float64, stats engine.Stats) {
	for unit, count := range map[string]int64{
		record.WriteDrops: stats.WriteDrops,
		record.ReadDrops:  stats.ReadDrops,
		record.Drops:      stats.WriteDrops + stats.ReadDrops,
		record.Recomputes: stats.Recomputes,
		record.Switches:   stats.Switches,
		record.DiskRead:   stats.DiskReadBytes,
		record.DiskWrite:  stats.DiskWriteBytes,
		record.DiskBytes:  stats.DiskReadBytes + stats.DiskWriteBytes,
		record.InputBytes: stats.InputBytes,
		record.Shuffle:    stats.ShuffleReadBytes + stats.ShuffleWriteBytes,
	} {
		metrics[unit] = float64(count)
	}
}

func describeUnits(sample *record.Sample, workload *workloads.Workload) {
	sample.Better = map[string]string{}
	for _, metric := range workload.Metrics {
		sample.Better[metric.Unit] = "lower"
		if metric.HigherIsBetter {
			sample.Better[metric.Unit] = "higher"
		}
		if metric.Exact {
			sample.Exact = append(sample.Exact, metric.Unit)
		}
	}
}
