package engine

import (
	"slices"
	"sync"
)

// MapValues applies f to each value. The keys stay where they are, so the
// result keeps d's partitioner.
func MapValues[K, V, W any](d *Dataset[Pair[K, V]], f func(V) W) *Dataset[Pair[K, W]] {
	mapped := MapPartitions(d, func(_ int, in []Pair[K, V]) ([]Pair[K, W], error) {
		out := make([]Pair[K, W], len(in))
		for i := range in {
			out[i] = Pair[K, W]{in[i].Key, f(in[i].Value)}
		}
		return out, nil
	})
	mapped.partitioner = d.partitioner
	return mapped.Named("map-values")
}

// ReduceByKey folds the values of each key, in order, within each partition
// of d and then across them. f must be associative. In each new partition,
// keys come in the order of their first appearance.
func ReduceByKey[K comparable, V any](d *Dataset[Pair[K, V]], by *Partitioner[K], f func(a, b V) V) *Dataset[Pair[K, V]] {
	spaces := sync.Pool{New: func() any { return &foldSpace[K, V]{index: newKeyIndex(by.hash, 0)} }}
	reduce := func(pairs []Pair[K, V]) []Pair[K, V] {
		space := spaces.Get().(*foldSpace[K, V])
		out := space.fold(pairs, f)
		spaces.Put(space) // Not after a panic, which leaves it half used.
		return out
	}
	return byKey("reduce-by-key", d, by, reduce, reduce).WithCodec(d.codec)
}

// foldSpace is work space that ReduceByKey's tasks hand on, so that only the first pays to grow it.
type foldSpace[K comparable, V any] struct {
	index  *keyIndex[K]
	values []V // by key number
}

func (s *foldSpace[K, V]) fold(pairs []Pair[K, V], f func(a, b V) V) []Pair[K, V] {
	index, values := s.index, s.values
	index.most = len(pairs)
	for _, pair := range pairs {
		if i := index.add(pair.Key); int(i) < len(values) {
			values[i] = f(values[i], pair.Value)
		} else {
			values = append(slices.Grow(values, cap(index.keys)-len(values)), pair.Value)
		}
	}
	out := make([]Pair[K, V], len(values))
	for i, key := range index.keys {
		out[i] = Pair[K, V]{key, values[i]}
	}
	index.reset()
	clear(values)
	s.values = values[:0]
	return out
}

// GroupByKey gathers the values of each key, in order. In each new partition,
// keys come in the order of their first appearance.
func GroupByKey[K comparable, V any](d *Dataset[Pair[K, V]], by *Partitioner[K]) *Dataset[Pair[K, []V]] {
	keep := func(pairs []Pair[K, V]) []Pair[K, V] { return pairs }
	return byKey("group-by-key", d, by, keep, func(pairs []Pair[K, V]) []Pair[K, []V] {
		index, groups := group(pairs, by.hash)
		out := make([]Pair[K, []V], len(groups))
		for i, values := range groups {
			out[i] = Pair[K, []V]{index.keys[i], values}
		}
		return out
	})
}

// byKey applies finish to each partition, once all pairs of a key are in one.
// If that takes a shuffle, it applies combine before it.
func byKey[K comparable, V, W any](name string, d *Dataset[Pair[K, V]], by *Partitioner[K],
	combine func([]Pair[K, V]) []Pair[K, V], finish func([]Pair[K, V]) []Pair[K, W],
) *Dataset[Pair[K, W]] {
	if !by.placed(d.partitioner) {
		return AssumePartitioned(then(shuffleByKey(name, d, by, combine), finish), by)
	}
	finished := MapPartitions(d, func(_ int, pairs []Pair[K, V]) ([]Pair[K, W], error) { return finish(pairs), nil })
	return AssumePartitioned(finished.Named(name), by)
}

// Joined is a value from each side of a [Join].
type Joined[L, R any] struct {
	Left  L
	Right R
}

// Join returns a pair for each left and right value that share a key, in the
// order of the left side and then of the right. It shuffles only a side that
// by has not placed.
func Join[K comparable, L, R any](left *Dataset[Pair[K, L]], right *Dataset[Pair[K, R]], by *Partitioner[K]) *Dataset[Pair[K, Joined[L, R]]] {
	joined := ZipPartitions(PartitionBy(left, by), PartitionBy(right, by),
		func(_ int, lefts []Pair[K, L], rights []Pair[K, R]) ([]Pair[K, Joined[L, R]], error) {
			index, groups := group(rights, by.hash)
			out := make([]Pair[K, Joined[L, R]], 0, len(lefts))
			for _, l := range lefts {
				if i, ok := index.find(l.Key); ok {
					for _, r := range groups[i] {
						out = append(out, Pair[K, Joined[L, R]]{l.Key, Joined[L, R]{l.Value, r}})
					}
				}
			}
			return out, nil
		})
	return AssumePartitioned(joined.Named("join"), by)
}

// group returns the keys of pairs and each one's values, which share one array.
func group[K comparable, V any](pairs []Pair[K, V], hash func(K) uint64) (*keyIndex[K], [][]V) {
	index := newKeyIndex(hash, len(pairs))
	groupOf, values := make([]int32, len(pairs)), make([]V, len(pairs))
	for i := range pairs {
		groupOf[i], values[i] = index.add(pairs[i].Key), pairs[i].Value
	}
	return index, scatter(values, groupOf, len(index.keys))
}
