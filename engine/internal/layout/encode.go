package layout

import (
	"bufio"
	"encoding/binary"
	"io"
	"sync"
	"unsafe"
)

// An encoder gathers small strings and slices into few writes. Its writer
// keeps the first error until the flush.
type encoder struct {
	out     *bufio.Writer
	written int
	image   []byte
}

var (
	encoders = sync.Pool{New: func() any { return &encoder{out: bufio.NewWriterSize(nil, 16<<10)} }}
	padding  [wordSize]byte
)

func encode(w io.Writer, s *shape, p unsafe.Pointer, n int) error {
	e := encoders.Get().(*encoder)
	defer encoders.Put(e)
	defer e.out.Reset(nil)
	e.out.Reset(w)
	e.written = 0
	e.write(binary.NativeEndian.AppendUint64(e.out.AvailableBuffer(), uint64(n)))
	e.values(s, p, n)
	e.align(wordSize)
	return e.out.Flush()
}

func (e *encoder) write(p []byte) {
	_, _ = e.out.Write(p)
	e.written += len(p)
}

func (e *encoder) align(to int) {
	if n := alignUp(e.written, to) - e.written; n > 0 {
		e.write(padding[:n])
	}
}

func (e *encoder) values(s *shape, p unsafe.Pointer, n int) {
	if n == 0 {
		return
	}
	e.align(s.align)
	if len(s.refs) == 0 {
		e.write(bytesAt(p, n*s.size))
		return
	}
	for i := range n {
		e.writeImage(s, unsafe.Add(p, i*s.size))
	}
	for i := range n {
		for _, r := range s.refs {
			h := r.at(unsafe.Add(p, i*s.size))
			e.values(r.elem, h.data, h.len)
		}
	}
}

// writeImage writes the value at p with no address in it. The place of a
// slice's capacity tells a nil slice (zero) from an empty one.
func (e *encoder) writeImage(s *shape, p unsafe.Pointer) {
	const word = int(unsafe.Sizeof(p))
	e.image = append(e.image[:0], bytesAt(p, s.size)...)
	for _, r := range s.refs {
		clear(e.image[r.offset:][:word])
		if !r.isString && r.at(p).data != nil {
			e.image[r.offset+2*word] |= 1
		}
	}
	e.write(e.image)
}
