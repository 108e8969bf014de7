package layout

import (
	"reflect"
	"unsafe"
)

// A decoder trusts its data, which has passed a checksum.
type decoder struct {
	data []byte
	read int
}

// nothing is where empty slices point.
var nothing [0]uint64

func (d *decoder) take(n int) unsafe.Pointer {
	if n == 0 {
		return unsafe.Pointer(&nothing)
	}
	taken := d.data[d.read : d.read+n]
	d.read += n
	return unsafe.Pointer(&taken[0])
}

func (d *decoder) takeValues(s *shape, n int) unsafe.Pointer {
	if n > 0 {
		d.read = alignUp(d.read, s.align)
	}
	return d.take(n * s.size)
}

// fill decodes n values into the new memory at p. Copying the image needs no
// write barrier, since it puts nil over nil wherever a pointer lies.
func (d *decoder) fill(s *shape, p unsafe.Pointer, n int) {
	copy(bytesAt(p, n*s.size), bytesAt(d.takeValues(s, n), n*s.size))
	for i := range n {
		for _, r := range s.refs {
			h := r.at(unsafe.Add(p, i*s.size))
			if !r.isString {
				slice := (*sliceHeader)(unsafe.Pointer(h))
				if slice.cap == 0 {
					continue
				}
				slice.cap = h.len
			}
			h.data = d.values(r.elem, h.len)
		}
	}
}

// values decodes n values in place if it can. Those that hold pointers need
// memory of their own type, or the collector would not see the pointers.
func (d *decoder) values(s *shape, n int) unsafe.Pointer {
	if len(s.refs) == 0 || n == 0 {
		return d.takeValues(s, n)
	}
	p := reflect.MakeSlice(reflect.SliceOf(s.typ), n, n).UnsafePointer()
	d.fill(s, p, n)
	return p
}
