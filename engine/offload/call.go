package offload

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/engine/offload/internal/cpukernel"
)

// A call is one operation on one dataset's array.
type call struct {
	*Offloader
	report Report
	key    key
	bytes  int64
	buffer Buffer  // nil until the array is resident
	words  []int32 // may be nil if it is resident
}

// run waits for its turn, finds or collects d's array, and hands it to operate under the lock.
func run[T any](ctx context.Context, o *Offloader, verb string, d *engine.Dataset[T], operate func(*call) error) (Report, error) {
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
	case <-ctx.Done():
		return Report{}, ctx.Err()
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	c := &call{Offloader: o, key: keyOf(d)}
	err := c.stopped(ctx)
	if err == nil && !c.find() {
		err = collect(ctx, c, d)
	}
	if err == nil {
		err = operate(c)
	}
	if err != nil {
		return c.report, fmt.Errorf("%s dataset %d (%s): %w", verb, d.ID(), d.Name(), err)
	}
	return c.report, nil
}

func (c *call) stopped(ctx context.Context) error {
	if c.closed {
		return ErrClosed
	}
	return ctx.Err()
}

// find looks for the array on the device and in the array cache.
func (c *call) find() bool {
	array, cached := c.arrays.use(c.key)
	onDevice, resident := c.resident.use(c.key)
	c.words, c.buffer, c.bytes = array.value, onDevice.value, max(array.bytes, onDevice.bytes)
	return cached || resident
}

func collect[T any](ctx context.Context, c *call, d *engine.Dataset[T]) error {
	c.mu.Unlock()
	start := time.Now()
	partitions, err := engine.PerPartition(ctx, d, func(_ int, records []T) ([]int32, error) {
		return cpukernel.Recast[int32](records), nil
	})
	c.words = cpukernel.Concat(partitions, d.Context().Tasks())
	c.report.Collect = time.Since(start)
	c.mu.Lock()
	if err != nil {
		return err
	}
	if err := c.stopped(ctx); err != nil {
		return err
	}
	c.bytes = bytesIn(c.words)
	c.report.Collects, c.report.CollectBytes = 1, c.bytes
	c.watch(c.key, d)
	c.cache(c.key, c.words)
	return nil
}

// withRoom evicts other arrays until the limit leaves room for this many more bytes, and calls
// allocate. Others may share the device, so it goes on evicting while that runs out of memory.
func (c *call) withRoom(bytes int64, allocate func() error) error {
	limit := c.deviceBytes - bytes
	if c.residency == KeepLast {
		limit = -1
	}
	if err := c.resident.shrink(limit, c.key); err != nil {
		return err
	}
	for {
		err := allocate()
		victim, found := c.resident.oldest(c.key)
		if !errors.Is(err, ErrOutOfMemory) || !found {
			return err
		}
		if err := c.resident.remove(victim); err != nil {
			return err
		}
	}
}

// upload puts the array, or a chunk of it, on the device.
func (c *call) upload(words []int32) (b Buffer, err error) {
	start := time.Now()
	err = c.withRoom(bytesIn(words), func() error {
		b, err = c.device.Upload(words)
		return err
	})
	c.report.Upload += time.Since(start)
	if err == nil {
		c.report.Uploads++
		c.report.UploadBytes += bytesIn(words)
	}
	return b, err
}

func (c *call) makeResident() error {
	if c.buffer != nil {
		return nil
	}
	b, err := c.upload(c.words)
	if err == nil {
		c.buffer = b
		c.resident.add(c.key, b, c.bytes)
	}
	return err
}
