package engine

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"weak"
)

// damages are what can happen to a scratch file.
var damages = map[string]func(path string) error{
	"flipped bit": func(path string) error {
		data := must(os.ReadFile(path))
		data[100] ^= 4
		return os.WriteFile(path, data, 0o600)
	},
	"cut short":      func(path string) error { return os.Truncate(path, 700) },
	"emptied":        func(path string) error { return os.Truncate(path, 0) },
	"removed":        os.Remove,
	"folder removed": func(path string) error { return os.RemoveAll(filepath.Dir(path)) },
}

func TestLostSpillIsRecomputedAndReported(t *testing.T) {
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			e := startEngine(t, Options{Memory: 8000, Tasks: 1})
			d, other := FromSlice(e.Context, upTo(1000), 1), FromSlice(e.Context, upTo(1000), 1)
			noError(errors.Join(d.Cache(), other.Cache()))
			must(d.Count(t.Context()))
			must(other.Count(t.Context()))
			noError(damage(e.files("blocks")[0]))

			for range 2 {
				equal(t, "records", must(d.Collect(t.Context())), upTo(1000))
				must(other.Count(t.Context()))
			}
			stats := e.Stats()
			equal(t, "lost and recomputed", []int64{stats.LostBlocks, stats.Recomputes}, []int64{1, 1})
			var lost []Event
			for _, event := range e.events {
				if event.Kind == BlockLost {
					lost = append(lost, event)
				}
			}
			if len(lost) != 1 || lost[0].Dataset != d.ID() || lost[0].Bytes != 8000 {
				t.Fatalf("got events %+v, want one for the block", lost)
			}
			errorSays(t, lost[0].Err, "blocks-0")
		})
	}
}

func TestFullDisk(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no /dev/full")
	}
	e := startEngine(t, Options{Method: MethodDiskOnly, Tasks: 1})
	d := FromSlice(e.Context, upTo(100), 2).Named("numbers")
	noError(d.Cache())
	must(d.CollectPartition(t.Context(), 0))
	file := e.files("blocks")[0]
	noError(errors.Join(os.Rename(file, file+".kept"), os.Symlink("/dev/full", file)))

	_, err := d.CollectPartition(t.Context(), 1)
	errorSays(t, err, "(numbers), partition 1", "is full", e.scratch, "choose another folder")

	noError(os.Rename(file+".kept", file))
	equal(t, "records once there is room", must(d.Collect(t.Context())), upTo(100))
}

func TestUnpersist(t *testing.T) {
	e := startEngine(t, Options{Memory: 400, Tasks: 1})
	var computed, hooks int
	d := Generate(e.Context, 2, func(int) ([]int64, error) { computed++; return upTo(50), nil })
	d.OnUnpersist(func() { hooks++ })
	twice := func() {
		for range 2 {
			equal(t, "count", must(d.Count(t.Context())), 100)
		}
	}
	noError(d.Cache())
	twice()
	equal(t, "computed and files while persisted", []int{computed, len(e.files("blocks"))}, []int{2, 1})

	d.Unpersist()
	d.Unpersist()
	twice()
	equal(t, "computed, files and hooks after", []int{computed, len(e.files("blocks")), hooks}, []int{6, 0, 1})

	noError(d.Persist(DiskOnly))
	twice()
	equal(t, "computed when persisted again", computed, 8)
	equal(t, "stats", e.Stats().Datasets[0], DatasetStats{Name: "generate", Cached: true, Partitions: 2, Bytes: 800, Writes: 4, Reads: 4})
}

func TestUnpersistFreesABlockAfterItsLastPin(t *testing.T) {
	e := startEngine(t, Options{})
	d := FromSlice(e.Context, upTo(10), 1)
	noError(d.Cache())
	noError(d.Visit(t.Context(), func(int, []int64) error {
		d.Unpersist()
		equal(t, "bytes while pinned", e.store.Counts().MemoryBytes, 80)
		return nil
	}))
	equal(t, "bytes after", e.store.Counts().MemoryBytes, 0)
}

// The byte limit means nothing unless the collector can free what left memory.
func TestOnlyBlocksInMemoryStayReachable(t *testing.T) {
	for _, method := range Methods() {
		e := startEngine(t, Options{Method: method, Memory: 3 * 8000, Tasks: 1})
		var datasets []*Dataset[int64]
		for range 2 {
			d := Generate(e.Context, 4, func(int) ([]int64, error) { return upTo(1000), nil })
			noError(d.Cache())
			datasets = append(datasets, d)
		}
		seen := map[weak.Pointer[int64]]bool{}
		for i := range 5 {
			noError(datasets[i%2].Visit(t.Context(), func(_ int, records []int64) error {
				seen[weak.Make(&records[0])] = true
				return nil
			}))
		}
		runtime.GC()
		reachable := 0
		for block := range seen {
			if block.Value() != nil {
				reachable++
			}
		}
		memory, _ := e.contents()
		equal(t, string(method)+": reachable blocks", reachable, len(memory))
	}
}

