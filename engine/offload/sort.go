package offload

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/engine/offload/internal/cpukernel"
)

// A Pair is the record that [Offloader.SortByKey] sorts.
type Pair = engine.Pair[int32, int32]

// SortByKey returns a new dataset with d's pairs in order of key, split evenly into as many
// partitions as d has. The device says how equal keys are ordered. The result goes into the array
// cache, and under [KeepAll] it stays resident.
//
// If the sort cannot fit on the device, the error wraps [ErrOutOfMemory] and gives both sizes.
func (o *Offloader) SortByKey(ctx context.Context, d *engine.Dataset[Pair]) (*engine.Dataset[Pair], Report, error) {
	var result *engine.Dataset[Pair]
	report, err := run(ctx, o, "sorting", d, func(c *call) error {
		sorted, err := c.sort()
		if err != nil {
			return err
		}
		start := time.Now()
		words, err := c.device.Download(sorted)
		if err != nil || c.residency == KeepLast {
			err = errors.Join(err, sorted.Free())
		}
		if err != nil {
			return err
		}
		c.report.Download, c.report.DownloadBytes = time.Since(start), c.bytes

		start = time.Now()
		result = engine.FromSlice(d.Context(), cpukernel.Recast[Pair](words), d.Partitions()).Named("offload.SortByKey")
		c.watch(keyOf(result), result)
		c.cache(keyOf(result), words)
		if c.residency == KeepAll {
			c.resident.add(keyOf(result), sorted, c.bytes)
		}
		c.report.Rebuild = time.Since(start)
		return nil
	})
	return result, report, err
}

func (c *call) sort() (sorted Buffer, err error) {
	need := c.device.SortMemory(c.bytes)
	if need > c.deviceBytes {
		return nil, fmt.Errorf("%w: its %d bytes need %d on %s, and the limit there is %d",
			ErrOutOfMemory, c.bytes, need, c.device.Name(), c.deviceBytes)
	}
	if err = c.makeResident(); err == nil {
		err = c.withRoom(need-c.bytes, func() error {
			sorted, c.report.Kernel, err = c.device.Sort(c.buffer)
			return err
		})
	}
	if errors.Is(err, ErrOutOfMemory) {
		return nil, fmt.Errorf("its %d bytes need %d, and something else holds too much of the device's %d: %w",
			c.bytes, need, c.device.Memory(), err)
	}
	return sorted, err
}
