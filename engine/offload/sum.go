package offload

import (
	"cmp"
	"context"
	"errors"

	"github.com/sparkrepro/repro/engine"
)

// Sum adds up d in 64 bits. An array that does not fit on the device passes through it in
// chunks, and so is uploaded by every call.
func (o *Offloader) Sum(ctx context.Context, d *engine.Dataset[int32]) (int64, Report, error) {
	var total int64
	report, err := run(ctx, o, "summing", d, func(c *call) error {
		if c.bytes > c.deviceBytes {
			return c.sumChunks(ctx, &total)
		}
		switch err := c.makeResident(); {
		case errors.Is(err, ErrOutOfMemory):
			return c.sumChunks(ctx, &total)
		case err != nil:
			return err
		}
		return c.sum(c.buffer, &total)
	})
	if err != nil {
		return 0, report, err
	}
	return total, report, nil
}

func (c *call) sum(b Buffer, total *int64) error {
	sum, took, err := c.device.Sum(b)
	*total += sum
	c.report.Kernel += took
	return err
}

// maxChunkBytes is enough for full speed. Larger chunks would only evict more.
const maxChunkBytes = 256 << 20

// sumChunks halves the chunk whenever the device has no room for it.
func (c *call) sumChunks(ctx context.Context, total *int64) error {
	chunk := max(1, int(min(c.deviceBytes, maxChunkBytes)/wordBytes))
	for rest := c.words; len(rest) > 0 && ctx.Err() == nil; {
		chunk = min(chunk, len(rest))
		b, err := c.upload(rest[:chunk])
		if errors.Is(err, ErrOutOfMemory) && chunk > 1 {
			chunk /= 2
			continue
		}
		if err != nil {
			return err
		}
		if err := cmp.Or(c.sum(b, total), b.Free()); err != nil {
			return err
		}
		rest = rest[chunk:]
	}
	return ctx.Err()
}
