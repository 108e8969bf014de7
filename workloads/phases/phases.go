// Package phases is a workload whose hot data changes. It makes several tables
// from one input and caches them. Each pass queries one table, and after some
// passes the next table takes its turn, and after the last the first again.
//
// A table holds each input value times a factor of its own, modulo 2^32. A pass
// counts and sums the table's values below a limit, which rises from pass to pass.
// The answer's Ints are each pass's count and then its sum, modulo 2^64.
package phases

import (
	"context"
	"math/rand/v2"

	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/rows"
)

// Workload caches 3 GB at full size.
var Workload = &workloads.Workload{
	Name: "phases",
	Params: []workloads.Param{
		{Name: "values", Default: "256000000", Min: 1, Max: 2_000_000_000, Scaled: true},
		rows.PartitionsParam("64"),
		rows.FormatParam,
		{Name: "tables", Role: workloads.Algorithm, Default: "3", Min: 1, Max: 100},
		{Name: "passes", Role: workloads.Algorithm, Default: "24", Min: 1, Max: 1000},
		{Name: "phase-length", Role: workloads.Algorithm, Default: "8", Min: 1, Max: 1000},
	},
	Shrink:    workloads.Shrink{Smoke: 4000, Quick: 125},
	Caches:    true,
	Generate:  generate,
	Run:       run,
	Check:     check,
	Footprint: footprint,
}

func footprint(args workloads.Args) workloads.Footprint {
	const textBytes = 10.7 // a value's digits and its newline, on average
	values, phases := float64(args.Int("values")), (args.Int("passes")-1)/args.Int("phase-length")+1
	cached := 4 * values * float64(min(args.Int("tables"), phases))
	f := workloads.Footprint{Input: 4 * values, Scratch: cached, Memory: cached + 4*values}
	if args["input"] == "text" {
		f.Input = textBytes * values
	}
	return f
}

// generate writes uniform values, one a row.
func generate(ctx context.Context, dir string, args workloads.Args) error {
	files := rows.In(dir, args)
	return files.Write(ctx, func(p int, w *rows.Writer) {
		rng := rand.New(rand.NewPCG(args.Seed(), uint64(p)))
		for row, end := files.Span(p, args.Int("values")); row < end; row++ {
			w.Uint(rng.Uint32())
			w.EndRow()
		}
	})
}
