package cache

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestVictimQueueAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var q victimQueue
		var model []*Block
		var added uint64
		dataset := rapid.IntRange(0, 3)
		add := func(t *rapid.T) {
			added++
			b := &Block{
				ID: ID{Dataset: dataset.Draw(t, "dataset")}, Size: rapid.Int64Range(0, 5).Draw(t, "size"),
				rank: rapid.Int64Range(0, 2).Draw(t, "rank"), lastUse: rapid.Uint64Range(0, 3).Draw(t, "lateness")<<32 + added,
			}
			q.add(b)
			model = append(model, b)
		}
		t.Repeat(map[string]func(*rapid.T){
			"add":     add,
			"add two": func(t *rapid.T) { add(t); add(t) },
			"remove": func(t *rapid.T) {
				if len(model) > 0 {
					i := rapid.IntRange(0, len(model)-1).Draw(t, "block")
					q.remove(model[i])
					model = slices.Delete(model, i, i+1)
				}
			},
			"take": func(t *rapid.T) {
				spared, bytes := dataset.Draw(t, "spared"), rapid.Int64Range(-1, 9).Draw(t, "bytes")
				order := slices.DeleteFunc(slices.Clone(model), func(b *Block) bool { return b.Dataset == spared })
				slices.SortFunc(order, func(a, b *Block) int {
					return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.lastUse, b.lastUse))
				})
				got, ok := q.take(bytes, spared)
				wantFirst(t, got, ok, order, bytes)
				model = without(model, got)
			},
		})
	})
}
