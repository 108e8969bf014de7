package nearest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func randomRows(rng *rand.Rand, rows, dims int) []float64 {
	values := make([]float64, rows*dims)
	for i := range values {
		values[i] = 1000 * rng.NormFloat64()
	}
	return values
}

func TestFindMatchesPortableKernelToTheBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dims := rapid.IntRange(1, 70).Draw(t, "dims")
		n := rapid.IntRange(0, 40).Draw(t, "points")
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		centres := New(randomRows(rng, rapid.IntRange(1, 23).Draw(t, "k"), dims), dims)
		points := randomRows(rng, n, dims)

		index, score := make([]int64, n), make([]float64, n)
		centres.Find(points, index, score)
		wantIndex, wantScore := make([]int64, n), make([]float64, n)
		centres.findPortable(points, wantIndex, wantScore)
		if !slices.Equal(index, wantIndex) || !slices.Equal(score, wantScore) {
			t.Fatalf("got %v %v, want %v %v", index, score, wantIndex, wantScore)
		}
	})
}

// Small integers make the arithmetic exact and ties common.
func TestFindPicksTheFirstNearestCentre(t *testing.T) {
	coordinate := rapid.Map(rapid.IntRange(-3, 3), func(i int) float64 { return float64(i) })
	rapid.Check(t, func(t *rapid.T) {
		const n = 19
		dims, k := rapid.IntRange(1, 5).Draw(t, "dims"), rapid.IntRange(1, 12).Draw(t, "k")
		centres := rapid.SliceOfN(coordinate, k*dims, k*dims).Draw(t, "centres")
		points := rapid.SliceOfN(coordinate, n*dims, n*dims).Draw(t, "points")
		index, score := make([]int64, n), make([]float64, n)
		New(centres, dims).Find(points, index, score)
		for i := range n {
			point := points[i*dims : (i+1)*dims]
			distances := make([]float64, k)
			for j, x := range centres {
				gap := x - point[j%dims]
				distances[j/dims] += gap * gap
			}
			want := slices.Index(distances, slices.Min(distances))
			if got := score[i] + SquaredNorm(point); index[i] != int64(want) || got != distances[want] {
				t.Fatalf("point %d: centre %d at %v, want centre %d at %v", i, index[i], got, want, distances[want])
			}
		}
	})
}

func BenchmarkFind(b *testing.B) {
	const n = 4096
	for _, shape := range []struct{ k, dims int }{{10, 20}, {100, 20}, {8, 3}, {32, 128}} {
		rng := rand.New(rand.NewPCG(1, 2))
		centres := New(randomRows(rng, shape.k, shape.dims), shape.dims)
		points, index, score := randomRows(rng, n, shape.dims), make([]int64, n), make([]float64, n)
		run := func(kernel string, find func([]float64, []int64, []float64)) {
			b.Run(fmt.Sprintf("k=%d/dimensions=%d/kernel=%s", shape.k, shape.dims, kernel), func(b *testing.B) {
				for b.Loop() {
					find(points, index, score)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/point")
			})
		}
		run("detected", centres.Find)
		run("portable", centres.findPortable)
	}
}
