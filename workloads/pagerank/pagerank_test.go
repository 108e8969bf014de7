package pagerank

import (
	"math"
	"slices"
	"testing"

	"github.com/sparkrepro/repro/workloads/internal/expect"
	"github.com/sparkrepro/repro/workloads/internal/jobtest"
)

func TestConforms(t *testing.T) {
	jobtest.New(t, Workload, "pages=300", "partitions=4").Conform(t)
}

func TestLinksAreOpenedAsInSpark(t *testing.T) {
	jobtest.New(t, Workload, "pages=50", "partitions=2").WantAccesses(t, "| links links | links | links |")
}

// Page 3 has no incoming link, so it gives in the first iteration only. The ranks
// after that one are 1.85, 0.575 and 1.425.
func TestSmallGraphWorkedOut(t *testing.T) {
	links := []string{"0 1\n0 2\n3 0\n0 1\n", "1 2\n2 0\n0 2\n"}
	answer := jobtest.FromText(t, Workload, links, "pages=4", "iterations=2").Verified(t)
	want := []float64{0.15 + 0.85*1.425, 0.15 + 0.85*1.85/2, 0.15 + 0.85*(1.85/2+0.575), 0}
	if err := expect.Floats("the rank of page", answer.Floats, want, 0); err != nil {
		t.Error(err)
	}
	if want := []int64{1, 1, 1, 0}; !slices.Equal(answer.Ints[:4], want) {
		t.Errorf("ranked pages are %v, want %v", answer.Ints[:4], want)
	}
}

func TestRanksSumToThePageCount(t *testing.T) {
	var total float64
	for _, sum := range jobtest.New(t, Workload, "pages=2000", "partitions=3").Verified(t).Floats {
		total += sum
	}
	if math.Abs(total-2000) > 1e-6 {
		t.Errorf("ranks sum to %v, want 2000", total)
	}
}

func TestAnyShapePassesTheCheck(t *testing.T) {
	for input := range jobtest.Random(t, Workload, jobtest.Ranges{"pages": {2, 200}, "iterations": {1, 4}, "partitions": {1, 7}}) {
		input.Verified(t)
	}
}

func TestFootprint(t *testing.T) {
	jobtest.New(t, Workload, "pages=1000", "partitions=8").WantFootprint(t)
}
