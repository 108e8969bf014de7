package workloads

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
)

// Answer is a job's output in a layout that its workload chooses. Within one build it is the same, bit for
// bit, under every method, memory size and task count. Across builds and CPUs, Floats agree within 1e-9.
type Answer struct {
	Ints   []int64
	Floats []float64
}

// Digest identifies the answer bit for bit.
func (a Answer) Digest() string {
	const flushAt = 1 << 16
	hash := sha256.New()
	pending := make([]byte, 0, flushAt)
	add := func(word uint64) {
		if pending = binary.LittleEndian.AppendUint64(pending, word); len(pending) == flushAt {
			hash.Write(pending)
			pending = pending[:0]
		}
	}
	add(uint64(len(a.Ints)))
	for _, value := range a.Ints {
		add(uint64(value))
	}
	for _, value := range a.Floats {
		add(math.Float64bits(value))
	}
	hash.Write(pending)
	return hex.EncodeToString(hash.Sum(nil)[:12])
}
