// Package shuffle carries bytes from map tasks to reduce tasks through a file.
//
// M map tasks and R reduce tasks exchange M×R segments, and a direct read of
// each would cost more than small segments are worth. So the output of small
// map tasks is gathered into runs, and a reduce task reads once from each run.
package shuffle

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/sparkrepro/repro/engine/internal/disk"
)

// runSize bounds the map output that waits in memory.
const runSize = 32 << 20

// Exchange is the data of one shuffle. Add and Read are safe for concurrent use.
type Exchange struct {
	file     *disk.File
	reducers int
	runSize  int64

	mu           sync.Mutex
	waiting      []output
	waitingBytes int64
	runs         []run
}

// An output is what one map task made.
type output struct {
	mapper int
	starts []int64 // of each reducer's segment, and then the end
	data   []byte  // nil once it is on disk
}

func (o output) size(reducer int) int64 { return o.starts[reducer+1] - o.starts[reducer] }

// A run holds one extent for each reducer: its segments of some outputs.
type run struct {
	outputs []output
	extents []disk.Extent
}

// New returns an empty exchange that writes to file.
func New(file *disk.File, reducers int) *Exchange {
	return &Exchange{file: file, reducers: reducers, runSize: runSize}
}

// Add takes one map task's output. fill writes the segment for one reducer,
// of sizes[reducer] bytes, and is not called for an empty one.
func (x *Exchange) Add(mapper int, sizes []int64, fill func(reducer int, w io.Writer) error) error {
	out := output{mapper: mapper, starts: make([]int64, x.reducers+1)}
	for r, size := range sizes {
		out.starts[r+1] = out.starts[r] + size
	}
	total := out.starts[x.reducers]
	if total >= x.runSize/4 {
		// Large enough to be a run, which saves a copy.
		return x.writeRun([]output{out}, func(_ output, r int, w io.Writer) error { return fill(r, w) })
	}
	buffer := bytes.NewBuffer(make([]byte, 0, total))
	for r, size := range sizes {
		if size == 0 {
			continue
		}
		if err := fill(r, buffer); err != nil {
			return err
		}
		if int64(buffer.Len()) != out.starts[r+1] {
			return fmt.Errorf("%d bytes were written where the size given was %d", int64(buffer.Len())-out.starts[r], size)
		}
	}
	out.data = buffer.Bytes()

	x.mu.Lock()
	x.waiting = append(x.waiting, out)
	x.waitingBytes += total
	full := x.waitingBytes >= x.runSize
	x.mu.Unlock()
	if full {
		return x.Flush()
	}
	return nil
}

// Flush writes the output that waits in memory. It must follow the last Add.
func (x *Exchange) Flush() error {
	x.mu.Lock()
	outputs := x.waiting
	x.waiting, x.waitingBytes = nil, 0
	x.mu.Unlock()
	if len(outputs) == 0 {
		return nil
	}
	slices.SortFunc(outputs, func(a, b output) int { return cmp.Compare(a.mapper, b.mapper) })
	return x.writeRun(outputs, func(o output, r int, w io.Writer) error {
		_, err := w.Write(o.data[o.starts[r]:o.starts[r+1]])
		return err
	})
}

func (x *Exchange) writeRun(outputs []output, fill func(o output, reducer int, w io.Writer) error) error {
	sizes := make([]int64, x.reducers)
	for _, o := range outputs {
		for r := range sizes {
			sizes[r] += o.size(r)
		}
	}
	extents, err := x.file.Append(sizes, func(r int, w io.Writer) error {
		for _, o := range outputs {
			if o.size(r) == 0 {
				continue
			}
			if err := fill(o, r, w); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i := range outputs {
		outputs[i].data = nil
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.runs = append(x.runs, run{outputs, extents})
	return nil
}

// Read returns one reducer's segments, joined in the order of their map tasks
// whatever order those ran in, and the size of each that is not empty.
func (x *Exchange) Read(reducer int) (data []byte, sizes []int64, err error) {
	type segment struct {
		mapper int
		data   []byte
	}
	var segments []segment
	for _, run := range x.runs {
		if data, err = x.file.Read(run.extents[reducer]); err != nil {
			return nil, nil, err
		}
		rest := data
		for _, o := range run.outputs {
			if size := o.size(reducer); size > 0 {
				segments, rest = append(segments, segment{o.mapper, rest[:size]}), rest[size:]
			}
		}
	}
	slices.SortFunc(segments, func(a, b segment) int { return cmp.Compare(a.mapper, b.mapper) })
	sizes = make([]int64, len(segments))
	var total int64
	for i, s := range segments {
		sizes[i] = int64(len(s.data))
		total += sizes[i]
	}
	if len(x.runs) > 1 {
		data = disk.Buffer(total)[:0]
		for _, s := range segments {
			data = append(data, s.data...)
		}
	}
	return data, sizes, nil
}

// Remove deletes the exchange's file.
func (x *Exchange) Remove() { x.file.Remove() }
