package engine

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSortByKeyIsAStableSort(t *testing.T) {
	seedProperties(t)
	c := startEngine(t, Options{BufferedIO: true}).Context
	t.Run("int8", sortsLikeGo(c, rapid.Int8()))
	t.Run("uint16", sortsLikeGo(c, rapid.Uint16()))
	t.Run("int32", sortsLikeGo(c, rapid.Int32()))
	t.Run("int64", sortsLikeGo(c, rapid.Int64()))
	t.Run("uint64", sortsLikeGo(c, rapid.Uint64()))
	t.Run("float64", sortsLikeGo(c, rapid.OneOf(rapid.Float64(), rapid.Just(math.NaN()))))
	t.Run("string", sortsLikeGo(c, rapid.StringN(0, 2, -1)))
}

func sortsLikeGo[K cmp.Ordered](c *Context, keys *rapid.Generator[K]) func(*testing.T) {
	return rapid.MakeCheck(func(t *rapid.T) {
		pairs := make([]Pair[K, int], rapid.SampledFrom([]int{900, 0, 1, 17, 300}).Draw(t, "length"))
		for i := range pairs {
			pairs[i] = Pair[K, int]{keys.Draw(t, "key"), i}
		}
		d := FromSlice(c, pairs, rapid.IntRange(1, 3).Draw(t, "inputs"))
		got := must(SortByKey(d, rapid.IntRange(1, 7).Draw(t, "outputs")).Collect(t.Context()))
		slices.SortStableFunc(pairs, func(a, b Pair[K, int]) int { return cmp.Compare(a.Key, b.Key) })
		if !slices.EqualFunc(got, pairs, func(a, b Pair[K, int]) bool { return a.Value == b.Value }) {
			t.Fatalf("got %v, want %v", got, pairs)
		}
	})
}

func TestSortByKeyBalancesUnevenInput(t *testing.T) {
	e := startEngine(t, Options{})
	numbers := upTo(20000)
	d := SortByKey(byRemainder(FromPartitions(e.Context, [][]int64{numbers[:100], numbers[100:]}), 20000), 5)
	for _, n := range must(PerPartition(t.Context(), d, func(_ int, pairs []Pair[int64, int64]) (int, error) { return len(pairs), nil })) {
		if n < 3600 || n > 4400 {
			t.Errorf("a partition holds %d of 20000 pairs, want about a fifth", n)
		}
	}
}
