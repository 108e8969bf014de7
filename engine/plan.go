package engine

import "github.com/sparkrepro/repro/engine/internal/cache"

// missingShuffles appends the shuffled datasets that n needs and that have no
// output on disk, each after those that it needs itself.
func (n *node) missingShuffles(seen map[*node]bool, missing []*node) []*node {
	if seen[n] || n.exchange != nil && n.exchange.output.Load() != nil {
		return missing
	}
	seen[n] = true
	for _, parent := range n.parents {
		missing = parent.missingShuffles(seen, missing)
	}
	if n.exchange != nil {
		missing = append(missing, n)
	}
	return missing
}

// planJob forecasts the blocks that a job will get, in the order of a single
// task, on the assumption that no stored block is lost on the way.
func planJob(shuffles []*node, final *node, partitions []int) cache.Plan {
	p := planner{written: map[cache.ID]bool{}}
	for _, shuffled := range shuffles {
		parent := shuffled.parents[0]
		for range shuffled.exchange.passes {
			p.stage(parent, parent.all())
		}
	}
	p.stage(final, partitions)
	return p.plan
}

type planner struct {
	plan    cache.Plan
	written map[cache.ID]bool // by an earlier get of this job
}

func (p *planner) stage(n *node, partitions []int) {
	var gets []cache.ID
	for _, partition := range partitions {
		gets = p.open(gets, n, partition)
	}
	p.plan = append(p.plan, gets)
}

// open appends the gets that Dataset.open will make.
func (p *planner) open(gets []cache.ID, n *node, partition int) []cache.ID {
	id := cache.ID{Dataset: n.id, Partition: partition}
	table := n.table.Load()
	if table != nil && (p.written[id] || n.context.store.Has(table, partition)) {
		return append(gets, id)
	}
	if n.exchange == nil {
		for _, parent := range n.parents {
			gets = p.open(gets, parent, partition)
		}
	}
	if table == nil {
		return gets
	}
	p.written[id] = true
	return append(gets, id)
}
