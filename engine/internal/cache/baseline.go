package cache

// baseline is Spark's policy. Every block asks for memory, and takes it from
// the least recently used blocks of other datasets, all or nothing.
type baseline struct {
	noHooks
	victimQueue
}

func newBaseline(*Cache) policy { return &baseline{} }

func (p *baseline) admit(b *Block, _ Cause, short int64) ([]*Block, bool) {
	return p.take(short, b.Dataset)
}
