package offload

import (
	"container/list"

	"github.com/sparkrepro/repro/engine"
)

// A key identifies a dataset. Ids repeat across contexts.
type key struct {
	context *engine.Context
	id      int
}

func keyOf[T any](d *engine.Dataset[T]) key { return key{d.Context(), d.ID()} }

// An lru is a table from dataset to value that knows its size and its order of use.
type lru[V any] struct {
	order   list.List // of entry[V], least recently used first
	entries map[key]*list.Element
	bytes   int64
	release func(V) error // called, if set, for each value that leaves
}

type entry[V any] struct {
	key   key
	value V
	bytes int64
}

// use returns k's entry, which becomes the most recently used.
func (c *lru[V]) use(k key) (entry[V], bool) {
	element, ok := c.entries[k]
	if !ok {
		return entry[V]{}, false
	}
	c.order.MoveToBack(element)
	return element.Value.(entry[V]), true
}

// add takes a key that is not in the table.
func (c *lru[V]) add(k key, value V, bytes int64) {
	if c.entries == nil {
		c.entries = map[key]*list.Element{}
	}
	c.entries[k] = c.order.PushBack(entry[V]{k, value, bytes})
	c.bytes += bytes
}

func (c *lru[V]) remove(k key) error {
	element, ok := c.entries[k]
	if !ok {
		return nil
	}
	delete(c.entries, k)
	removed := c.order.Remove(element).(entry[V])
	c.bytes -= removed.bytes
	if c.release == nil {
		return nil
	}
	return c.release(removed.value)
}

// oldest returns the least recently used key other than keep.
func (c *lru[V]) oldest(keep key) (key, bool) {
	for element := c.order.Front(); element != nil; element = element.Next() {
		if k := element.Value.(entry[V]).key; k != keep {
			return k, true
		}
	}
	return key{}, false
}

// shrink removes the least recently used values, but not keep's, until at most limit bytes are
// left. A negative limit also removes empty ones.
func (c *lru[V]) shrink(limit int64, keep key) error {
	for c.bytes > limit {
		victim, ok := c.oldest(keep)
		if !ok {
			break
		}
		if err := c.remove(victim); err != nil {
			return err
		}
	}
	return nil
}
