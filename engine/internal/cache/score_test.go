package cache

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// scan runs a job that gets each block of some datasets, of one byte each.
func scan(c *Cache, partitions int, datasets string) {
	var gets []ID
	for p := range partitions {
		for _, d := range datasets {
			gets = append(gets, ID{int(d), p})
		}
	}
	c.StartJob(Plan{gets})
	for _, id := range gets {
		c.Release(getBlock(c, id, 1))
	}
}

// With room for one dataset of ten blocks, each case gives the least that any policy could read in its last jobs.
func TestScoreLearns(t *testing.T) {
	for name, c := range map[string]struct {
		first, last string // jobs
		want        int64
	}{
		"a zip keeps one half":        {"ab", "ab ab ab", 30},
		"a rotation keeps one of all": {"a b c a b c", "a b c a b c", 40},
		"long turns take over":        {"a a a b b b a a a", "b b b a a a", 20},
		"a new phase takes over":      {strings.Repeat("a ", 40), "b b b b b b", 0},
		"a rare scan passes by":       {strings.Repeat("a a a b ", 4), "a a a b a a a", 10},
		"a chain keeps its end":       {"a ab b bc c", "cd d de e", 0},
	} {
		cache := newCache(t, "score", 10)
		var before int64
		for _, jobs := range []string{c.first, c.last} {
			before = cache.Counts().DiskReadBytes
			for job := range strings.FieldsSeq(jobs) {
				scan(cache, 10, job)
			}
		}
		if got := cache.Counts().DiskReadBytes - before; got != c.want {
			t.Errorf("%s: read %d blocks, want %d", name, got, c.want)
		}
	}
}

// TestCohortsKeepEachBlocksHistory follows every block alone, for longer than score remembers.
func TestCohortsKeepEachBlocksHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newCache(t, "score", 6)
		p, histories := c.policy.(*score), map[*Block]history{}
		for range 3 * remembered {
			partitions, datasets := rapid.IntRange(1, 4).Draw(t, "partitions"), rapid.StringMatching(`[a-b]?|a?[c-k]`).Draw(t, "datasets")
			scan(c, partitions, datasets)
			for b := range histories {
				histories[b] = histories[b].aged()
			}
			for _, d := range datasets {
				for partition := range partitions {
					histories[c.Block(ID{int(d), partition})] |= 1
				}
			}
			blocks := 0
			for _, cohort := range p.cohorts {
				blocks += cohort.blocks
			}
			if blocks != len(histories) {
				t.Fatalf("cohorts hold %d blocks, want %d", blocks, len(histories))
			}
			gone := int(rapid.Int32Range('c', 'z').Draw(t, "unpersisted"))
			c.Unpersist(gone)
			for b, want := range histories {
				if b.Dataset == gone {
					delete(histories, b)
				} else if got := p.cohortOf(b).history; got != want || (b.InMemory && b.rung != &p.unplannedRung(b).rung) {
					t.Fatalf("%v has history %b, want %b, or is on another cohort's rung", b.ID, got, want)
				}
			}
		}
	})
}
