package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/sparkrepro/repro/engine"
)

// start returns an engine, and the function that closes it.
func start(options engine.Options) (*engine.Context, func()) {
	options.ScratchDir = os.TempDir()
	c, err := engine.New(options)
	check(err)
	return c, func() { check(c.Close()) }
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func show[T any](d *engine.Dataset[T]) {
	records, err := d.Collect(context.Background())
	check(err)
	fmt.Println(records)
}

// Count words.
func Example() {
	c, err := engine.New(engine.Options{ScratchDir: os.TempDir()})
	check(err)
	defer c.Close()

	lines := engine.FromSlice(c, []string{"to be or", "not to be"}, 2)
	ones := engine.FlatMap(lines, func(line string, emit func(engine.Pair[string, int])) {
		for word := range strings.FieldsSeq(line) {
			emit(engine.Pair[string, int]{Key: word, Value: 1})
		}
	})
	counts := engine.ReduceByKey(ones, engine.HashPartitioner[string](2), func(a, b int) int { return a + b })

	sorted, err := engine.SortByKey(counts, 2).Collect(context.Background())
	check(err)
	fmt.Println(sorted)
	// Output: [{be 2} {not 1} {or 1} {to 2}]
}

// Two cached datasets that do not fit together push each other out on every
// pass. Read bypass ends that.
func ExampleDataset_Cache() {
	for _, method := range []engine.Method{engine.MethodMemoryAndDisk, engine.MethodReadBypass} {
		c, stop := start(engine.Options{Memory: 4000, Tasks: 1, Method: method})
		a := engine.FromSlice(c, make([]byte, 4000), 4)
		b := engine.FromSlice(c, make([]byte, 4000), 4)
		check(a.Cache())
		check(b.Cache())
		for range 10 {
			for _, d := range []*engine.Dataset[byte]{a, b} {
				_, err := d.Count(context.Background())
				check(err)
			}
		}
		stats := c.Stats()
		fmt.Printf("%s: %d read drops, %d bytes read\n", method, stats.ReadDrops, stats.DiskReadBytes)
		stop()
	}
	// Output:
	// memory-and-disk: 72 read drops, 72000 bytes read
	// read-bypass: 0 read drops, 36000 bytes read
}

func ExampleMap() {
	c, stop := start(engine.Options{})
	defer stop()
	show(engine.Map(engine.FromSlice(c, []string{"a", "b"}, 2), strings.ToUpper))
	// Output: [A B]
}

func ExampleFilter() {
	c, stop := start(engine.Options{})
	defer stop()
	show(engine.Filter(engine.FromSlice(c, []int{1, 2, 3, 4}, 2), func(n int) bool { return n%2 == 0 }))
	// Output: [2 4]
}

func ExampleMapPartitions() {
	c, stop := start(engine.Options{})
	defer stop()
	numbers := engine.FromSlice(c, []int{1, 2, 3, 4, 5}, 2)
	show(engine.MapPartitions(numbers, func(partition int, records []int) ([]string, error) {
		return []string{fmt.Sprint(partition, records)}, nil
	}))
	// Output: [0 [1 2] 1 [3 4 5]]
}

func ExampleZip() {
	c, stop := start(engine.Options{})
	defer stop()
	show(engine.Zip(engine.FromSlice(c, []string{"a", "b"}, 2), engine.FromSlice(c, []int{1, 2}, 2)))
	// Output: [{a 1} {b 2}]
}

func ExampleShuffle() {
	c, stop := start(engine.Options{})
	defer stop()
	numbers := engine.FromSlice(c, []int{1, 2, 3, 4, 5, 6}, 3)
	show(engine.Shuffle(numbers, 2, func(_ int, records []int) ([][]int, error) {
		buckets := make([][]int, 2)
		for _, n := range records {
			buckets[n%2] = append(buckets[n%2], n)
		}
		return buckets, nil
	}))
	// Output: [2 4 6 1 3 5]
}

func ExampleGroupByKey() {
	c, stop := start(engine.Options{})
	defer stop()
	links := engine.FromSlice(c, []engine.Pair[int, string]{{1, "x"}, {0, "y"}, {1, "z"}}, 3)
	show(engine.GroupByKey(links, engine.NewPartitioner(2, func(page int) int { return page % 2 })))
	// Output: [{0 [y]} {1 [x z]}]
}

func ExampleJoin() {
	c, stop := start(engine.Options{})
	defer stop()
	names := engine.FromSlice(c, []engine.Pair[int, string]{{1, "one"}, {2, "two"}, {3, "three"}}, 2)
	squares := engine.FromSlice(c, []engine.Pair[int, int]{{3, 9}, {2, 4}, {4, 16}}, 2)
	show(engine.Join(names, squares, engine.HashPartitioner[int](1)))
	// Output: [{2 {two 4}} {3 {three 9}}]
}

func ExampleDataset_Reduce() {
	c, stop := start(engine.Options{})
	defer stop()
	letters := engine.FromSlice(c, []string{"a", "b", "c", "d"}, 3)
	fmt.Println(letters.Reduce(context.Background(), func(a, b string) string { return a + b }))
	// Output: abcd <nil>
}

func ExampleTaskError() {
	c, stop := start(engine.Options{})
	defer stop()
	inverses := engine.Map(engine.FromSlice(c, []int{1, 0}, 2), func(n int) int { return 1 / n }).Named("inverses")
	_, err := inverses.Count(context.Background())
	fmt.Println(err)
	// Output: dataset 1 (inverses), partition 1: panic: runtime error: integer divide by zero
}
