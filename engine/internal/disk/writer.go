package disk

import (
	"errors"
	"hash/crc32"
	"os"
)

// bufferSize is large enough that a disk, not the system call, sets the pace.
const bufferSize = 2 << 20

var (
	errWrongSize = errors.New("the bytes written differ in number from the size given")
	zeros        [pageSize]byte
)

// writer turns writes of any size and address into aligned ones.
type writer struct {
	file     *os.File
	page     int64
	offset   int64  // in the file, of the buffer's start
	buffer   []byte // not yet written
	room     int64  // left in the current extent
	checksum uint32 // of the current extent
}

func (w *writer) position() int64 { return w.offset + int64(len(w.buffer)) }

func (w *writer) Write(p []byte) (int, error) {
	if int64(len(p)) > w.room {
		return 0, errWrongSize
	}
	w.room -= int64(len(p))
	if err := w.put(p); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (w *writer) put(p []byte) error {
	w.checksum = crc32.Update(w.checksum, crc32.IEEETable, p)
	if len(w.buffer) == 0 && len(p) >= bufferSize && misalignment(p, w.page) == 0 {
		// A large flat block goes to disk from where it lies.
		whole := int64(len(p)) / w.page * w.page
		if err := w.writeOut(p[:whole]); err != nil {
			return err
		}
		p = p[whole:]
	}
	for len(p) > 0 {
		n := min(len(p), cap(w.buffer)-len(w.buffer))
		w.buffer, p = append(w.buffer, p[:n]...), p[n:]
		if len(w.buffer) == cap(w.buffer) {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// pad writes zeros up to the next multiple of unit.
func (w *writer) pad(unit int64) error {
	for end := roundUp(w.position(), unit); w.position() < end; {
		if err := w.put(zeros[:min(end-w.position(), pageSize)]); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) flush() error {
	err := w.writeOut(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}

func (w *writer) writeOut(p []byte) error {
	_, err := w.file.WriteAt(p, w.offset)
	w.offset += int64(len(p))
	return err
}

// page is the unit of writes. With a smaller one, the file system would have to patch a page on disk.
func (d *Dir) page() int64 { return max(d.align, pageSize) }

// takeBuffer uses a plain free list: a sync.Pool is emptied by the frequent
// collections of a process that is near its memory limit.
func (d *Dir) takeBuffer(page int64) []byte {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.buffers) == 0 {
		return alignedBuffer(roundUp(bufferSize, page), page)[:0]
	}
	last := len(d.buffers) - 1
	b := d.buffers[last]
	d.buffers = d.buffers[:last]
	return b
}

func (d *Dir) returnBuffer(b []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.buffers = append(d.buffers, b[:0])
}
