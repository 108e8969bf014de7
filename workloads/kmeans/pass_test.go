package kmeans

import (
	"testing"

	"github.com/sparkrepro/repro/workloads/internal/jobtest"
)

func TestPassConforms(t *testing.T) {
	jobtest.New(t, Pass, "points=600", "dimensions=5", "k=4", "partitions=6").Conform(t)
}

func TestPassNeedsItsCentresInTheFirstPartition(t *testing.T) {
	if err := Pass.Validate(jobtest.Args(Pass, "points=800")); err != nil {
		t.Error(err)
	}
	if Pass.Validate(jobtest.Args(Pass, "points=799")) == nil {
		t.Error("9 points passed for 10 centres")
	}
}
