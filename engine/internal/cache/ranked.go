package cache

import "math/rand/v2"

// rankedBlocks orders candidates as victimQueue does, for policies that evict
// only blocks ranked below the newcomer. It is a treap whose nodes sum the bytes
// under them, so that a refusal costs O(log n) however many small blocks fall
// short. A block's rank must not change while it is in the tree.
type rankedBlocks struct {
	root   *Block
	random rand.PCG // shapes the tree, and has no say in its order
	taken  []*Block
}

// node is a block's place in rankedBlocks.
type node struct {
	left, right *Block
	leftBytes   int64
	priority    uint64
}

func (r *rankedBlocks) add(b *Block) {
	b.node = node{priority: r.random.Uint64()}
	link := &r.root
	for at := *link; at != nil && at.priority > b.priority; at = *link {
		link = at.towards(b, b.Size)
	}
	b.left, b.right, b.leftBytes = split(*link, b)
	*link = b
}

func (r *rankedBlocks) remove(b *Block) {
	link := &r.root
	for *link != b {
		link = (*link).towards(b, -b.Size)
	}
	*link = merge(b.left, b.right, b.leftBytes)
	b.node = node{}
}

// towards returns the link on b's side of at, and adds bytes to that side.
func (at *Block) towards(b *Block, bytes int64) **Block {
	if leavesBefore(b, at) {
		at.leftBytes += bytes
		return &at.left
	}
	return &at.right
}

// split parts a tree into the blocks that leave before b, with their bytes, and the rest.
func split(tree, b *Block) (before, after *Block, bytes int64) {
	if tree == nil {
		return nil, nil, 0
	}
	if leavesBefore(tree, b) {
		tree.right, after, bytes = split(tree.right, b)
		return tree, after, tree.leftBytes + tree.Size + bytes
	}
	before, tree.left, bytes = split(tree.left, b)
	tree.leftBytes -= bytes
	return before, tree, bytes
}

// merge joins two trees, of which the first holds the given bytes.
func merge(before, after *Block, bytes int64) *Block {
	switch {
	case before == nil:
		return after
	case after == nil:
		return before
	case before.priority > after.priority:
		before.right = merge(before.right, after, bytes-before.leftBytes-before.Size)
		return before
	}
	after.left = merge(before, after.left, bytes)
	after.leftBytes += bytes
	return after
}

// takeBelow removes and returns the first blocks ranked under rank whose sizes
// add up to bytes or more. If all of them fall short, it removes none. The
// slice is valid until the next call.
func (r *rankedBlocks) takeBelow(rank, bytes int64) ([]*Block, bool) {
	var available int64
	for at := r.root; available < bytes; {
		switch {
		case at == nil:
			return nil, false
		case at.rank < rank:
			available += at.leftBytes + at.Size
			at = at.right
		default:
			at = at.left
		}
	}
	r.taken = r.taken[:0]
	for bytes > 0 {
		first := r.root
		for first.left != nil {
			first = first.left
		}
		r.remove(first)
		r.taken = append(r.taken, first)
		bytes -= first.Size
	}
	return r.taken, true
}
