package spark

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/internal/backend/worker"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/internal/text/units"
)

// result is the file that Main.scala writes.
type result struct {
	worker.Answer
	Error        string          `json:"error"`
	Spark        string          `json:"spark"`
	Java         string          `json:"java"`
	Seconds      float64         `json:"seconds"`
	Calls        []float64       `json:"calls"`
	ShuffleBytes int64           `json:"shuffle_bytes"`
	CachedBlocks int64           `json:"cached_blocks"`
	Executors    []executor      `json:"executors"`
	Datasets     []store.Dataset `json:"datasets"`

	// setUp is the time that it took to get a warm JVM.
	setUp time.Duration
}

// executor is one reading of Meter.scala.
type executor struct {
	Plugin bool `json:"plugin"`
	// Metrics are those of the process that its system could give.
	Metrics        map[string]float64 `json:"metrics"`
	HeapBytes      int64              `json:"heap_bytes"`
	StorageBytes   int64              `json:"storage_bytes"`
	CachedBytes    int64              `json:"cached_bytes"`
	ComputedBlocks int64              `json:"computed_blocks"`
	InputBytes     int64              `json:"input_bytes"`
	DiskReadBytes  int64              `json:"disk_read_bytes"`
	DiskWriteBytes int64              `json:"disk_write_bytes"`
	Events         []store.Event      `json:"events"`
	// Uses each hold the ID of a cached dataset, and one of its counts.
	Uses []store.Dataset `json:"uses"`
}

// total adds the executors up. A metric that one of them lacks is unknown.
func (r result) total() executor {
	sum, readings := executor{Metrics: map[string]float64{}}, map[string]int{}
	for _, e := range r.Executors {
		for unit, value := range e.Metrics {
			sum.Metrics[unit] += value
			readings[unit]++
		}
		sum.HeapBytes += e.HeapBytes
		sum.StorageBytes += e.StorageBytes
		sum.CachedBytes += e.CachedBytes
		sum.ComputedBlocks += e.ComputedBlocks
		sum.InputBytes += e.InputBytes
		sum.DiskReadBytes += e.DiskReadBytes
		sum.DiskWriteBytes += e.DiskWriteBytes
		sum.Events = append(sum.Events, e.Events...)
		sum.Uses = append(sum.Uses, e.Uses...)
	}
	for unit, count := range readings {
		if count < len(r.Executors) {
			delete(sum.Metrics, unit)
		}
	}
	slices.SortStableFunc(sum.Events, func(a, b store.Event) int { return cmp.Compare(a.At, b.At) })
	return sum
}

// trust rejects a run that did not have the conditions that its cell states.
func (r result) trust(job job) error {
	total := r.total()
	switch {
	case len(r.Executors) == 0 || slices.ContainsFunc(r.Executors, func(e executor) bool { return !e.Plugin }):
		return fmt.Errorf("the cache plugin does not work on Spark %s; use Spark 3.5, 4.0 or 4.1", r.Spark)
	case job.limited() && len(r.Executors) != job.sizing.executors:
		return fmt.Errorf("%d executors ran, and memory was divided among %d; keep the cluster's size fixed", len(r.Executors), job.sizing.executors)
	case job.limited() && max(total.StorageBytes-job.limit(), job.limit()-total.StorageBytes) > int64(len(r.Executors)):
		return fmt.Errorf("storage memory was %s and not %s; leave spark.memory.fraction to the memory parameter",
			units.Bytes(total.StorageBytes), units.Bytes(job.limit()))
	case !job.limited() && job.Values.Method.Level() != engine.DiskOnly && (total.DiskWriteBytes > 0 || total.ComputedBlocks > r.CachedBlocks):
		return errors.New("with no memory limit the cached data should stay in memory, and did not; raise spark.driver.memory, or on a cluster spark.executor.memory")
	}
	return nil
}

// sample marks no count as exact, since Spark estimates sizes and frees its own blocks when the collector runs.
func (r result) sample(job job, round int) store.Sample {
	total := r.total()
	sample := store.Sample{
		Cell: job.Name, Round: round, Status: store.OK, SetUp: r.setUp.Seconds(),
		Spark: &store.Spark{Version: r.Spark, Java: r.Java, Executors: len(r.Executors), HeapBytes: total.HeapBytes},
	}
	for i, seconds := range r.Calls {
		metrics := map[string]float64{store.Seconds: seconds}
		if peak, known := total.Metrics[store.PeakRSS]; known {
			metrics[store.PeakRSS] = peak
		}
		sample.Rows = append(sample.Rows, store.Row{Label: strconv.Itoa(i + 1), Metrics: metrics})
	}
	if job.Values.Specs.Workload.Caches {
		if len(r.Calls) == 0 {
			total.Metrics[store.Seconds] = r.Seconds
			sample.Rows = []store.Row{{Metrics: total.Metrics}}
			sample.Better = map[string]string{gcSeconds: "lower", readBackSeconds: "lower"}
		}
		r.addCounts(sample.Rows[0].Metrics, total)
		sample.Cache = worker.NewCache(job.Values, total.Events)
		sample.Cache.LimitBytes, sample.Cache.CachedBytes = job.limit(), cmp.Or(job.sizing.cachedBytes, total.CachedBytes)
		if job.Values.Method.Level() != engine.DiskOnly {
			r.addLineage(sample.Cache, job, round)
		}
		if round == 1 && job.Timeline {
			sample.Cache.Timeline = total.Events
		}
	}
	return sample
}

func (r result) addCounts(metrics map[string]float64, total executor) {
	events := map[store.EventKind]int64{}
	for _, event := range total.Events {
		events[event.Kind]++
	}
	for unit, count := range map[string]int64{
		store.WriteDrops: events[store.WriteDrop],
		store.ReadDrops:  events[store.ReadDrop],
		store.Drops:      events[store.WriteDrop] + events[store.ReadDrop],
		store.Switches:   events[store.WriteBypassOn] + events[store.ReadBypassOn],
		store.Recomputes: total.ComputedBlocks - r.CachedBlocks,
		store.DiskRead:   total.DiskReadBytes,
		store.DiskWrite:  total.DiskWriteBytes,
		store.DiskBytes:  total.DiskReadBytes + total.DiskWriteBytes,
		store.InputBytes: total.InputBytes,
		store.Shuffle:    r.ShuffleBytes,
	} {
		metrics[unit] = float64(count)
	}
	if r.CachedBlocks == 0 { // A library did all the caching, and the meter does not see it compute.
		delete(metrics, store.Recomputes)
	}
}
