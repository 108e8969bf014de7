package engine

import (
	"time"

	"github.com/sparkrepro/repro/engine/internal/cache"
	"github.com/sparkrepro/repro/engine/internal/store"
)

// EventKind says what an [Event] reports.
type EventKind string

// The kinds of event. A drop is sent when [Stats] counts it.
const (
	WriteDrop     EventKind = "write-drop"
	ReadDrop      EventKind = "read-drop"
	WriteBypassOn EventKind = "write-bypass-on"
	ReadBypassOn  EventKind = "read-bypass-on"
	BlockLost     EventKind = "block-lost" // it is computed again when it is needed
)

// Event is something that happened in the cache.
type Event struct {
	Kind EventKind
	Time time.Time

	// The block that was dropped or lost. All are zero for a switch, and
	// Bytes is zero for lost shuffle output.
	Dataset, Partition int
	Bytes              int64

	Err error // why the block was lost
}

var eventKinds = map[cache.EventKind]EventKind{
	cache.WriteDrop:     WriteDrop,
	cache.ReadDrop:      ReadDrop,
	cache.WriteBypassOn: WriteBypassOn,
	cache.ReadBypassOn:  ReadBypassOn,
}

// publish adapts the user's callback to the store's events.
func publish(onEvent func(Event)) func(store.Event) {
	if onEvent == nil {
		return nil
	}
	return func(e store.Event) {
		kind := eventKinds[e.Kind]
		if e.Err != nil {
			kind = BlockLost
		}
		onEvent(Event{Kind: kind, Time: e.Time, Dataset: e.ID.Dataset, Partition: e.ID.Partition, Bytes: e.Bytes, Err: e.Err})
	}
}
