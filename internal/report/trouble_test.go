package report

import (
	"strings"
	"testing"

	"github.com/sparkrepro/repro/internal/record"
)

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
