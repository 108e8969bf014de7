// Package zipf draws ranks by Zipf's law. The standard library's sampler
// needs an exponent above 1, and the workloads' are below it.
package zipf

import (
	"math"
	"math/rand/v2"
	"sort"
)

// Table is a distribution over ranks. It is read-only, so goroutines may share one.
type Table struct{ cumulative []float64 }

// New returns the distribution in which rank r, from 0 to n-1, has weight 1/(r+1)^exponent.
func New(n int, exponent float64) Table {
	cumulative := make([]float64, n)
	var total float64
	for r := range cumulative {
		total += math.Pow(float64(r+1), -exponent)
		cumulative[r] = total
	}
	return Table{cumulative}
}

// Draw returns a random rank.
func (t Table) Draw(rng *rand.Rand) int {
	return sort.SearchFloat64s(t.cumulative, rng.Float64()*t.cumulative[len(t.cumulative)-1])
}
