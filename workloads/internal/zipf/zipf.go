// Package zipf draws ranks by Zipf's law. The standard library's sampler
// needs an exponent above 1, and the workloads' are below it.
package zipf

import (
	"math"
	"math/rand/v2"
)

// Table is a distribution over ranks. It is read-only, so goroutines may share one.
type Table struct {
	cumulative []float64 // scaled to end at the number of ranks
	// first[i] is the first rank whose cumulative weight reaches i. A search
	// from there takes a step or two, where bisecting misses the cache often.
	first []int32
}

// New returns the distribution in which rank r, from 0 to n-1, has weight 1/(r+1)^exponent.
func New(n int, exponent float64) Table {
	t := Table{cumulative: make([]float64, n), first: make([]int32, 0, n+1)}
	var total float64
	for r := range t.cumulative {
		total += math.Pow(float64(r+1), -exponent)
		t.cumulative[r] = total
	}
	for r := range t.cumulative {
		t.cumulative[r] = t.cumulative[r] / total * float64(n)
		for float64(len(t.first)) <= t.cumulative[r] {
			t.first = append(t.first, int32(r))
		}
	}
	return t
}

// Draw returns a random rank.
func (t Table) Draw(rng *rand.Rand) int {
	x := rng.Float64() * float64(len(t.cumulative))
	rank := int(t.first[int(x)])
	for t.cumulative[rank] < x {
		rank++
	}
	return rank
}
