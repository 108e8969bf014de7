package report

import (
	"testing"

	"github.com/sparkrepro/repro/internal/record"
)

func TestTimelineCountsDropsUpToTheSwitch(t *testing.T) {
	f := newFixture("method", record.Show{Form: record.ShowTimeline})
	f.measure("method=dynamic", metrics{record.Seconds: 1, record.Drops: 4}, &record.Cache{Timeline: []record.Event{
		{At: 0.1, Kind: record.WriteDrop}, {At: 0.2, Kind: record.ReadDrop}, {At: 0.3, Kind: record.ReadDrop},
		{At: 0.3, Kind: record.ReadBypassOn}, {At: 0.4, Kind: record.ReadDrop},
	}})
	f.measure("method=disk-only", metrics{record.Seconds: 1, record.Drops: 0}, &record.Cache{})
	f.measure("method=lrc", metrics{record.Seconds: 1, record.Drops: 9}, &record.Cache{})
	wantAll(t, f.text(t), "dynamic 1 3 read bypass on after 3 drops, at 300 ms", "disk-only 0 0 none", "lrc n/a n/a n/a")
	wantAll(t, f.saved(t)["figures/exp.svg"], ">read bypass on after 3 drops<", "no timeline was recorded")
}
