package engine

import (
	"math/bits"
	"slices"
)

// keyIndex numbers keys in the order of their first appearance. It stands in
// for a map[K]int32, whose insert after a failed lookup hashes the key twice.
type keyIndex[K comparable] struct {
	hash  func(K) uint64
	most  int // keys that it could be given
	keys  []K
	slots []keySlot // open addressing; a power of two, at most half full
}

type keySlot struct {
	hash   uint32
	number int32 // plus one, so that zero is an empty slot
}

func newKeyIndex[K comparable](hash func(K) uint64, most int) *keyIndex[K] {
	return &keyIndex[K]{hash: hash, most: most, slots: make([]keySlot, 256)}
}

// reset forgets the keys and keeps the room.
func (x *keyIndex[K]) reset() {
	clear(x.slots)
	clear(x.keys)
	x.keys = x.keys[:0]
}

// probe returns key's slot, or the empty one where it belongs.
func (x *keyIndex[K]) probe(key K, hash uint32) *keySlot {
	mask := uint32(len(x.slots) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		if s := &x.slots[i]; s.number == 0 || s.hash == hash && x.keys[s.number-1] == key {
			return s
		}
	}
}

func (x *keyIndex[K]) find(key K) (number int32, ok bool) {
	s := x.probe(key, uint32(x.hash(key)))
	return s.number - 1, s.number != 0
}

// add returns key's number, which is the next one if key is new.
func (x *keyIndex[K]) add(key K) int32 {
	hash := uint32(x.hash(key))
	s := x.probe(key, hash)
	if s.number != 0 {
		return s.number - 1
	}
	x.keys = append(x.keys, key)
	*s = keySlot{hash, int32(len(x.keys))}
	if 2*len(x.keys) > len(x.slots) {
		x.grow()
	}
	return int32(len(x.keys) - 1)
}

func (x *keyIndex[K]) grow() {
	old := x.slots
	// Few large steps: append's small ones would copy each key five times.
	x.slots = make([]keySlot, min(8*len(old), 2<<bits.Len(uint(x.most))))
	x.keys = slices.Grow(x.keys, min(len(x.slots)/2+1, x.most)-len(x.keys))
	mask := uint32(len(x.slots) - 1)
	for _, s := range old {
		if s.number == 0 {
			continue
		}
		i := s.hash & mask
		for x.slots[i].number != 0 {
			i = (i + 1) & mask
		}
		x.slots[i] = s
	}
}
