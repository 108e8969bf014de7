package engine

import (
	"errors"
	"testing"
	"time"
)

func TestStatsAndEventsOfAThrashingRun(t *testing.T) {
	e := startEngine(t, Options{Method: MethodDynamic, Dynamic: DynamicOptions{Window: 3}, Memory: 160, Tasks: 1, BufferedIO: true})
	a, b := FromSlice(e.Context, upTo(20), 2).Named("a"), FromSlice(e.Context, upTo(20), 2).Named("b")
	noError(errors.Join(a.Cache(), b.Cache()))
	for _, d := range []*Dataset[int64]{a, b, a, b} {
		must(d.Count(t.Context()))
	}

	// b pushes a out. Reading a:0 back is the third drop, at a share of 1/3, so
	// both bypasses turn on. a:1 and b:0 are then read and stay on disk.
	equal(t, "stats", e.Stats(), Stats{
		WriteDrops: 2, ReadDrops: 1, Evictions: 3, Switches: 2,
		DiskReadBytes: 240, DiskWriteBytes: 240,
		PeakCachedBytes: 320, PeakMemoryBytes: 160, LargestBlockBytes: 80,
		Datasets: []DatasetStats{
			{ID: 0, Name: "a", Cached: true, Partitions: 2, Bytes: 160, Writes: 2, Reads: 2},
			{ID: 1, Name: "b", Cached: true, Partitions: 2, Bytes: 160, Writes: 2, Reads: 2},
		},
	})
	for i, event := range e.events {
		if event.Time.IsZero() {
			t.Errorf("event %d has no time", i)
		}
		e.events[i].Time = time.Time{}
	}
	equal(t, "events", e.events, []Event{
		{Kind: WriteDrop, Bytes: 80},
		{Kind: WriteDrop, Partition: 1, Bytes: 80},
		{Kind: ReadDrop, Dataset: 1, Bytes: 80},
		{Kind: WriteBypassOn},
		{Kind: ReadBypassOn},
	})
}

func TestOnEventMayAskForStats(t *testing.T) {
	var c *Context
	var drops []int64
	c = must(New(Options{Memory: 8, ScratchDir: t.TempDir(), OnEvent: func(Event) { drops = append(drops, c.Stats().WriteDrops) }}))
	defer c.Close()
	for range 3 {
		d := FromSlice(c, upTo(1), 1)
		noError(d.Cache())
		must(d.Count(t.Context()))
	}
	equal(t, "drops", drops, []int64{1, 2})
}