func TestCachedBlockHoldsNoSpareCapacity(t *testing.T) {
	e := startEngine(t, Options{})
	all := upTo(1000)
	d := FromPartitions(e.Context, [][]int64{all})
	few := MapPartitions(d, func(_ int, records []int64) ([]int64, error) { return records[:10], nil })
	noError(errors.Join(d.Cache(), few.Cache()))
	shares := func(_ int, records []int64) (bool, error) { return &records[0] == &all[0], nil }
	equal(t, "the full block shares the source", must(PerPartition(t.Context(), d, shares)), []bool{true})
	equal(t, "the short block shares the source", must(PerPartition(t.Context(), few, shares)), []bool{false})
}

func TestConcurrentJobsComputeABlockOnce(t *testing.T) {
	for _, method := range []Method{MethodMemoryAndDisk, MethodDiskOnly} {
		e := startEngine(t, Options{Method: method, Memory: 2500, Tasks: 3})
		var computed atomic.Int64
		a := Generate(e.Context, 8, func(int) ([]int64, error) { computed.Add(1); return upTo(100), nil })
		b := Map(a, func(n int64) int64 { return 2 * n })
		flickering := Map(b, func(n int64) int64 { return n + 1 })
		noError(errors.Join(a.Cache(), b.Cache()))
		var jobs sync.WaitGroup
		for range 4 {
			jobs.Go(func() {
				for range 5 {
					noError(flickering.Cache())
					equal(t, "sum", must(flickering.Reduce(t.Context(), add)), 8*100*100)
					flickering.Unpersist()
					equal(t, "sum", must(a.Reduce(t.Context(), add)), 8*4950)
				}
			})
		}
		jobs.Wait()
		equal(t, "computed", computed.Load(), 8)
		equal(t, "lost", e.Stats().LostBlocks, 0)
		equal(t, "files of the unpersisted dataset", len(e.files("blocks-2")), 0)
	}
}

func TestPersistMistakes(t *testing.T) {
	e := startEngine(t, Options{})
	d := FromSlice(e.Context, upTo(3), 1)
	errorSays(t, d.Persist(0), "not a storage level")
	noError(errors.Join(d.Persist(DiskOnly), d.Persist(DiskOnly)))
	errorSays(t, d.Persist(MemoryOnly), "another level")
	errorSays(t, FromSlice(e.Context, []map[int]int{}, 1).Named("maps").Cache(), "(maps)", "map[int]int", "WithCodec")
	noError(e.Close())
	errorSays(t, d.Cache(), ErrClosed.Error())
}

type jsonCodec[T any] struct{}

func (jsonCodec[T]) Size(records []T) int64 { return int64(len(must(json.Marshal(records)))) }

func (jsonCodec[T]) Encode(w io.Writer, records []T) error {
	_, err := w.Write(must(json.Marshal(records)))
	return err
}

func (jsonCodec[T]) Decode(data []byte) (records []T, err error) {
	err = json.Unmarshal(data, &records)
	return records, err
}

func TestCodecServesCacheAndShuffle(t *testing.T) {
	type record = Pair[int, map[string]int]
	e := startEngine(t, Options{Method: MethodDiskOnly})
	source := FromSlice(e.Context, []record{{2, map[string]int{"b": 2}}, {1, map[string]int{"a": 1}}}, 2)
	_, err := SortByKey(source, 2).Count(t.Context())
	errorSays(t, err, "sort-by-key", "need a codec")

	sorted := SortByKey(source.WithCodec(jsonCodec[record]{}), 1)
	noError(sorted.Cache())
	for range 2 {
		equal(t, "records", must(sorted.Collect(t.Context())), []record{{1, map[string]int{"a": 1}}, {2, map[string]int{"b": 2}}})
	}
	equal(t, "reads", e.Stats().Datasets[sorted.ID()].Reads, 1)
}

// faultyCodec says 10 bytes and writes what it is told to, or panics.
type faultyCodec struct {
	jsonCodec[int64]
	writes int
}

func (faultyCodec) Size([]int64) int64 { return 10 }

func (c faultyCodec) Encode(w io.Writer, _ []int64) error {
	_, err := w.Write(bytes.Repeat([]byte{1}, c.writes))
	return err
}

func TestFaultyCodecIsAnError(t *testing.T) {
	for writes, want := range map[int]string{9: "size given", 11: "size given", -1: "panic"} {
		e := startEngine(t, Options{Memory: 10})
		victim := FromSlice(e.Context, upTo(1), 1).Named("victim").WithCodec(faultyCodec{writes: writes})
		other := FromSlice(e.Context, upTo(1), 1)
		noError(errors.Join(victim.Cache(), other.Cache()))
		must(victim.Count(t.Context()))
		_, err := other.Count(t.Context())
		errorSays(t, err, "partition 0 of dataset 0", want)
	}
}
