package cache

import "container/heap"

// A group is the candidates of one dataset. Most arrive in their order, and
// join the end of a list in constant time. Only the others pay for a heap.
type group struct {
	first  *Block // the next to leave
	blocks int
	bytes  int64
	slot   int // its place in a victimQueue's heap

	lists      [2]list // for rank 0 and for the rest, which lrc adds in turns
	stragglers blockHeap
}

// inList is the slot of a block that is not in its group's heap.
const inList = -1

func (g *group) add(b *Block) {
	g.blocks++
	g.bytes += b.Size
	if l := g.listFor(b); l.last == nil || leavesBefore(l.last, b) {
		b.slot = inList
		l.push(b)
	} else {
		heap.Push(&g.stragglers, b)
	}
	g.consider(b)
}

func (g *group) remove(b *Block) {
	g.blocks--
	g.bytes -= b.Size
	if b.slot == inList {
		g.listFor(b).remove(b)
	} else {
		heap.Remove(&g.stragglers, b.slot)
	}
	if b == g.first {
		g.first = g.lists[0].first
		g.consider(g.lists[1].first)
		if len(g.stragglers) > 0 {
			g.consider(g.stragglers[0])
		}
	}
}

func (g *group) listFor(b *Block) *list { return &g.lists[min(b.rank, 1)] }

func (g *group) consider(b *Block) {
	if b != nil && (g.first == nil || leavesBefore(b, g.first)) {
		g.first = b
	}
}

type blockHeap []*Block

func (h blockHeap) Len() int           { return len(h) }
func (h blockHeap) Less(i, j int) bool { return leavesBefore(h[i], h[j]) }
func (h *blockHeap) Pop() any          { return popLast((*[]*Block)(h)) }

func (h blockHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].slot, h[j].slot = i, j
}

func (h *blockHeap) Push(x any) {
	b := x.(*Block)
	b.slot = len(*h)
	*h = append(*h, b)
}
