package cpukernel

// Sum adds up words.
func Sum(words []int32, threads int) int64 {
	var total int64
	for _, part := range mapPieces(cut(words, threads), threads, sum) {
		total += part
	}
	return total
}

// Read loads every word, divided among threads as in [Sum], and does as little else as it can.
// It returns the words' exclusive or, which depends on every load.
func Read(words []int32, threads int) int32 {
	return readPortable(mapPieces(cut(words, threads), threads, read))
}

func sumPortable(words []int32) int64 {
	var a, b, c, d int64
	for ; len(words) >= 4; words = words[4:] {
		a += int64(words[0])
		b += int64(words[1])
		c += int64(words[2])
		d += int64(words[3])
	}
	for _, w := range words {
		a += int64(w)
	}
	return a + b + c + d
}

func readPortable(words []int32) int32 {
	wide := Recast[uint64](words)
	var a, b uint64
	for ; len(wide) >= 4; wide = wide[4:] {
		a ^= wide[0] ^ wide[1]
		b ^= wide[2] ^ wide[3]
	}
	folded := int32(a^b) ^ int32((a^b)>>32)
	for _, w := range words[len(words)&^7:] {
		folded ^= w
	}
	return folded
}
