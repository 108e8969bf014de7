package engine

import (
	"errors"
	"fmt"

	"github.com/sparkrepro/repro/engine/internal/cache"
)

// Level says where a persisted dataset's blocks may live. A block is one
// partition of one dataset.
type Level int

// Spark's storage levels.
const (
	// MemoryOnly blocks are computed again if they do not fit or are evicted.
	MemoryOnly = Level(cache.MemoryOnly)
	// MemoryAndDisk blocks go to disk if they do not fit or are evicted.
	MemoryAndDisk = Level(cache.MemoryAndDisk)
	// DiskOnly blocks never enter memory.
	DiskOnly = Level(cache.DiskOnly)
)

// Cache persists d at the level that the context's [Method] implies.
func (d *Dataset[T]) Cache() error { return d.persistAt(d.node.context.level, 0) }

// Persist keeps each partition of d, from the next time that it is computed.
// It fails if d's records need a [Codec] and have none, or if d is already
// persisted at another level.
func (d *Dataset[T]) Persist(level Level) error { return d.persistAt(level, level) }

// persistAt takes the level that the caller chose, or zero, for the trace.
func (d *Dataset[T]) persistAt(level, chosen Level) error {
	if d.node.err != nil {
		return d.node.err
	}
	if err := d.persist(level, chosen); err != nil {
		return fmt.Errorf("persist %v: %w", d.node, err)
	}
	return nil
}

func (d *Dataset[T]) persist(level, chosen Level) error {
	if level != MemoryOnly && level != MemoryAndDisk && level != DiskOnly {
		return fmt.Errorf("%d is not a storage level", level)
	}
	codec, err := codecOr(d.codec)
	if err != nil {
		return err
	}
	n, c := d.node, d.node.context
	c.mu.Lock()
	defer c.mu.Unlock()
	switch table := n.table.Load(); {
	case c.open.Err() != nil:
		return ErrClosed
	case table == nil:
		if c.recorder != nil {
			c.store.WithCache(func(*cache.Cache) { c.recorder.persisted(n.id, c.datasets[n.id].Name, chosen) })
		}
		n.table.Store(c.store.NewTable(n.id, n.partitions, cache.Level(level), blockCodec[T]{n, codec}))
		c.persisted[n.id] = n
	case table.Level() != cache.Level(level):
		return errors.New("it is persisted at another level; call Unpersist first")
	}
	return nil
}

// Unpersist removes d's blocks from memory and disk, and stops caching it.
// Running tasks keep the blocks that they hold, and d stays usable.
func (d *Dataset[T]) Unpersist() {
	n, c := d.node, d.node.context
	c.mu.Lock()
	n.dropTable()
	hooks := n.onUnpersist
	n.onUnpersist = nil
	c.mu.Unlock()
	for _, hook := range hooks {
		hook()
	}
}

// OnUnpersist has the next [Dataset.Unpersist] call f, whether or not d is
// persisted. It is for code that keeps its own copy of d's records.
func (d *Dataset[T]) OnUnpersist(f func()) {
	c := d.node.context
	c.mu.Lock()
	defer c.mu.Unlock()
	d.node.onUnpersist = append(d.node.onUnpersist, f)
}

// dropTable needs context.mu.
func (n *node) dropTable() {
	if table := n.table.Swap(nil); table != nil {
		n.context.store.Drop(table)
		delete(n.context.persisted, n.id)
	}
}
