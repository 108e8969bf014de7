package spark

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/internal/experiment/param"
	"github.com/sparkrepro/repro/internal/store"
)

// sizing is what one run with no memory limit found.
type sizing struct {
	cachedBytes int64
	executors   int
	datasets    []store.Dataset
}

// size runs the job once with no limit, for all the cells that differ only in how they cache.
func (b *Backend) size(ctx context.Context, job job) (sizing, error) {
	caching := append([]string{param.Memory, heapParam, jvmParam, "spark.storage.unrollMemoryThreshold"}, methodParams...)
	rest := lo.OmitByKeys(job.Params, caching)
	job.Params = lo.Assign(rest, job.Values.Specs.WithDefaults(rest)) // The defaults alone lack the sizes of data.
	job.Values.Method, job.Values.Memory = engine.Baseline, param.MemoryLimit{}
	return b.sizings.Do(ctx, fmt.Sprintf("%q", job.Params), func() (sizing, error) {
		done, err := b.submitUntimed(ctx, job)
		if err != nil {
			return sizing{}, fmt.Errorf("finding the cached size: %w", err)
		}
		return sizing{cachedBytes: done.total().CachedBytes, executors: len(done.Executors), datasets: done.lineage()}, b.holdToFirst(ctx, job, done.Decode())
	})
}
