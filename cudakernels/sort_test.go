package cudakernels

import (
	"math"
	"testing"
)

// No test can hold a sort this large, so check that the kernels' 32-bit indices would not wrap.
func TestLargestSortsFitTheKernelsIndices(t *testing.T) {
	for _, pairs := range []int{maxPairs/2 + 1, maxPairs - 1, maxPairs} {
		for _, l := range bitonicLaunches(0, 0, pairs) {
			if positions := 2 * l.blocks * blockThreads; l.kernel == "bitonic_step" && (positions < pairs || positions > maxPairs) {
				t.Fatalf("a bitonic step over %d pairs reaches %d positions", pairs, positions)
			}
		}
		for _, multiprocessors := range []int{1, 80, 132} {
			g := (&Device{multiprocessors: multiprocessors}).radixGrid(pairs)
			if end := g.blocks * g.span; end < pairs || end-g.span >= pairs || end+tilePairs > math.MaxUint32 {
				t.Errorf("radix grid %+v ends at %d", g, end)
			}
		}
	}
}
