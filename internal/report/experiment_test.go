package report

import (
	"strings"
	"testing"

	"github.com/sparkrepro/repro/internal/record"
)

func TestATableStatesItsBasis(t *testing.T) {
	wantAll(t, sweep(sweepBars).text(t),
		"Medians of 6 samples, with 95% intervals", "Parameters: points=500 seed=7.", "Profile quick, on Test CPU, 2 threads.", "$ repro run exp",
		"1 cell failed (memory=48%, read-bypass): killed for memory | last line of the log")
}

func TestSizesThatFollowTheWorkloadAreInTheBasis(t *testing.T) {
	f := newFixture("workload points edges", record.Show{Form: record.ShowTable})
	f.measure("workload=kmeans points=5 seed=1", metrics{record.Drops: 3}, nil)
	f.measure("workload=nweight edges=9 seed=1", metrics{record.Drops: 4}, nil)
	wantAll(t, f.text(t), "kmeans 3 nweight 4", "Exact counts, from 6 samples.", "Parameters: seed=1; kmeans: points=5; nweight: edges=9.")
}

func TestWarningsStandBesideTimesAndNotBesideExactCounts(t *testing.T) {
	counts := sweepBars
	counts.Metrics = []string{record.DiskBytes}
	f := sweep(sweepBars, counts)
	f.Manifest.Warnings = []string{"The machine is busy."}
	_, section, _ := strings.Cut(f.saved(t)[markdownFile], "figures/exp.svg")
	timed, exact, _ := strings.Cut(section, "figures/exp-2.svg")
	wantAll(t, timed, "The machine is busy.")
	wantNone(t, exact, "The machine is busy.")
}

func TestRefusedDirectIOIsSaid(t *testing.T) {
	f := newFixture("disk", record.Show{Form: record.ShowBars})
	f.measure("disk=buffered", metrics{record.Seconds: 1}, &record.Cache{})
	wantNone(t, f.text(t), "refused direct I/O")
	f.measure("disk=direct", metrics{record.Seconds: 1}, &record.Cache{})
	wantAll(t, f.text(t), "refused direct I/O for 1 cell")
}
