package cache

// bypass is the baseline with either of the paper's two changes.
type bypass struct {
	baseline
	writes bool // a new block takes free memory or goes to disk
	reads  bool // a block read from disk stays out of memory
}

func fixed(settings bypass) func(*Cache) policy {
	return func(*Cache) policy {
		p := settings
		return &p
	}
}

func (p *bypass) admit(b *Block, cause Cause, short int64) ([]*Block, bool) {
	switch {
	case cause == Write && p.writes && short > 0,
		cause == Read && p.reads,
		cause == Retry && (p.writes || p.reads):
		return nil, false
	}
	return p.baseline.admit(b, cause, short)
}
