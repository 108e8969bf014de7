package pagerank

import (
	"context"
	"math/rand/v2"

	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/rows"
	"github.com/sparkrepro/repro/workloads/internal/zipf"
)

const (
	meanLinks      = 40
	linksDeviation = 4
	targetExponent = 0.5
)

// generate writes links as source and target. Duplicates and self-links occur.
func generate(ctx context.Context, dir string, args workloads.Args) error {
	pages := args.Int("pages")
	targets := zipf.New(pages, targetExponent)
	files := rows.In(dir, args)
	return files.Write(ctx, func(p int, w *rows.Writer) {
		rng := rand.New(rand.NewPCG(args.Seed(), uint64(p)))
		for page, end := files.Span(p, pages); page < end; page++ {
			for range int(meanLinks + linksDeviation*rng.NormFloat64()) {
				w.Uint(uint32(page))
				w.Uint(uint32(targets.Draw(rng)))
				w.EndRow()
			}
		}
	})
}
