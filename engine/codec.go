package engine

import (
	"fmt"
	"io"
	"reflect"

	"github.com/sparkrepro/repro/engine/internal/layout"
)

// Codec turns a partition into bytes and back, for the cache and the shuffle.
// Records made of numbers, booleans, strings, slices, arrays and structs need
// none. Those that hold a pointer, a map or an interface do.
type Codec[T any] interface {
	// Size returns exactly the number of bytes that Encode writes. It is also
	// what the block is charged in the memory tier.
	Size(records []T) int64
	Encode(w io.Writer, records []T) error
	// Decode may keep data, and return records that point into it.
	Decode(data []byte) ([]T, error)
}

// WithCodec sets d's codec and returns d. Call it before d is used. Operators
// that pass records through, such as Filter and ReduceByKey, inherit it.
func (d *Dataset[T]) WithCodec(codec Codec[T]) *Dataset[T] {
	d.codec = codec
	return d
}

// codecOr returns the given codec or, if that is nil, T's own layout.
func codecOr[T any](given Codec[T]) (Codec[T], error) {
	if given != nil {
		return given, nil
	}
	codec, err := layout.For[T]()
	if err != nil {
		return nil, fmt.Errorf("records of type %v need a codec (see WithCodec): %w", reflect.TypeFor[T](), err)
	}
	return codec, nil
}

// blockCodec hides the record type from the store. A block may be spilled by
// a task of any dataset, so a failure names the block's own.
type blockCodec[T any] struct {
	node  *node
	codec Codec[T]
}

func (b blockCodec[T]) Size(partition int, records any) (size int64, err error) {
	defer b.node.guard(partition, &err)
	if size = b.codec.Size(records.([]T)); size < 0 {
		return 0, fmt.Errorf("its codec gave a size of %d", size)
	}
	return size, nil
}

func (b blockCodec[T]) Encode(partition int, w io.Writer, records any) (err error) {
	defer b.node.guard(partition, &err)
	return b.codec.Encode(w, records.([]T))
}

func (b blockCodec[T]) Decode(partition int, data []byte) (records any, err error) {
	defer b.node.guard(partition, &err)
	return b.codec.Decode(data)
}
