package cache

// lrc is least reference count, one job at a time: the
// baseline, except that the blocks with the fewest gets left in the job leave first.
type lrc struct {
	baseline
	agenda agenda
}

func newLRC(c *Cache) policy { return &lrc{agenda: agenda{cache: c}} }

func (p *lrc) startJob(plan Plan) {
	p.agenda.start(plan, p.rerank)
	for b := range p.agenda.blocks {
		p.rerank(b)
	}
}

func (p *lrc) nextStage() { p.agenda.nextStage(p.rerank) }

func (p *lrc) touch(b *Block) {
	p.agenda.got(b)
	p.rerank(b)
}

func (p *lrc) rerank(b *Block) {
	if b.evictable() {
		p.remove(b)
		defer p.add(b)
	}
	b.rank = int64(b.planned.left)
}
