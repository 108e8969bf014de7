package nweight

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/rows"
)

// weightSteps makes weights multiples of 1/1024. Products of up to four, and
// their sums, are then exact, so no order of adding can change which entries a
// list keeps.
const weightSteps = 1024

// generate writes distinct random pairs, each in both directions, as source,
// target and weight. A pair's weight is the product of its vertices' strengths.
func generate(ctx context.Context, dir string, args workloads.Args) error {
	rng := rand.New(rand.NewPCG(args.Seed(), 0))
	strength := make([]float64, vertexCount(args))
	for v := range strength {
		strength[v] = 1 - rng.Float64()
	}
	pairs := distinctPairs(rng, args.Int("edges"), uint32(len(strength)))
	files := rows.In(dir, args)
	return files.Write(ctx, func(p int, w *rows.Writer) {
		from, to := files.Span(p, len(pairs))
		for _, pair := range pairs[from:to] {
			weight := math.Ceil(strength[pair[0]]*strength[pair[1]]*weightSteps) / weightSteps
			for end := range pair {
				w.Uint(pair[end])
				w.Uint(pair[1-end])
				w.Float(weight)
				w.EndRow()
			}
		}
	})
}

func distinctPairs(rng *rand.Rand, count int, vertices uint32) [][2]uint32 {
	pairs, seen := make([][2]uint32, 0, count), make(map[[2]uint32]struct{}, count)
	for len(pairs) < count {
		u, v := rng.Uint32N(vertices), rng.Uint32N(vertices)
		pair := [2]uint32{min(u, v), max(u, v)}
		if _, repeat := seen[pair]; u != v && !repeat {
			seen[pair] = struct{}{}
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
