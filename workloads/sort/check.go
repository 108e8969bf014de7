package sort

import (
	"context"
	"slices"

	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/expect"
	"github.com/sparkrepro/repro/workloads/internal/offloadjob"
	"github.com/sparkrepro/repro/workloads/internal/rows"
)

// check sorts the pairs as 64-bit integers with the standard library, and hashes them with a
// loop of its own, so that a fingerprint that ignored its input would fail.
func check(ctx context.Context, dir string, args workloads.Args, answer workloads.Answer) error {
	if err := expect.Shape(answer, 2, 0); err != nil {
		return err
	}
	packed := make([]int64, 0, args.Int("pairs"))
	if err := rows.In(dir, args).Read(ctx, func(r *rows.Reader) {
		key, position := offloadjob.Word(r), offloadjob.Word(r)
		packed = append(packed, int64(key)<<32+int64(position))
	}); err != nil {
		return err
	}
	slices.Sort(packed)
	var hash uint64
	for _, pair := range packed {
		hash = (hash ^ uint64(pair)) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	return expect.Ints("count (0) or hash (1) of the sorted pairs, number", answer.Ints, []int64{int64(len(packed)), int64(hash)})
}
