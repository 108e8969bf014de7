package engine_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/engine/trace"
)

// A move is one step of a random program, on the datasets made so far.
type move struct {
	Kind        string
	Left, Right int
}

func drawMoves(t *rapid.T, kinds ...string) []move {
	kinds = append(kinds, "map", "zip", "shuffle", "cache", "cache", "count", "count", "count", "unpersist")
	return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) move {
		return move{rapid.SampledFrom(kinds).Draw(t, "kind"), rapid.IntRange(0, 3).Draw(t, "left"), rapid.IntRange(0, 3).Draw(t, "right")}
	}), 20, 40).Draw(t, "moves")
}

// play runs the moves, and returns the trace as read back from its file.
func play(t *testing.T, moves []move, options engine.Options) (*trace.Trace, engine.Stats) {
	const partitions = 4
	options.Trace, options.ScratchDir, options.BufferedIO = new(trace.Trace), t.TempDir(), true
	c, err := engine.New(options)
	if err != nil {
		t.Fatal(err)
	}
	datasets := []*engine.Dataset[int64]{engine.FromSlice(c, make([]int64, 22), partitions).Named("=My, \"input\"")}
	for _, m := range moves {
		left, right := datasets[max(0, len(datasets)-1-m.Left)], datasets[max(0, len(datasets)-1-m.Right)]
		switch m.Kind {
		case "map":
			datasets = append(datasets, engine.Map(left, func(x int64) int64 { return x + 1 }))
		case "zip":
			datasets = append(datasets, engine.ZipPartitions(left, right, func(_ int, a, b []int64) ([]int64, error) {
				return slices.Concat(a[:len(a)/2], b), nil
			}))
		case "shuffle":
			datasets = append(datasets, engine.Shuffle(left, partitions, func(_ int, in []int64) ([][]int64, error) {
				return [][]int64{in[:1], in[1:2], in[2:3], in[2:]}, nil
			}))
		case "cache":
			_ = left.Cache() // It fails, and changes nothing, if the dataset has another level.
		case "memory-only":
			_ = left.Persist(engine.MemoryOnly)
		case "disk-only":
			_ = left.Persist(engine.DiskOnly)
		case "unpersist":
			left.Unpersist()
		case "count":
			_, failed := left.Count(t.Context())
			err = errors.Join(err, failed)
		}
	}
	var file bytes.Buffer
	err = errors.Join(err, c.Close(), options.Trace.Write(&file))
	recorded, unread := trace.Read(&file, "recorded")
	if err = errors.Join(err, unread); err != nil {
		t.Fatal(err)
	}
	return recorded, c.Stats()
}

func wantReplay(t rapid.TB, recorded *trace.Trace, options engine.Options, s engine.Stats) {
	r, err := recorded.Replay(trace.Options{Method: string(options.Method), Memory: options.Memory, Window: options.Dynamic.Window})
	got := []int64{r.DiskWriteBytes, r.WriteDrops, r.ReadDrops, r.Evictions, r.Recomputes, r.PeakCachedBytes, r.DiskReadBytes}
	want := []int64{s.DiskWriteBytes, s.WriteDrops, s.ReadDrops, s.Evictions, s.Recomputes, s.PeakCachedBytes, s.DiskReadBytes}
	if options.Tasks > 1 { // A task may take a block from the buffer that another is writing it from.
		want[len(want)-1] = max(r.DiskReadBytes, s.DiskReadBytes)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("%s: replay counts %v (%v), and the run %v", options.Method, got, err, want)
	}
}

func drawOptions(t *rapid.T, methods []engine.Method) engine.Options {
	return engine.Options{
		Tasks: 1, Method: rapid.SampledFrom(methods).Draw(t, "method"), Memory: 40 * rapid.Int64Range(1, 10).Draw(t, "blocks"),
		Dynamic: engine.DynamicOptions{Window: 3},
	}
}

func TestARecordedRunReplaysToItsOwnCounts(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		options := drawOptions(r, engine.Methods())
		options.Tasks = rapid.IntRange(1, 3).Draw(r, "tasks")
		recorded, stats := play(t, drawMoves(r, "memory-only", "disk-only"), options)
		wantReplay(r, recorded, options, stats)
	})
}

func TestARecordedRunPredictsEveryMethodThatKeepsItsBlocks(t *testing.T) {
	methods := slices.DeleteFunc(engine.Methods(), func(m engine.Method) bool { return m == engine.MethodMemoryOnly })
	rapid.Check(t, func(r *rapid.T) {
		moves, other := drawMoves(r), drawOptions(r, methods)
		recorded, _ := play(t, moves, drawOptions(r, methods))
		_, stats := play(t, moves, other)
		wantReplay(r, recorded, other, stats)
	})
}

func TestRecordingSurvivesAPinThatOutlastsItsDataset(t *testing.T) {
	options := engine.Options{Tasks: 1, Method: engine.MethodDiskOnly, Trace: new(trace.Trace), ScratchDir: t.TempDir()}
	c, err := engine.New(options)
	if err != nil {
		t.Fatal(err)
	}
	size := 0
	growing := engine.Generate(c, 2, func(int) ([]int64, error) { size++; return make([]int64, size), nil })
	err = errors.Join(growing.Persist(engine.MemoryOnly), growing.Visit(t.Context(), func(int, []int64) error {
		growing.Unpersist()
		return growing.Cache()
	}))
	_, failed := growing.Count(t.Context())
	if err := errors.Join(err, failed, c.Close()); err != nil {
		t.Fatal(err)
	}
	options.Memory = 1 << 20
	wantReplay(t, options.Trace, options, c.Stats())
}

func TestRecordingSurvivesABlockThatIsRecomputedAtAnotherSize(t *testing.T) {
	options := engine.Options{Tasks: 1, Memory: 1, Method: engine.MethodMemoryOnly, Trace: new(trace.Trace), ScratchDir: t.TempDir()}
	c, err := engine.New(options)
	if err != nil {
		t.Fatal(err)
	}
	size := 0
	growing := engine.Generate(c, 1, func(int) ([]int64, error) { size++; return make([]int64, size), nil })
	err = growing.Cache()
	for range 3 {
		_, failed := growing.Count(t.Context())
		err = errors.Join(err, failed)
	}
	if err := errors.Join(err, c.Close()); err != nil || c.Stats().Recomputes != 2 {
		t.Fatalf("%v, after %d recomputes", err, c.Stats().Recomputes)
	}
	wantReplay(t, options.Trace, options, c.Stats())
}
