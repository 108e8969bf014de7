package offloadjob

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/rows"
)

// PartitionsParam is the number of input files. The paper gives none.
var PartitionsParam = rows.PartitionsParam("16")

// Generate writes count rows of 32-bit integers, each with the words that fill gives it.
func Generate(ctx context.Context, dir string, args workloads.Args, count int, fill func(w *rows.Writer, rng *rand.Rand, row int)) error {
	files := rows.In(dir, args)
	return files.Write(ctx, func(partition int, w *rows.Writer) {
		rng := rand.New(rand.NewPCG(args.Seed(), uint64(partition)))
		from, to := files.Span(partition, count)
		for row := from; row < to; row++ {
			fill(w, rng, row)
			w.EndRow()
		}
	})
}

// Load returns the job's input as records of one or more words.
func Load[T any](job workloads.Job) *engine.Dataset[T] {
	return rows.Dataset[T](job.Engine, rows.In(job.Input, job.Args), nil).Named("input")
}

// Word reads the next word of a row, for a check.
func Word(r *rows.Reader) int32 { return int32(r.Below(math.MaxUint32 + 1)) }
