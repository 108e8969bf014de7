package kmeans

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sparkrepro/repro/engine"
)

// lineJob has the points 0, 1, ... n-1 of a line, in three partitions.
func lineJob(t *testing.T, n, k int) *job {
	t.Helper()
	c, err := engine.New(engine.Options{ScratchDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	line := make([]float64, n)
	for i := range line {
		line[i] = float64(i)
	}
	points := engine.FromSlice(c, line, 3)
	return &job{k: k, dims: 1, seed: 1, points: points, norms: engine.Map(points, func(x float64) float64 { return x * x })}
}

func TestCostsFallToTheNearestCandidateSoFar(t *testing.T) {
	j := lineJob(t, 7, 2)
	var costs *engine.Dataset[float64]
	for round, c := range []struct{ newest, want []float64 }{
		{[]float64{1}, []float64{1, 0, 1, 4, 9, 16, 25}},
		{nil, []float64{1, 0, 1, 4, 9, 16, 25}},
		{[]float64{6, 0}, []float64{0, 0, 1, 4, 4, 1, 0}},
	} {
		var total float64
		var err error
		if costs, total, err = j.lowerCosts(t.Context(), round, costs, c.newest); err != nil {
			t.Fatal(err)
		}
		if got, err := costs.Collect(t.Context()); err != nil || !slices.Equal(got, c.want) || total != sum(c.want) {
			t.Errorf("round %d: got %v with sum %v and error %v, want %v", round, got, total, err, c.want)
		}
	}
}

// With costs of x² on a line, seven eighths of the total lie in the far half.
func TestSampleTakes2kPointsInProportionToCost(t *testing.T) {
	j := lineJob(t, 30_000, 1000)
	costs, total, err := j.lowerCosts(t.Context(), 1, nil, []float64{0})
	if err != nil {
		t.Fatal(err)
	}
	chosen, err := j.sample(t.Context(), 1, costs, total)
	near, _ := slices.BinarySearch(chosen, 15_000)
	if err != nil || math.Abs(float64(len(chosen))-2000) > 150 || math.Abs(float64(near)-250) > 60 {
		t.Errorf("took %d points, %d of them near, with error %v; want about 2000 and 250", len(chosen), near, err)
	}
}

func TestCandidatesAreWeighedAndReduced(t *testing.T) {
	j, candidates := lineJob(t, 100, 2), []float64{0, 9, 90, 99}
	weights, err := j.weigh(t.Context(), candidates)
	if want := []int64{5, 45, 45, 5}; err != nil || !slices.Equal(weights, want) {
		t.Fatalf("weights are %v with error %v, want %v", weights, err, want)
	}
	centres := j.plusPlus(rand.New(rand.NewPCG(1, 1)), candidates, weights)
	j.refine(centres, candidates, weights)
	if slices.Sort(centres); !slices.Equal(centres, []float64{8.1, 90.9}) {
		t.Errorf("centres are %v, want the weighted means 8.1 and 90.9", centres)
	}
}
