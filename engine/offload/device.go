package offload

import (
	"errors"
	"time"
)

// ErrOutOfMemory is wrapped by every error that more free memory on the device would cure.
var ErrOutOfMemory = errors.New("out of device memory")

// A Device holds arrays and runs kernels on them. An array is a run of 32-bit words: one for
// each integer, or two for each pair, key first. No array changes once it is made.
//
// An [Offloader] makes one call at a time, and frees every buffer that it gets.
type Device interface {
	// Name describes the device in messages.
	Name() string

	// Memory is the number of bytes that the device's buffers may take in all.
	Memory() int64

	// Upload puts an array on the device. A device that shares the host's memory may keep words.
	Upload(words []int32) (Buffer, error)

	// Download returns a buffer's array, which outlives the buffer.
	Download(b Buffer) ([]int32, error)

	// Sum adds up the integers in b. The time is the kernel's alone.
	Sum(b Buffer) (int64, time.Duration, error)

	// Sort puts the pairs in b into a new buffer, in order of key. The time is the kernels' alone.
	Sort(b Buffer) (Buffer, time.Duration, error)

	// SortMemory is the number of bytes that sorting an array of this size takes, with the
	// array itself and the result.
	SortMemory(bytes int64) int64

	// Bandwidth measures the bytes a second at which the device moves b through its memory
	// when it computes nothing. That is the ceiling for any kernel on b.
	Bandwidth(b Buffer) (float64, error)
}

// A Buffer is an array on a [Device]. Only the device that made it can use it.
type Buffer interface {
	// Free gives the buffer's memory back.
	Free() error
}

// wordBytes is the size of an array's element.
const wordBytes = 4

func bytesIn(words []int32) int64 { return int64(len(words)) * wordBytes }
