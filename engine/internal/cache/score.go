package cache

import (
	"cmp"
	"math/bits"
	"slices"
)

// The weights of a score's terms, beside the habit's weight of one. They were
// fitted on the random programs of package trace's tests.
const (
	loopWeight     = one / 2
	recencyWeight  = one / 4
	parentPenalty  = one / 4
	unwrittenBonus = one / 2
)

// score keeps the blocks that the job will get soonest, and then those that
// later jobs seem likeliest to get. docs/policies.md gives the rules.
//
// Scores change with every job. To spare it a visit to every block, blocks with
// one history form a cohort, which is scored once. A cohort was used in one of
// the remembered jobs, or is the cold one, so each get pays for a bounded number
// of scorings.
type score struct {
	noHooks
	ladder // the cohorts' rungs by score, then one for each planned get, from the last
	agenda agenda
	habits habits
	loops  loops

	cohorts []*cohort
	cold    *cohort             // blocks that no remembered job planned to get
	current map[history]*cohort // those that the current job uses
	scored  []*scoredRung
	planned []rung // by the agenda's index
}

type cohort struct {
	history            history
	blocks             int
	used, unpersisted  int // of its blocks, since the last job began
	written, unwritten scoredRung
}

type scoredRung struct {
	rung
	score int64
	lower int // rungs with a lower score
}

func newScore(c *Cache) policy {
	cold := &cohort{history: longAgo}
	p := &score{agenda: agenda{cache: c}, cohorts: []*cohort{cold}, cold: cold, current: map[history]*cohort{}}
	p.rank(false)
	return p
}

func (p *score) add(b *Block) {
	if b.planned.left > 0 {
		p.put(b, &p.planned[b.planned.next])
	} else {
		p.put(b, &p.unplannedRung(b).rung)
	}
}

func (p *score) admit(b *Block, _ Cause, short int64) ([]*Block, bool) {
	if b.planned.left > 0 {
		return p.takeBelow(p.planned[b.planned.next].height, short)
	}
	return p.takeBelow(p.unplannedRung(b).lower, short)
}

func (p *score) touch(b *Block) { p.agenda.got(b) }
func (p *score) nextStage()     { p.agenda.nextStage(p.refile) }

func (p *score) forget(b *Block) {
	if b.cohort != nil {
		p.cohortOf(b).unpersisted++
	}
}

func (p *score) startJob(plan Plan) {
	p.agenda.start(plan, p.refile)
	creates := false
	for b := range p.agenda.blocks {
		if b.evictable() {
			p.remove(b)
		}
		if b.cohort == nil {
			creates = true
		} else {
			p.cohortOf(b).used++
		}
	}
	for _, c := range p.cohorts {
		p.habits.observe(c.history, c.blocks, c.used)
	}
	p.habits.learn()
	p.regroup()
	p.rank(creates)
	for b := range p.agenda.blocks {
		if b.evictable() {
			p.add(b)
		}
	}
}

// regroup moves the new job's blocks to new cohorts, and ages the others.
func (p *score) regroup() {
	old := len(p.cohorts)
	clear(p.current)
	for b := range p.agenda.blocks {
		b.cohort = p.successor(b)
		b.cohort.blocks++
	}
	for _, c := range p.cohorts[:old] {
		c.blocks -= c.used + c.unpersisted
		c.used, c.unpersisted = 0, 0
		if c.history = c.history.aged(); c.history == longAgo && c != p.cold {
			p.retire(c)
		}
	}
	var shared [remembered]int64
	for _, c := range p.cohorts[old:] {
		for jobs := uint32(c.history % longAgo); jobs != 0; jobs &= jobs - 1 {
			shared[bits.TrailingZeros32(jobs)] += int64(c.blocks)
		}
	}
	p.loops.learn(&shared)
	p.cohorts = slices.DeleteFunc(p.cohorts, func(c *cohort) bool { return c.blocks == 0 && c != p.cold })
}

// successor returns the cohort that b joins by being in the new job.
func (p *score) successor(b *Block) *cohort {
	h := history(1)
	if b.cohort != nil {
		h |= b.cohort.history.aged()
	}
	c := p.current[h]
	if c == nil {
		c = &cohort{history: h}
		p.current[h] = c
		p.cohorts = append(p.cohorts, c)
	}
	return c
}

// retire hands a cohort's blocks to the cold one.
func (p *score) retire(c *cohort) {
	p.cold.blocks += c.blocks
	c.blocks = 0
	for c.written.last != nil {
		p.refile(c.written.last)
	}
	for c.unwritten.last != nil {
		p.refile(c.unwritten.last)
	}
}

// rank scores every cohort, and arranges the ladder for the new job.
func (p *score) rank(jobCreates bool) {
	p.scored = p.scored[:0]
	for _, c := range p.cohorts {
		c.written.score = p.scoreOf(c.history, jobCreates)
		c.unwritten.score = c.written.score + unwrittenBonus
		p.scored = append(p.scored, &c.written, &c.unwritten)
	}
	slices.SortStableFunc(p.scored, func(a, b *scoredRung) int { return cmp.Compare(a.score, b.score) })
	rungs := p.rungs[:0]
	for i, r := range p.scored {
		if r.lower = i; i > 0 && p.scored[i-1].score == r.score {
			r.lower = p.scored[i-1].lower
		}
		rungs = append(rungs, &r.rung)
	}
	p.planned = append(p.planned[:0], make([]rung, len(p.agenda.gets))...)
	for i := range slices.Backward(p.planned) {
		rungs = append(rungs, &p.planned[i])
	}
	p.arrange(rungs)
}

func (p *score) scoreOf(h history, jobCreates bool) int64 {
	score := p.habits.worth(h) + loopWeight*p.loops.worth(h)/one + recencyWeight/int64(1+h.idleJobs())
	if jobCreates && h.idleJobs() == 0 && h != 1 {
		score -= parentPenalty // What a job derives from a block tends to replace it.
	}
	return score
}

func (p *score) refile(b *Block) {
	if b.evictable() {
		p.remove(b)
		p.add(b)
	}
}

func (p *score) cohortOf(b *Block) *cohort {
	if b.cohort == nil || b.cohort.history == longAgo {
		return p.cold
	}
	return b.cohort
}

func (p *score) unplannedRung(b *Block) *scoredRung {
	if b.OnDisk {
		return &p.cohortOf(b).written
	}
	return &p.cohortOf(b).unwritten
}
