// Package layout encodes and hashes records by their layout in memory.
//
// Reflection studies a type once. After that, records without pointers are
// handled as plain bytes, and strings and slices at the offsets that it found.
// The encoding is this machine's own and is meant for scratch files only.
package layout

import (
	"fmt"
	"reflect"
	"unsafe"
)

// A shape says where the values of one type point to other memory.
type shape struct {
	typ         reflect.Type
	size, align int
	refs        []ref
}

// A ref is a string or a slice inside a value.
type ref struct {
	offset   int
	elem     *shape
	isString bool // so its header has no capacity
}

type stringHeader struct {
	data unsafe.Pointer
	len  int
}

type sliceHeader struct {
	stringHeader
	cap int
}

// at returns the header of r in the value at p.
func (r ref) at(p unsafe.Pointer) *stringHeader { return (*stringHeader)(unsafe.Add(p, r.offset)) }

// shapes remembers the types seen, so that one that contains itself ends.
type shapes map[reflect.Type]*shape

func (seen shapes) of(t reflect.Type) (*shape, error) {
	if s := seen[t]; s != nil {
		return s, nil
	}
	s := &shape{typ: t, size: int(t.Size()), align: t.Align()}
	seen[t] = s
	return s, eachLeaf(t, 0, func(leaf reflect.Type, offset int) error {
		switch leaf.Kind() {
		case reflect.String:
			s.refs = append(s.refs, ref{offset, &shape{size: 1, align: 1}, true})
		case reflect.Slice:
			elem, err := seen.of(leaf.Elem())
			s.refs = append(s.refs, ref{offset, elem, false})
			return err
		default:
			return checkScalar(leaf)
		}
		return nil
	})
}

// eachLeaf visits the parts of t that are neither structs nor arrays.
func eachLeaf(t reflect.Type, offset int, visit func(leaf reflect.Type, offset int) error) error {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			// Equality ignores a blank field, and no code can set one.
			if field.Name == "_" {
				continue
			}
			if err := eachLeaf(field.Type, offset+int(field.Offset), visit); err != nil {
				return err
			}
		}
	case reflect.Array:
		for i := range t.Len() {
			if err := eachLeaf(t.Elem(), offset+i*int(t.Elem().Size()), visit); err != nil {
				return err
			}
		}
	default:
		return visit(t, offset)
	}
	return nil
}

func checkScalar(t reflect.Type) error {
	if t.Kind() < reflect.Bool || t.Kind() > reflect.Complex128 {
		return fmt.Errorf("%v is not made of numbers, booleans, strings, slices, arrays and structs", t)
	}
	return nil
}
