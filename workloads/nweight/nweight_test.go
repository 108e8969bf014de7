package nweight

import (
	"slices"
	"testing"

	"github.com/sparkrepro/repro/workloads/internal/jobtest"
	"github.com/sparkrepro/repro/workloads/internal/rows"
)

func TestConforms(t *testing.T) {
	jobtest.New(t, Workload, "edges=400", "partitions=4", "max-out-edges=8").Conform(t)
}

func TestStagesAreGraphXs(t *testing.T) {
	jobtest.New(t, Workload, "edges=100", "partitions=2").WantAccesses(t,
		"| | vertices1 | edges1 | vertices1 vertices1 vertices2 | edges1 edges2 | vertices2 vertices3")
}

func TestSmallGraphsWorkedOut(t *testing.T) {
	// Two paths lead from 0 to 3, and on to 40 and 41, which tie. Vertex 3 also leads back to 0.
	edges := []string{"0 1 2\n0 2 3\n1 3 5\n", "2 3 7\n3 40 0.5\n3 41 0.5\n3 0 0.25\n"}
	for _, c := range []struct {
		degree, limit string
		want          []edge
	}{
		{"degree=2", "max-out-edges=1", []edge{{0, 3, 31}, {1, 41, 2.5}, {2, 41, 3.5}, {3, 2, 0.75}}},
		{"degree=3", "max-out-edges=1", []edge{{0, 41, 15.5}, {1, 2, 3.75}}},
		{"degree=3", "max-out-edges=30", []edge{{0, 40, 15.5}, {0, 41, 15.5}, {1, 2, 3.75}, {2, 1, 3.5}}},
	} {
		want := make([]int64, 2*slots)
		for _, e := range c.want {
			want[e.From]++
			want[slots+e.From] += fingerprint(e.From, e.To, e.Weight)
		}
		got := jobtest.FromText(t, Workload, edges, "edges=100", c.degree, c.limit).Verified(t).Ints
		if !slices.Equal(got, want) {
			t.Errorf("%s %s: lists of sizes %v are not %v", c.degree, c.limit, got[:4], c.want)
		}
	}
}

func TestGeneratesDistinctPairsInBothDirections(t *testing.T) {
	input := jobtest.New(t, Workload, "edges=100", "partitions=3")
	weights := map[[2]uint32]float64{}
	if err := rows.In(input.Dir, input.Args).Read(t.Context(), func(r *rows.Reader) {
		weights[[2]uint32{r.Below(48), r.Below(48)}] = r.Float()
	}); err != nil || len(weights) != 200 {
		t.Fatalf("%d distinct edges, error %v; want 200", len(weights), err)
	}
	for e, weight := range weights {
		if e[0] == e[1] || weight <= 0 || weight > 1 || weights[[2]uint32{e[1], e[0]}] != weight {
			t.Errorf("edge %v of weight %v is a loop, out of range or not mirrored", e, weight)
		}
	}
}

func TestAnyShapePassesTheCheck(t *testing.T) {
	for input := range jobtest.Random(t, Workload, jobtest.Ranges{
		"edges": {100, 300}, "degree": {2, 7}, "max-out-edges": {1, 30}, "partitions": {1, 7},
	}) {
		input.Verified(t)
	}
}

func TestFootprint(t *testing.T) {
	jobtest.New(t, Workload, "edges=2000", "partitions=32").WantFootprint(t)
}
