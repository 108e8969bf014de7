package phases

import (
	"cmp"
	"context"

	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/expect"
	"github.com/sparkrepro/repro/workloads/internal/rows"
)

// check answers every pass in one scan of the input, and keeps no table.
func check(ctx context.Context, dir string, args workloads.Args, answer workloads.Answer) error {
	const span = 1 << 32
	passes := args.Int("passes")
	factors, limits := make([]int64, passes), make([]int64, passes)
	for pass := range passes {
		phase := pass / args.Int("phase-length")
		factors[pass] = int64(1 + 2*(phase%args.Int("tables")))
		limits[pass] = span * int64(pass+1) / int64(passes)
	}
	want := make([]int64, 2*passes)
	err := rows.In(dir, args).Read(ctx, func(r *rows.Reader) {
		value := int64(r.Below(span))
		for pass, factor := range factors {
			if product := value * factor % span; product < limits[pass] {
				want[2*pass]++
				want[2*pass+1] += product
			}
		}
	})
	if err = cmp.Or(err, expect.Shape(answer, len(want), 0)); err != nil {
		return err
	}
	return expect.Ints("the count or sum at index", answer.Ints, want)
}
