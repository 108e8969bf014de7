package nweight

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestHeaviestKeepsWhatASortWould(t *testing.T) {
	heavierFirst := func(a, b entry) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(b.target, a.target)) }
	rapid.Check(t, func(t *rapid.T) {
		entries := rapid.SliceOf(rapid.Custom(func(t *rapid.T) entry {
			return entry{rapid.Uint32().Draw(t, "target"), float64(rapid.IntRange(0, 5).Draw(t, "weight")) / 4}
		})).Draw(t, "entries")
		limit := rapid.IntRange(1, 12).Draw(t, "limit")
		want := slices.SortedFunc(slices.Values(entries), heavierFirst)[:min(limit, len(entries))]
		if got := slices.SortedFunc(slices.Values(heaviest(entries, limit)), heavierFirst); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
