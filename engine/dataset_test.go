package engine

import "testing"

func countError[T any](t *testing.T, d *Dataset[T]) error {
	// Through a child, to show that a mistake is passed down the lineage.
	_, err := Filter(d, func(T) bool { return true }).Count(t.Context())
	return err
}

func TestRecipeMistakesComeBackFromActions(t *testing.T) {
	c, other := startEngine(t, Options{}).Context, startEngine(t, Options{}).Context
	two, three := FromSlice(c, upTo(6), 2).Named("two"), FromSlice(c, upTo(6), 3).Named("three")
	pairs := func() *Dataset[Pair[int64, int64]] { return byRemainder(two, 5) }
	oneBucket := func(int, []int64) ([][]int64, error) { return make([][]int64, 1), nil }
	for want, err := range map[string]error{
		"at least 1 partition, not -1":                   countError(t, FromSlice(c, upTo(1), -1)),
		"(files): it needs at least 1 partition":         countError(t, TextFiles(c, nil)),
		"(sort-by-key): it needs at least 1 partition":   countError(t, SortByKey(pairs(), 0)),
		"(group-by-key): it needs at least 1 partition":  countError(t, GroupByKey(pairs(), HashPartitioner[int64](0))),
		"(two) has 2 partitions but dataset 1 (three)":   countError(t, Zip(two, three)),
		"different contexts":                             countError(t, Zip(two, FromSlice(other, upTo(6), 2))),
		"cannot pair 3 records with 1":                   countError(t, Zip(two, FromSlice(c, upTo(2), 2))),
		"1 buckets for 2 partitions":                     countError(t, Shuffle(two, 2, oneBucket)),
		"in partition 7, outside 0 to 1":                 countError(t, PartitionBy(pairs(), NewPartitioner(2, func(int64) int { return 7 }))),
		"it has 2 partitions but its partitioner has 3":  countError(t, AssumePartitioned(pairs(), HashPartitioner[int64](3))),
		"records made of numbers, which string is not":   countError(t, BinaryFiles[string](c, []string{"x"})),
		"*int is not made of numbers, booleans, strings": countError(t, GroupByKey(FromSlice(c, []Pair[*int, int]{}, 1), HashPartitioner[*int](1))),
	} {
		errorSays(t, err, want)
	}
}

func TestZipsOpenTheirInputsInOrderAndHoldThem(t *testing.T) {
	e := startEngine(t, Options{Tasks: 1})
	var opened []string
	input := func(name string) *Dataset[string] {
		d := Generate(e.Context, 1, func(int) ([]string, error) { opened = append(opened, name); return []string{name}, nil })
		noError(d.Cache())
		return d
	}
	zipped := ZipPartitions3(input("a"), input("b"), input("c"), func(_ int, a, b, c []string) ([]string, error) {
		return []string{a[0] + b[0] + c[0]}, nil
	})
	noError(zipped.Visit(t.Context(), func(_ int, records []string) error {
		equal(t, "records", records, []string{"abc"})
		equal(t, "pins", e.pins(), 3)
		return nil
	}))
	equal(t, "order", opened, []string{"a", "b", "c"})
}
