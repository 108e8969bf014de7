package bayes

import (
	"context"
	"math/rand/v2"

	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/rows"
	"github.com/sparkrepro/repro/workloads/internal/zipf"
)

const (
	meanLength      = 500
	lengthDeviation = 50
	wordExponent    = 0.9
	ranksPerWord    = 479_623.0 / 99_171
)

// generate writes pages as label, length and words. A rank beyond the common
// words becomes the class's own word, which is about a fifth of the text.
func generate(ctx context.Context, dir string, args workloads.Args) error {
	pages, classes, common := args.Int("pages"), args.Int("classes"), commonWords(args)
	ranks := zipf.New(int(float64(common)*ranksPerWord), wordExponent)
	files := rows.In(dir, args)
	return files.Write(ctx, func(p int, w *rows.Writer) {
		rng := rand.New(rand.NewPCG(args.Seed(), uint64(p)))
		for page, end := files.Span(p, pages); page < end; page++ {
			label := rng.IntN(classes)
			length := max(1, int(meanLength+lengthDeviation*rng.NormFloat64()))
			w.Uint(uint32(label))
			w.Uint(uint32(length))
			for range length {
				word := ranks.Draw(rng)
				if word >= common {
					word = common + label
				}
				w.Uint(uint32(word))
			}
			w.EndRow()
		}
	})
}
