package report

import (
	"testing"

	"github.com/sparkrepro/repro/internal/record"
)

func TestChoicesNamesAWinnerOnlyAsFarAsTheDataShows(t *testing.T) {
	f := newFixture("workload method", record.Show{Form: record.ShowChoices})
	add := func(cell string, seconds, bytes, drops float64, cache record.Cache) {
		f.measure(cell, metrics{record.Seconds: seconds, record.DiskBytes: bytes, record.Drops: drops}, &cache)
	}
	add("workload=kmeans method=memory-and-disk", 3, 900, 50, record.Cache{Measures: metrics{record.ReadDropShare: 0.98}})
	add("workload=kmeans method=read-bypass", 2, 500, 1, record.Cache{})
	add("workload=kmeans method=dynamic", 1, 100, 9, record.Cache{Switches: []record.EventKind{record.ReadBypassOn}})
	add("workload=pagerank method=memory-and-disk", 1, 70, 0, record.Cache{})
	add("workload=pagerank method=read-bypass", 1.01, 70, 0, record.Cache{})
	f.spoil("workload=pagerank method=dynamic", record.Failed, "")
	wantAll(t, f.text(t), "kmeans 98.0% read-bypass read-bypass read-bypass pagerank no drops failed all tie memory-and-disk (unclear)")
}
