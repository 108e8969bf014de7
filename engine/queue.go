package engine

import (
	"sync"

	"github.com/sparkrepro/repro/engine/internal/ahead"
)

// The next task's reads always begin early. Those of later tasks begin too, up
// to these limits, so that the device has a queue to work on.
const (
	aheadTasks = 8
	aheadBytes = 64 << 20
)

// A queue hands out a stage's tasks in order, with their disk reads under way.
type queue struct {
	input      *node // the dataset that each task opens
	partitions []int

	mu    sync.Mutex
	next  int
	reads []ahead.Reads  // of each task that has not started
	seen  map[*node]bool // by the look in progress: a lineage can have far more paths than datasets
}

func newQueue(input *node, partitions []int) *queue {
	return &queue{input: input, partitions: partitions, reads: make([]ahead.Reads, len(partitions)), seen: map[*node]bool{}}
}

// pop looks at the waiting tasks afresh each time, since a block that was in
// memory at the last look may have been evicted.
func (q *queue) pop() (partition int, reads ahead.Reads, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := q.next
	if i == len(q.partitions) {
		return 0, reads, false
	}
	q.next++
	reads, q.reads[i] = q.reads[i], reads
	q.look(&reads, q.partitions[i])
	var held int64
	for j := q.next; j < min(q.next+aheadTasks, len(q.partitions)) && held < aheadBytes; j++ {
		q.look(&q.reads[j], q.partitions[j])
		held += q.reads[j].Bytes()
	}
	return q.partitions[i], reads, true
}

func (q *queue) look(reads *ahead.Reads, partition int) {
	clear(q.seen)
	q.input.readAhead(reads, partition, q.seen)
}

// close waits for the reads of tasks that a failure kept from starting.
func (q *queue) close() {
	for i := range q.reads {
		q.reads[i].Discard()
	}
}

// readAhead begins the reads that opening a partition is sure to make. They
// stay sure, because no other task of the stage opens that partition: it can
// evict the partition's blocks, but cannot store them or bring them back.
func (n *node) readAhead(reads *ahead.Reads, partition int, seen map[*node]bool) {
	if seen[n] {
		return
	}
	seen[n] = true
	if table := n.table.Load(); table != nil && n.context.store.ReadAhead(reads, table, partition) {
		return
	}
	if n.beginRead != nil {
		n.beginRead(reads, partition)
		return
	}
	for _, parent := range n.parents {
		parent.readAhead(reads, partition, seen)
	}
}
