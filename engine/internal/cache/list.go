package cache

// A list is linked through its blocks, so a block is in one list at most.
type list struct{ first, last *Block }

type links struct{ before, after *Block }

func (l *list) push(b *Block) {
	b.links = links{before: l.last}
	if l.last != nil {
		l.last.after = b
	} else {
		l.first = b
	}
	l.last = b
}

func (l *list) remove(b *Block) {
	if b.before != nil {
		b.before.after = b.after
	} else {
		l.first = b.after
	}
	if b.after != nil {
		b.after.before = b.before
	} else {
		l.last = b.before
	}
	b.links = links{}
}
