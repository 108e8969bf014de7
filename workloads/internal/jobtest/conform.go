package jobtest

import (
	"math"
	"os"
	"slices"
	"testing"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/rows"
)

// Conform tests what the harness relies on in every cache workload.
// It damages the input's files.
func (in Input) Conform(t *testing.T) {
	with := func(setting string) Input { return New(t, in.workload, append(slices.Clone(in.settings), setting)...) }
	answer := in.Verified(t)

	t.Run("every method gives the same answer", func(t *testing.T) { in.sameUnderEveryMethod(t, answer) })
	t.Run("text gives the same answer", func(t *testing.T) {
		if with("input=text").Verified(t).Digest() != answer.Digest() {
			t.Error("the answers differ")
		}
	})
	t.Run("another seed gives another answer", func(t *testing.T) {
		other := with("seed=2")
		if other.check(t, answer) == nil {
			t.Error("the check accepts the answer to another input")
		}
	})
	t.Run("the check rejects a slightly wrong answer", func(t *testing.T) { in.rejectsWrongAnswers(t, answer) })
	t.Run("the check notices a missing file", func(t *testing.T) {
		if err := os.Remove(rows.In(in.Dir, in.Args).Path(1)); err != nil {
			t.Fatal(err)
		}
		if err := in.check(t, answer); !os.IsNotExist(err) {
			t.Errorf("got %v", err)
		}
	})
}

func (in Input) sameUnderEveryMethod(t *testing.T, want workloads.Answer) {
	_, unlimited := in.run(t, engine.Options{})
	for _, method := range engine.Methods() {
		var missed int64
		for _, c := range []struct{ percent, tasks int }{{5, 2}, {40, 1}, {60, 3}} {
			memory := unlimited.PeakCachedBytes * int64(c.percent) / 100
			got, stats := in.run(t, engine.Options{Method: method, Memory: memory, Tasks: c.tasks, BufferedIO: c.tasks > 1})
			if got.Digest() != want.Digest() {
				t.Errorf("the answer differs under %s with %d%% memory and %d tasks", method, c.percent, c.tasks)
			}
			missed += stats.DiskReadBytes + stats.Recomputes
		}
		if missed == 0 {
			t.Errorf("%s never missed memory, so the test shows nothing", method)
		}
	}
}

// rejectsWrongAnswers changes one number at a time, from all over the answer.
func (in Input) rejectsWrongAnswers(t *testing.T, answer workloads.Answer) {
	reject := func(what string, index int, change func(*workloads.Answer)) {
		wrong := workloads.Answer{Ints: slices.Clone(answer.Ints), Floats: slices.Clone(answer.Floats)}
		change(&wrong)
		if in.check(t, wrong) == nil {
			t.Errorf("accepted %s at %d", what, index)
		}
	}
	for _, i := range spread(len(answer.Ints)) {
		reject("an integer off by one", i, func(a *workloads.Answer) { a.Ints[i]++ })
	}
	for _, i := range spread(len(answer.Floats) - in.GivenFloats) {
		i += in.GivenFloats
		reject("a float off by a millionth", i, func(a *workloads.Answer) { a.Floats[i] += 1e-6 * max(1, math.Abs(a.Floats[i])) })
		reject("NaN", i, func(a *workloads.Answer) { a.Floats[i] = math.NaN() })
	}
	reject("an extra integer", len(answer.Ints), func(a *workloads.Answer) { a.Ints = append(a.Ints, 0) })
	reject("an extra float", len(answer.Floats), func(a *workloads.Answer) { a.Floats = append(a.Floats, 0) })
	reject("no answer", 0, func(a *workloads.Answer) { *a = workloads.Answer{} })
}

// spread returns the indexes below n that are near either end or on a coarse grid.
func spread(n int) (indexes []int) {
	for i := range n {
		if i < 10 || i >= n-10 || i%(n/20+1) == 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
