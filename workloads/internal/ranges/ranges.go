// Package ranges partitions the dense vertex numbers of a graph, so that jobs
// can keep a partition's state in arrays.
package ranges

import "github.com/sparkrepro/repro/engine"

// Split gives each of Partitions the same number of consecutive ids. The last
// ranges may run past the largest id.
type Split struct{ Partitions, Width int }

// New splits the ids below count.
func New(count, partitions int) Split {
	return Split{Partitions: partitions, Width: (count + partitions - 1) / partitions}
}

// Len returns the number of ids in all ranges together.
func (s Split) Len() int { return s.Partitions * s.Width }

// First returns the first id of a partition.
func (s Split) First(partition int) uint32 { return uint32(partition * s.Width) }

// Of returns the partition of an id.
func (s Split) Of(id uint32) int { return int(id / uint32(s.Width)) }

// Shuffle moves each record to the partition of its id, and keeps their order.
func Shuffle[T any](d *engine.Dataset[T], s Split, id func(T) uint32) *engine.Dataset[T] {
	return engine.Shuffle(d, s.Partitions, func(_ int, records []T) ([][]T, error) {
		sizes, home := make([]int, s.Partitions), make([]uint16, len(records))
		for i, record := range records {
			home[i] = uint16(s.Of(id(record)))
			sizes[home[i]]++
		}
		buckets, space := make([][]T, s.Partitions), make([]T, len(records))
		for p, size := range sizes {
			buckets[p], space = space[:0], space[size:]
		}
		for i, record := range records {
			buckets[home[i]] = append(buckets[home[i]], record)
		}
		return buckets, nil
	})
}

// RunningTotal turns the sizes of rows into their ends.
func RunningTotal[T int | uint32](sizes []T) {
	for i := 1; i < len(sizes); i++ {
		sizes[i] += sizes[i-1]
	}
}
