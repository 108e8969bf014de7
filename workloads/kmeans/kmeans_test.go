package kmeans

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sparkrepro/repro/workloads/internal/jobtest"
)

func TestConforms(t *testing.T) {
	input := jobtest.New(t, Workload, "points=1000", "dimensions=5", "k=6", "partitions=5")
	input.GivenFloats = 5 * 6 // the starting centres
	input.Conform(t)
}

func TestPassesAreMLlibs(t *testing.T) {
	jobtest.New(t, Workload, "points=2000", "partitions=2").WantAccesses(t,
		"points", "points points norms", "points norms",
		"points norms costs1", "points norms costs1",
		"points norms costs1 costs2 -costs1", "points norms costs2",
		"points norms costs2 costs3 -costs2", "points norms costs3",
		"points norms costs3 costs4 -costs3", "points norms costs4",
		"points norms costs4 costs5 -costs4", "points norms costs5 -costs5",
		"points norms",
		"points norms", "points norms", "points norms", "points norms", "points norms -norms",
		"points")
}

func TestFindsTheObviousClusters(t *testing.T) {
	input := jobtest.FromText(t, Workload, []string{"0 0\n0 2\n900 0\n", "906 0\n0 4\n"}, "dimensions=2", "k=2")
	answer := input.Verified(t)
	centres := slices.SortedFunc(slices.Chunk(answer.Floats[4:8], 2), slices.Compare)
	cost := answer.Floats[len(answer.Floats)-1]
	if got := fmt.Sprint(centres, cost); got != "[[0 2] [903 0]] 26" {
		t.Errorf("centres and cost are %s", got)
	}
}

// Seeding at random would put two of five centres in one cluster 24 times in 25.
func TestSeedingFindsEveryGeneratedCluster(t *testing.T) {
	for seed := range 3 {
		answer := jobtest.New(t, Workload, "points=1000", "k=5", "partitions=4", fmt.Sprint("seed=", seed)).Verified(t)
		if sizes := answer.Ints[1:]; slices.Min(sizes) != 200 {
			t.Errorf("seed %d: clusters have sizes %v, want 200 each", seed, sizes)
		}
	}
}

func TestMoreClustersThanDistinctPoints(t *testing.T) {
	answer := jobtest.FromText(t, Workload, []string{strings.Repeat("7.1 8.3\n", 9), ""}, "dimensions=2", "k=3").Verified(t)
	if cost := answer.Floats[len(answer.Floats)-1]; cost > 1e-20 || slices.ContainsFunc(answer.Floats, math.IsNaN) {
		t.Errorf("got %v, want no cost and no NaN", answer.Floats)
	}
}

func TestAnyShapePassesTheCheckAndCostNeverRises(t *testing.T) {
	for input := range jobtest.Random(t, Workload, jobtest.Ranges{
		"points": {100, 300}, "dimensions": {1, 9}, "k": {1, 12}, "iterations": {1, 8}, "partitions": {1, 4},
	}) {
		costs := input.Verified(t).Floats[2*input.Args.Int("k")*input.Args.Int("dimensions"):]
		for i := 1; i < len(costs); i++ {
			if costs[i] > costs[i-1]*(1+1e-9) {
				t.Errorf("%v: costs rise: %v", input.Args, costs)
			}
		}
	}
}

func TestValidateWantsAPointForEachCluster(t *testing.T) {
	if err := validate(jobtest.Args(Workload, "points=100", "k=100")); err != nil {
		t.Error(err)
	}
	if err := validate(jobtest.Args(Workload, "points=100", "k=101")); err == nil {
		t.Error("101 clusters of 100 points were accepted")
	}
}

func TestFootprint(t *testing.T) {
	jobtest.New(t, Workload, "points=1000", "partitions=4").WantFootprint(t)
}
