//go:build !purego

package cpukernel

import "golang.org/x/sys/cpu"

// stepWords is how many words the assembly loops take at a time.
const stepWords = 32

//go:noescape
func sumAVX2(words []int32, lanes *[4]int64)

//go:noescape
func readAVX2(words []int32, lanes *[8]int32)

func sum(words []int32) int64 {
	whole := len(words) - len(words)%stepWords
	if !cpu.X86.HasAVX2 || whole == 0 {
		return sumPortable(words)
	}
	var lanes [4]int64
	sumAVX2(words[:whole], &lanes)
	return lanes[0] + lanes[1] + lanes[2] + lanes[3] + sumPortable(words[whole:])
}

func read(words []int32) int32 {
	whole := len(words) - len(words)%stepWords
	if !cpu.X86.HasAVX2 || whole == 0 {
		return readPortable(words)
	}
	var lanes [8]int32
	readAVX2(words[:whole], &lanes)
	return readPortable(lanes[:]) ^ readPortable(words[whole:])
}
