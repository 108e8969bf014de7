package cache

import "math"

// Belady returns the offline method: the blocks whose next get is furthest away
// leave first, and a block enters only in place of blocks needed later than it.
// gets holds every get that the cache will see, in order, as a small number
// that stands for the block. It ignores sizes and what writes cost, so it is a
// yardstick close to the optimum, and not a bound.
func Belady(gets []int32) Method {
	next := make([]int64, len(gets))
	following := map[int32]int64{}
	for i := len(gets) - 1; i >= 0; i-- {
		next[i] = following[gets[i]]
		following[gets[i]] = int64(i)
	}
	return Method{"belady", MemoryAndDisk, func(*Cache) policy { return &belady{next: next} }}
}

type belady struct {
	noHooks
	rankedBlocks
	next []int64 // for each get to come, when its block is got again; zero for never
}

func (p *belady) touch(b *Block) {
	switch next := p.next[0]; {
	case next > 0:
		b.rank = -next
	case b.OnDisk: // It is finished, and leaves at no cost.
		b.rank = math.MinInt64
	default:
		b.rank = math.MinInt64 + 1
	}
	p.next = p.next[1:]
}

func (p *belady) admit(b *Block, _ Cause, short int64) ([]*Block, bool) {
	return p.takeBelow(b.rank, short)
}
