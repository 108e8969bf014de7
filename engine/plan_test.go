package engine

import (
	"errors"
	"testing"

	"github.com/sparkrepro/repro/engine/internal/cache"
)

func TestPlanIsWhatOneTaskThenDoes(t *testing.T) {
	e := startEngine(t, Options{Memory: 500, Tasks: 1})
	var planned, done cache.Plan
	e.store.WithCache(func(c *cache.Cache) {
		c.OnOp = func(op cache.Op) {
			switch op.Kind {
			case cache.OpJob:
				planned, done = op.Plan, cache.Plan{nil}
			case cache.OpStage:
				done = append(done, nil)
			case cache.OpRead, cache.OpWrite:
				done[len(done)-1] = append(done[len(done)-1], op.ID)
			}
		}
	})
	by := HashPartitioner[int64](2)
	source := FromSlice(e.Context, upTo(60), 3)
	pairs := byRemainder(source, 7)
	sums := ReduceByKey(pairs, by, add)
	joined := Join(SortByKey(pairs, 2), sums, by)
	noError(errors.Join(source.Cache(), pairs.Cache(), sums.Cache(), joined.Cache()))

	// Sample, sort, partition the sorted side, reduce, and the action itself.
	for _, stages := range []int{5, 1} {
		must(Zip(joined, joined).Count(t.Context()))
		equal(t, "stages", len(planned), stages)
		equal(t, "gets", done, planned)
	}
}
