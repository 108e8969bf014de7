package worker

import (
	"github.com/sparkrepro/repro/internal/param"
	"github.com/sparkrepro/repro/internal/record"
	"github.com/sparkrepro/repro/workloads"
)

func describeCache(workload *workloads.Workload, request Request, done finished) *record.Cache {
	cache := &record.Cache{
		LimitBytes: request.Limit, CachedBytes: request.Sizing.CachedBytes,
		PaperCachedBytes: workload.PaperCachedBytes, DirectIO: done.stats.DirectIO,
	}
	cache.Switches, cache.Measures = DropPattern(done.events, workloads.Args(request.Params).Int(param.Window))
	var reads, writes int64
	for _, dataset := range done.stats.Datasets {
		reads, writes = reads+dataset.Reads, writes+dataset.Writes
		if request.Lineage {
			cache.Datasets = append(cache.Datasets, record.Dataset{
				ID: dataset.ID, Name: dataset.Name, Parents: dataset.Parents, Shuffled: dataset.Shuffled, Cached: dataset.Cached,
				Partitions: dataset.Partitions, Bytes: dataset.Bytes, Writes: dataset.Writes, Reads: dataset.Reads,
			})
		}
	}
	if writes > 0 {
		cache.Measures[record.ReadsPerWrite] = float64(reads) / float64(writes)
	}
	if request.Timeline {
		cache.Timeline = done.events
	}
	return cache
}

// DropPattern finds the switches and measures. It goes by the order of events and never by their times, so its measures repeat exactly.
func DropPattern(events []record.Event, window int) (switches []record.EventKind, measures map[string]float64) {
	measures = map[string]float64{}
	var drops []record.EventKind
	beforeLastSwitch := 0
	for _, event := range events {
		if event.Kind == record.WriteDrop || event.Kind == record.ReadDrop {
			drops = append(drops, event.Kind)
		} else {
			if len(switches) > 0 {
				measures[record.SwitchGap] = float64(len(drops) - beforeLastSwitch)
			}
			switches, beforeLastSwitch = append(switches, event.Kind), len(drops)
		}
	}
	if len(drops) > 0 {
		measures[record.ReadDropShare] = count(drops, record.ReadDrop) / float64(len(drops))
		measures[record.LateWriteDrops] = count(drops[len(drops)/2:], record.WriteDrop)
	}
	if len(drops) >= window {
		measures[record.FirstWindowShare] = count(drops[:window], record.ReadDrop) / float64(window)
	}
	if len(switches) > 0 {
		measures[record.DropsAfterSwitch] = float64(len(drops) - beforeLastSwitch)
	}
	return switches, measures
}

func count(drops []record.EventKind, kind record.EventKind) (found float64) {
	for _, drop := range drops {
		if drop == kind {
			found++
		}
	}
	return found
}
