package report

import (
	"testing"

	"github.com/sparkrepro/repro/internal/record"
)

func TestRowsWithNothingToShowBecomeOne(t *testing.T) {
	f := newFixture("device bytes", record.Show{Form: record.ShowTable})
	f.measure("device=cpu bytes=1000", metrics{record.Seconds: 1}, nil)
	f.spoil("device=cpu bytes=2000000", record.Failed, "")
	f.spoil("device=cuda bytes=1000", record.NotRun, "no GPU")
	f.spoil("device=cuda bytes=2000000", record.NotRun, "no GPU")
	wantAll(t, f.text(t), "cpu 1 kB 1.00 s ±2% cpu 2 MB failed cuda all not run Warning", "2 cells not run (device=cuda): no GPU")
}
