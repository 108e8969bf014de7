package phases

import (
	"context"
	"fmt"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/rows"
)

type total struct{ count, sum int64 }

func run(ctx context.Context, in workloads.Job) (workloads.Result, error) {
	input := rows.Dataset(in.Engine, rows.In(in.Input, in.Args), func(values []uint32, line *rows.Line) []uint32 {
		return append(values, line.Uint())
	}).Named("input")
	tables := make([]*engine.Dataset[uint32], in.Args.Int("tables"))
	for i := range tables {
		tables[i] = engine.MapPartitions(input, times(uint32(2*i+1))).Named(fmt.Sprintf("table%d", i+1))
		if err := tables[i].Cache(); err != nil {
			return workloads.Result{}, err
		}
	}
	var answer workloads.Answer
	passes := in.Args.Int("passes")
	for pass := range passes {
		var all total
		hot := tables[pass/in.Args.Int("phase-length")%len(tables)]
		err := engine.Aggregate(ctx, hot, below(int64(pass+1)<<32/int64(passes)), func(part total) {
			all.count += part.count
			all.sum += part.sum
		})
		if err != nil {
			return workloads.Result{}, err
		}
		answer.Ints = append(answer.Ints, all.count, all.sum)
	}
	return workloads.Result{Answer: answer}, nil
}

func times(factor uint32) func(int, []uint32) ([]uint32, error) {
	return func(_ int, values []uint32) ([]uint32, error) {
		products := make([]uint32, len(values))
		for i, value := range values {
			products[i] = value * factor
		}
		return products, nil
	}
}

func below(limit int64) func(int, []uint32) (total, error) {
	return func(_ int, values []uint32) (t total, _ error) {
		for _, value := range values {
			selected := (int64(value) - limit) >> 63 // All ones or zero: a branch would be unpredictable.
			t.count -= selected
			t.sum += int64(value) & selected
		}
		return t, nil
	}
}
