package engine

import (
	"fmt"
	"testing"
)

func TestCoPartitionedInputsSkipTheShuffle(t *testing.T) {
	parity := func(key int64) int { return int(key % 2) }
	custom := NewPartitioner(2, parity)
	for name, c := range map[string]struct {
		placed, wanted *Partitioner[int64]
		shuffles       int
	}{
		"equal hash partitioners": {HashPartitioner[int64](2), HashPartitioner[int64](2), 1},
		"one custom partitioner":  {custom, custom, 1},
		"other partition count":   {HashPartitioner[int64](3), HashPartitioner[int64](2), 3},
		"custom against hash":     {custom, HashPartitioner[int64](2), 3},
		"two custom partitioners": {custom, NewPartitioner(2, parity), 3},
	} {
		e := startEngine(t, Options{})
		pairs := PartitionBy(byRemainder(FromSlice(e.Context, upTo(40), 3), 10), c.placed)
		all := Filter(MapValues(pairs, func(v int64) int64 { return v }), func(Pair[int64, int64]) bool { return true })
		equal(t, name, must(Join(all, ReduceByKey(pairs, c.wanted, add), c.wanted).Count(t.Context())), 40)
		shuffles := 0
		for _, d := range e.Stats().Datasets {
			if d.Shuffled {
				shuffles++
			}
		}
		equal(t, name+": shuffles", shuffles, c.shuffles)
	}
}

func TestValuesKeepTheirOrder(t *testing.T) {
	e := startEngine(t, Options{Tasks: 4})
	one := HashPartitioner[string](1)
	d := FromSlice(e.Context, []Pair[string, string]{{"y", "1"}, {"x", "2"}, {"y", "3"}, {"y", "4"}, {"x", "5"}}, 3)
	concat := func(a, b string) string { return a + b }
	equal(t, "reduce", fmt.Sprint(must(ReduceByKey(d, one, concat).Collect(t.Context()))), "[{y 134} {x 25}]")
	right := FromSlice(e.Context, []Pair[string, int]{{"x", 8}, {"z", 0}, {"x", 9}}, 2)
	equal(t, "join", fmt.Sprint(must(Join(d, right, one).Collect(t.Context()))), "[{x {2 8}} {x {2 9}} {x {5 8}} {x {5 9}}]")
}

func TestManyKeysSpreadEvenly(t *testing.T) {
	e := startEngine(t, Options{})
	// Multiples of the partition count, which a plain remainder would pile up.
	keys := Map(FromSlice(e.Context, upTo(40000), 2), func(n int64) Pair[int64, int64] { return Pair[int64, int64]{n % 20000 * 4, 1} })
	counts := ReduceByKey(keys, HashPartitioner[int64](4), add)
	noError(counts.Visit(t.Context(), func(_ int, pairs []Pair[int64, int64]) error {
		if len(pairs) < 4700 || len(pairs) > 5300 {
			return fmt.Errorf("%d of 20000 keys", len(pairs))
		}
		for _, pair := range pairs {
			equal(t, "count", pair.Value, 2)
		}
		return nil
	}))
}
