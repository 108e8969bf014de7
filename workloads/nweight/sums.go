package nweight

import (
	"math/bits"
	"slices"
)

// targetSums adds up the weights of one source's paths by target.
type targetSums struct {
	paths []entry
	// slots is a hash table of indexes in paths, plus one. It is sized for each
	// source and stays in the nearest cache, as an array by target would not.
	slots []uint32
}

func (s *targetSums) add(targets []uint32, weights []float64, scale float64) {
	had := len(s.paths)
	s.paths = slices.Grow(s.paths, len(targets))[:had+len(targets)]
	added, weights := s.paths[had:][:len(targets)], weights[:len(targets)]
	for i, target := range targets {
		added[i] = entry{target, weights[i] * scale}
	}
}

// take returns the sums in the order of their first paths, and starts again.
// They are valid until the next add.
func (s *targetSums) take(except uint32) []entry {
	const slotsEach, golden = 8, 0x9e3779b97f4a7c15
	width := bits.Len(uint(slotsEach * len(s.paths)))
	mask, shift := uint64(1)<<width-1, 64-width
	slots := slices.Grow(s.slots[:0], 1<<width)[:1<<width]
	clear(slots)
	sums := s.paths[:0]
	for _, path := range s.paths {
		if path.target == except {
			continue
		}
		i := uint64(path.target) * golden >> (shift & 63)
		for slots[i] != 0 && sums[slots[i]-1].target != path.target {
			i = (i + 1) & mask
		}
		if at := slots[i]; at != 0 {
			sums[at-1].weight += path.weight
		} else {
			sums = append(sums, path)
			slots[i] = uint32(len(sums))
		}
	}
	s.paths, s.slots = s.paths[:0], slots
	return sums
}
