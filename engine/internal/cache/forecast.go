package cache

import "math/bits"

// The forecast is in fixed point, so that every CPU makes the same decisions.
const (
	one = 1 << 16

	remembered = 16 // jobs in a history
	lookAhead  = 4  // jobs that a habit is followed for

	priorWeight = 4  // observations that a shorter pattern's rate is worth
	tallyLimit  = 64 // observations at which a tally halves, so that old ones fade
)

// later is what a use is worth when it comes one job later.
func later(worth int64) int64 { return worth * 7 / 8 }

// A history says which jobs planned to get a block: bit 0 stands for the
// current job, and the highest bit that is set for the block's first.
type history uint32

// longAgo stands for every job before those remembered.
const longAgo history = 1 << remembered

// aged returns the history one job later, if that job leaves the block alone.
func (h history) aged() history {
	if h <<= 1; h >= longAgo {
		return h%longAgo | longAgo
	}
	return h
}

// idleJobs counts the jobs since the block's last.
func (h history) idleJobs() int { return bits.TrailingZeros32(uint32(h)) }

// Habits look at the last 1, 3 and 5 jobs.
const (
	longestPattern = 5
	patterns       = 3 << longestPattern
)

// pattern numbers the last few jobs of the history. A block that was created
// within them has patterns of its own, and no longer ones.
func (h history) pattern(jobs int) (number int, whole bool) {
	if h>>jobs == 0 {
		return 2<<longestPattern + int(h), true
	}
	return 1<<jobs + int(h)%(1<<jobs), false
}

// habits learn, for each pattern, how often the next job used its blocks.
type habits struct {
	tallies [patterns]struct{ jobs, used int64 }
	pending [patterns]struct{ blocks, used int64 } // in the job being observed
	chances [patterns]int64                        // cached, plus 1; zero for unknown
}

// observe notes how many of some blocks with one history the new job uses.
func (t *habits) observe(h history, blocks, used int) {
	for jobs, whole := 1, false; jobs <= longestPattern && !whole; jobs += 2 {
		var i int
		i, whole = h.pattern(jobs)
		t.pending[i].blocks += int64(blocks)
		t.pending[i].used += int64(used)
	}
}

// learn makes one observation a pattern of those noted: a job that scans a
// thousand blocks is still one piece of evidence.
func (t *habits) learn() {
	for i := range t.pending {
		seen, tally := &t.pending[i], &t.tallies[i]
		if seen.blocks == 0 {
			continue
		}
		tally.jobs++
		tally.used += one * seen.used / seen.blocks
		if tally.jobs == tallyLimit {
			tally.jobs, tally.used = tally.jobs/2, tally.used/2
		}
		seen.blocks, seen.used = 0, 0
	}
	clear(t.chances[:])
}

// chance is that of the next job using a block. It starts as the share of
// recent jobs that did, each counting half as much as the one after it, and
// each longer pattern's tally corrects it.
func (t *habits) chance(h history) int64 {
	longest, _ := h.pattern(longestPattern)
	if cached := t.chances[longest]; cached > 0 {
		return cached - 1
	}
	life := min(bits.Len32(uint32(h)), longestPattern)
	chance := one * int64(bits.Reverse32(uint32(h))>>(32-life)) / (1<<life - 1)
	for jobs, whole := 1, false; jobs <= longestPattern && !whole; jobs += 2 {
		var i int
		i, whole = h.pattern(jobs)
		chance = (t.tallies[i].used + priorWeight*chance) / (t.tallies[i].jobs + priorWeight)
	}
	t.chances[longest] = chance + 1
	return chance
}

// worth is the expected worth of a block's next use, from 0 to one.
func (t *habits) worth(h history) int64 {
	var worth int64
	stillWaiting := int64(one)
	for range lookAhead {
		now := stillWaiting * t.chance(h) / one
		worth += now
		stillWaiting = later(stillWaiting - now)
		h = h.aged()
	}
	return worth
}

// loops weigh the guesses that the program repeats itself every 1, 2, ... jobs.
// Each array is indexed by that period.
type loops struct {
	blocks   [remembered]int64 // of the job that many jobs ago
	likeness [remembered]int64 // of recent jobs to those a period before them; up to 4*one
	weights  [remembered]int64
	total    int64
}

// learn takes in a new job. shared counts the blocks that it has in common with
// the job that many jobs ago, so shared[0] is all of its blocks.
func (l *loops) learn(shared *[remembered]int64) {
	copy(l.blocks[1:], l.blocks[:])
	l.blocks[0] = shared[0]
	l.total = 0
	preference := int64(one)
	for period := 1; period < remembered; period++ {
		l.likeness[period] = l.likeness[period] * 3 / 4
		if shared[period] > 0 {
			l.likeness[period] += one * shared[period] / (shared[0] + l.blocks[period] - shared[period])
		}
		l.weights[period] = 0
		if l.blocks[period] > 0 {
			// The sixth power lets a period that fits outvote the many that nearly do.
			fit := (one + l.likeness[period]) >> 8
			cube := fit * fit * fit >> 16
			l.weights[period] = cube * cube * preference / one
		}
		l.total += l.weights[period]
		preference = later(preference)
	}
}

// worth is the expected worth of a block's next use, from 0 to one.
func (l *loops) worth(h history) int64 {
	var sum, worth int64
	for period := h.idleJobs() + 1; period < remembered; period++ {
		worth = max(later(worth), one*int64(h>>(period-1)&1))
		sum += l.weights[period] * worth
	}
	return sum / max(l.total, 1)
}
