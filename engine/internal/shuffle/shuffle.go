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
	mappers  int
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
func New(file *disk.File, mappers, reducers int) *Exchange {
	return &Exchange{file: file, mappers: mappers, reducers: reducers, runSize: runSize}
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
	buffer := bytes.NewBuffer(disk.Buffer(total)[:0])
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

// Size returns the number of bytes sent to one reducer.
func (x *Exchange) Size(reducer int) (total int64) {
	for _, run := range x.runs {
		total += run.extents[reducer].Size()
	}
	return total
}

// Read returns one reducer's segments in the order of their map tasks,
// whatever order those ran in. It leaves out empty ones.
func (x *Exchange) Read(reducer int) ([][]byte, error) {
	segments := make([][]byte, x.mappers)
	for _, run := range x.runs {
		data, err := x.file.Read(run.extents[reducer])
		if err != nil {
			return nil, err
		}
		for _, o := range run.outputs {
			size := o.size(reducer)
			segments[o.mapper], data = data[:size:size], data[size:]
		}
	}
	return slices.DeleteFunc(segments, func(s []byte) bool { return len(s) == 0 }), nil
}

// ReadJoined returns what Read does, as one array that is aligned for every Go type.
func (x *Exchange) ReadJoined(reducer int) ([]byte, error) {
	if len(x.runs) == 1 {
		return x.file.Read(x.runs[0].extents[reducer])
	}
	starts := make([]int64, x.mappers+1)
	for _, run := range x.runs {
		for _, o := range run.outputs {
			starts[o.mapper+1] = o.size(reducer)
		}
	}
	for m := range x.mappers {
		starts[m+1] += starts[m]
	}
	joined := disk.Buffer(starts[x.mappers])
	for _, run := range x.runs {
		err := x.file.Lend(run.extents[reducer], func(data []byte) {
			for _, o := range run.outputs {
				data = data[copy(joined[starts[o.mapper]:starts[o.mapper+1]], data):]
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return joined, nil
}

// Remove deletes the exchange's file.
func (x *Exchange) Remove() { x.file.Remove() }
