package cache

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestLadderAgreesWithPlainSlices(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var l ladder
		rungs, model := make([]*rung, rapid.IntRange(1, 9).Draw(t, "rungs")), map[*rung][]*Block{}
		for i := range rungs {
			rungs[i] = &rung{}
		}
		l.arrange(rungs)
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				r, b := rapid.SampledFrom(rungs).Draw(t, "rung"), &Block{Size: rapid.Int64Range(1, 5).Draw(t, "size")}
				l.put(b, r)
				model[r] = append(model[r], b)
			},
			"remove": func(t *rapid.T) {
				if r := rapid.SampledFrom(rungs).Draw(t, "rung"); len(model[r]) > 0 {
					i := rapid.IntRange(0, len(model[r])-1).Draw(t, "block")
					l.remove(model[r][i])
					model[r] = slices.Delete(model[r], i, i+1)
				}
			},
			"arrange": func(t *rapid.T) {
				rungs = rapid.Permutation(rungs).Draw(t, "order")
				l.arrange(rungs)
			},
			"take": func(t *rapid.T) {
				height, bytes := rapid.IntRange(0, len(rungs)).Draw(t, "height"), rapid.Int64Range(-1, 9).Draw(t, "bytes")
				var order []*Block
				for _, r := range slices.Backward(rungs[:height]) {
					order = append(order, model[r]...)
				}
				slices.Reverse(order)
				got, ok := l.takeBelow(height, bytes)
				wantFirst(t, got, ok, order, bytes)
				for r := range model {
					model[r] = without(model[r], got)
				}
			},
		})
	})
}

// wantFirst checks that got is the fewest first blocks of order that hold bytes, or a refusal if all hold less.
func wantFirst(t *rapid.T, got []*Block, ok bool, order []*Block, bytes int64) {
	var want []*Block
	for ; bytes > 0 && len(order) > 0; order = order[1:] {
		want, bytes = append(want, order[0]), bytes-order[0].Size
	}
	if bytes > 0 {
		want = nil
	}
	if ok != (bytes <= 0) || !slices.Equal(got, want) {
		t.Fatalf("took %d blocks (%v), want %d others (%v)", len(got), ok, len(want), bytes <= 0)
	}
}

func without(blocks, gone []*Block) []*Block {
	return slices.DeleteFunc(blocks, func(b *Block) bool { return slices.Contains(gone, b) })
}
