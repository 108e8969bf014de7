package phases

import (
	"slices"
	"testing"

	"github.com/sparkrepro/repro/workloads/internal/jobtest"
)

func TestConforms(t *testing.T) {
	jobtest.New(t, Workload, "values=400", "partitions=4", "passes=8", "phase-length=2").Conform(t)
}

func TestTablesTakeTurns(t *testing.T) {
	jobtest.New(t, Workload, "values=10", "partitions=2", "tables=2", "passes=5", "phase-length=2").
		WantAccesses(t, "table1", "table1", "table2", "table2", "table1")
}

// The first pass takes values under 2^31. The second takes all, times 3, where 3e9 wraps to 410,065,408.
func TestSmallInputWorkedOut(t *testing.T) {
	got := jobtest.FromText(t, Workload, []string{"5\n3000000000\n", "7\n"}, "passes=2", "phase-length=1").Verified(t).Ints
	if want := []int64{2, 12, 3, 36 + 410_065_408}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnyShapePassesTheCheck(t *testing.T) {
	ranges := jobtest.Ranges{"values": {1, 50}, "partitions": {1, 4}, "tables": {1, 4}, "passes": {1, 9}, "phase-length": {1, 4}}
	for input := range jobtest.Random(t, Workload, ranges) {
		input.Verified(t)
	}
}

func TestFootprint(t *testing.T) {
	jobtest.New(t, Workload, "values=20000", "partitions=2", "passes=9").WantFootprint(t)
}
