package cpukernel

import (
	"math/rand/v2"
	"testing"
)

// The device's tests reach only the path that this CPU takes, and never Read's result.
func TestEveryPathTakesEveryWord(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	all := make([]int32, 3*pieceLen)
	for i := range all {
		all[i] = int32(r.Uint32())
	}
	lengths := []int{pieceLen, pieceLen + 1, len(all) - 2}
	for n := range 100 {
		lengths = append(lengths, n)
	}
	for _, n := range lengths {
		words := all[n%3:][:n] // at several alignments
		var wantSum int64
		var wantRead int32
		for _, w := range words {
			wantSum += int64(w)
			wantRead ^= w
		}
		if got, portable := Sum(words, 2), sumPortable(words); got != wantSum || portable != wantSum {
			t.Errorf("%d words: Sum = %d and sumPortable = %d, want %d", n, got, portable, wantSum)
		}
		if got, portable := Read(words, 2), readPortable(words); got != wantRead || portable != wantRead {
			t.Errorf("%d words: Read = %d and readPortable = %d, want %d", n, got, portable, wantRead)
		}
	}
}
