package store

import (
	"io"
	"path/filepath"
	"sync"
	"testing"

	"github.com/sparkrepro/repro/engine/internal/cache"
	"github.com/sparkrepro/repro/engine/internal/disk"
)

// slowText stores a string, and holds each write until finish is closed.
type slowText struct {
	started, finish chan struct{}
}

func (slowText) Size(_ int, records any) (int64, error) { return int64(len(records.(string))), nil }
func (slowText) Decode(_ int, data []byte) (any, error) { return string(data), nil }

func (c slowText) Encode(_ int, w io.Writer, records any) error {
	c.started <- struct{}{}
	<-c.finish
	_, err := io.WriteString(w, records.(string))
	return err
}

// midSpill is a store with room for one block, caught while a task writes the
// victim to disk.
type midSpill struct {
	*Store
	t       *testing.T
	scratch string
	victim  *Table
	finish  func() // lets the write end, and waits for its task
}

func startSpill(t *testing.T) *midSpill {
	m := &midSpill{t: t, scratch: t.TempDir()}
	dir, err := disk.NewDir(m.scratch, true)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { dir.Close() })
	method, _ := cache.FindMethod("memory-and-disk")
	m.Store = New(cache.New(cache.Config{Capacity: 3, Method: method}), dir, nil)
	codec := slowText{make(chan struct{}, 1), make(chan struct{})}
	m.victim = m.NewTable(0, 1, cache.MemoryAndDisk, codec)
	m.get(m.victim, "old")

	var evictor sync.WaitGroup
	evictor.Go(func() { m.get(m.NewTable(1, 1, cache.MemoryOnly, codec), "new") })
	<-codec.started
	m.finish = func() {
		close(codec.finish)
		evictor.Wait()
	}
	return m
}

// get returns a table's block, which is text if it has to be computed.
func (m *midSpill) get(table *Table, text string) any {
	task := &Task{Context: m.t.Context()}
	defer m.Release(task)
	records, err := m.Get(task, table, 0, func() (any, error) { return text, nil })
	if err != nil {
		m.t.Error(err)
	}
	return records
}

func TestBlockBeingWrittenIsServedFromMemory(t *testing.T) {
	m := startSpill(t)
	if got, read := m.get(m.victim, "recomputed"), m.Counts().DiskReadBytes; got != "old" || read != 0 {
		t.Errorf("during the write: got %q after reading %d bytes", got, read)
	}
	m.finish()
	if got, read := m.get(m.victim, "recomputed"), m.Counts().DiskReadBytes; got != "old" || read != 3 {
		t.Errorf("after the write: got %q after reading %d bytes", got, read)
	}
}

func TestDropDuringAWriteLeavesNoFile(t *testing.T) {
	m := startSpill(t)
	m.Drop(m.victim)
	m.finish()
	files, _ := filepath.Glob(filepath.Join(m.scratch, "*", "blocks*"))
	if len(files) != 0 {
		t.Errorf("%v are left", files)
	}
	if got := m.get(m.victim, "recomputed"); got != "recomputed" {
		t.Errorf("got %q from a dropped table", got)
	}
}
