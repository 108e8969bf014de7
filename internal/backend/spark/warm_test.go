package spark

import (
	"testing"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/store"
)

func TestOnlyLocalJobsOverObjectsAreWarmAtQuick(t *testing.T) {
	for _, c := range []struct{ records, master, want string }{
		{"objects", localMaster, warm}, {"objects", "spark://localhost:7077", ""}, {"arrays", localMaster, ""},
	} {
		if got := warmAtQuick(store.Params{"records": c.records, masterParam: c.master})[jvmParam]; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAWarmJVMCarriesNothingFromOneSampleToTheNext(t *testing.T) {
	needSpark(t)
	run := runExperiment(t, 0, `
name: warm
workload: kmeans
params: {backend: spark, records: objects, jvm: warm, memory: 48%, tasks: 2, partitions: 4, iterations: 2}
sweep: {method: [memory-and-disk, read-bypass]}
`, "--set", "points=50000", "--count", "2")
	first := run.Samples[0].Rows[0].Metrics
	for _, sample := range run.Samples {
		metrics := sample.Rows[0].Metrics
		bypassed := sample.Cell == run.sample(t, "method=read-bypass").Cell
		if bypassed != (metrics[store.ReadDrops] == 0) || metrics[store.InputBytes] != first[store.InputBytes] || metrics[store.InputBytes] == 0 ||
			metrics[store.Recomputes] != 0 || lo.HasKey(metrics, store.PeakRSS) {
			t.Errorf("%s, round %d: %v", sample.Cell, sample.Round, metrics)
		}
	}
	if warmed := lo.CountBy(run.Samples, func(s store.Sample) bool { return s.SetUp > s.Took/2 }); warmed != 1 {
		t.Errorf("%d samples warmed a JVM up; want one for both cells", warmed)
	}
	if left := running(t, "repro.jobs.Resident", shared); len(run.Samples) != 4 || len(left) > 0 {
		t.Errorf("%d samples, and %d JVMs are left", len(run.Samples), len(left))
	}
}
