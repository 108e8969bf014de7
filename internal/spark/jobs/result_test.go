package jobs

import (
	"slices"
	"strings"
	"testing"

	"github.com/sparkrepro/repro/internal/record"
)

func TestASampleAddsUpItsExecutors(t *testing.T) {
	events := []record.Event{{At: 1, Kind: record.ReadDrop}, {At: 2, Kind: record.ReadBypassOn}}
	done := result{Seconds: 3, CachedBlocks: 10, Executors: []executor{
		{Metrics: map[string]float64{record.CPUSeconds: 1, record.PeakRSS: 5}, ComputedBlocks: 6, DiskReadBytes: 7, Events: events},
		{Metrics: map[string]float64{record.CPUSeconds: 2}, ComputedBlocks: 6, DiskWriteBytes: 1, Events: events},
	}}
	sample := done.sample(jobWith(record.Params{"memory": "48%"}), 1)
	metrics := sample.Rows[0].Metrics
	for unit, want := range map[string]float64{record.Seconds: 3, record.CPUSeconds: 3, record.ReadDrops: 2, record.Switches: 2, record.Recomputes: 2, record.DiskBytes: 8} {
		if metrics[unit] != want {
			t.Errorf("%s is %v, want %v", unit, metrics[unit], want)
		}
	}
	if _, known := metrics[record.PeakRSS]; known {
		t.Error("one executor's peak memory stands for both")
	}
	if sample.Spark.Executors != 2 || !slices.Equal(sample.Cache.Switches, []record.EventKind{record.ReadBypassOn}) || sample.Exact != nil {
		t.Errorf("got %+v, %+v, exact %v", sample.Spark, sample.Cache, sample.Exact)
	}
}

func TestARunMustHaveItsCellsConditions(t *testing.T) {
	half, good := record.Params{"memory": "50%"}, executor{Plugin: true, StorageBytes: 250e6}
	if err := (result{Executors: []executor{good, good}}).trust(jobWith(half)); err != nil {
		t.Error(err)
	}
	for want, c := range map[string]struct {
		params    record.Params
		executors []executor
	}{
		"plugin does not work":  {half, []executor{good, {}}},
		"1 executors ran":       {half, []executor{good}},
		"storage memory was":    {half, []executor{good, {Plugin: true, StorageBytes: 100e6}}},
		"should stay in memory": {nil, []executor{{Plugin: true, DiskWriteBytes: 1}}},
	} {
		if err := (result{Executors: c.executors}).trust(jobWith(c.params)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
