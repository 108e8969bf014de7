package kmeans

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/rows"
)

const (
	sourceClusters = 5
	maxMean        = 1000
	maxDeviation   = 100
	// Coordinates keep four decimals, so that text is short and exact.
	decimals = 1e4
)

// generate writes equal Gaussian clusters one after another, so partitions are not mixed.
func generate(ctx context.Context, dir string, args workloads.Args) error {
	points, dims := args.Int("points"), args.Int("dimensions")
	type gaussian struct{ mean, deviation float64 }
	shapes := make([]gaussian, sourceClusters*dims)
	rng := rand.New(rand.NewPCG(args.Seed(), 0))
	for i := range shapes {
		shapes[i] = gaussian{maxMean * rng.Float64(), maxDeviation * rng.Float64()}
	}
	files := rows.In(dir, args)
	return files.Write(ctx, func(p int, w *rows.Writer) {
		rng := rand.New(rand.NewPCG(args.Seed(), uint64(1+p)))
		for i, end := files.Span(p, points); i < end; i++ {
			cluster := i * sourceClusters / points
			for _, g := range shapes[cluster*dims : (cluster+1)*dims] {
				w.Float(math.RoundToEven((g.mean+g.deviation*rng.NormFloat64())*decimals) / decimals)
			}
			w.EndRow()
		}
	})
}
