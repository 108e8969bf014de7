package nweight

import (
	"slices"

	"github.com/sparkrepro/repro/internal/bulk"
	"github.com/sparkrepro/repro/workloads/internal/ranges"
)

// graph has the work of single partitions. Vertices are split into ranges, and
// an edge lives in the partition of its source.
type graph struct {
	vertices ranges.Split
	limit    int // of entries in a list
}

type edge struct {
	From, To uint32
	Weight   float64
}

// route says that an edge partition needs the list of a vertex.
type route struct{ Vertex, Partition uint32 }

// parcel is the copies of lists that one vertex partition sends to one edge partition.
type parcel struct {
	Vertex []uint32 // of each row
	Lists  lists
}

// triplets is an edge partition with a parcel from each vertex partition.
type triplets struct {
	Edges  lists
	Copies []parcel
}

// outEdges groups a partition's edges by source, in their order.
func (g graph) outEdges(p int, edges []edge) lists {
	first := g.vertices.First(p)
	l := lists{make([]uint32, g.vertices.Width+1), make([]uint32, len(edges)), make([]float64, len(edges))}
	for _, e := range edges {
		l.Start[e.From-first]++
	}
	ranges.RunningTotal(l.Start)
	for _, e := range slices.Backward(edges) {
		l.Start[e.From-first]--
		at := l.Start[e.From-first]
		l.Target[at], l.Weight[at] = e.To, e.Weight
	}
	return l
}

// firstLists gives each vertex its heaviest out-edges.
func (g graph) firstLists(p int, edges []edge) lists {
	all, kept := g.outEdges(p, edges), newLists(g.vertices.Width, len(edges))
	var entries []entry
	for i := range all.rows() {
		targets, weights := all.row(i)
		entries = entries[:0]
		for n, target := range targets {
			entries = append(entries, entry{target, weights[n]})
		}
		kept.addHeaviest(entries, g.limit)
	}
	return kept
}

// routes asks once for each target of a partition's edges.
func (g graph) routes(p int, edges []edge) ([]route, error) {
	routes, asked := make([]route, 0, len(edges)), make([]bool, g.vertices.Len())
	for _, e := range edges {
		if !asked[e.To] {
			asked[e.To] = true
			routes = append(routes, route{e.To, uint32(p)})
		}
	}
	return routes, nil
}

// pack makes a parcel for each edge partition from the lists of vertex
// partition p. It leaves out those that are the same in old, which may be nil.
// Routes come in the order of their edge partitions.
func (g graph) pack(p int, old, current *lists, routes []route) []parcel {
	first := g.vertices.First(p)
	parcels := make([]parcel, g.vertices.Partitions)
	for to := range parcels {
		asked := 0
		for asked < len(routes) && int(routes[asked].Partition) == to {
			asked++
		}
		vertices, entries := make([]uint32, 0, asked), 0
		for _, r := range routes[:asked] {
			if row := int(r.Vertex - first); old == nil || !current.sameRow(old, row) {
				vertices = append(vertices, r.Vertex)
				entries += current.size(row)
			}
		}
		copies := newLists(len(vertices), entries)
		for _, v := range vertices {
			copies.addRow(current.row(int(v - first)))
		}
		parcels[to], routes = parcel{vertices, copies}, routes[asked:]
	}
	return parcels
}

// updated returns the parcel with some lists replaced. Changes has a subset of
// its vertices, in the same order.
func (old parcel) updated(changes parcel) parcel {
	if len(changes.Vertex) == len(old.Vertex) {
		return changes
	}
	merged, next := newLists(len(old.Vertex), len(changes.Lists.Target)), 0
	for i, v := range old.Vertex {
		if next < len(changes.Vertex) && changes.Vertex[next] == v {
			merged.addRow(changes.Lists.row(next))
			next++
		} else {
			merged.addRow(old.Lists.row(i))
		}
	}
	return parcel{old.Vertex, merged}
}

// messages returns the next list of each source in partition p. All edges of a
// source are here, so its sums are final and only the heaviest need be sent.
func (g graph) messages(p int, t *triplets) lists {
	rowOf := bulk.Make[uint32](g.vertices.Len())
	for _, copies := range t.Copies {
		for row, v := range copies.Vertex {
			rowOf[v] = uint32(row)
		}
	}
	bound := 0
	for i := range t.Edges.rows() {
		neighbours, _ := t.Edges.row(i)
		paths := 0
		for _, v := range neighbours {
			paths += t.Copies[g.vertices.Of(v)].Lists.size(int(rowOf[v]))
		}
		bound += min(paths, g.limit)
	}
	next := newLists(t.Edges.rows(), bound)
	sums := targetSums{place: bulk.Make[uint32](g.vertices.Len())}
	for i := range t.Edges.rows() {
		source := g.vertices.First(p) + uint32(i)
		neighbours, scales := t.Edges.row(i)
		for n, v := range neighbours {
			targets, weights := t.Copies[g.vertices.Of(v)].Lists.row(int(rowOf[v]))
			sums.add(targets, weights, scales[n], source)
		}
		next.addHeaviest(sums.take(), g.limit)
	}
	return next
}

// targetSums adds up weights by target.
type targetSums struct {
	entries []entry
	place   []uint32 // by target: one more than its index in entries, or zero
}

func (s *targetSums) add(targets []uint32, weights []float64, scale float64, except uint32) {
	entries, place := s.entries, s.place
	for i, target := range targets {
		if target == except {
			continue
		}
		weight := float64(weights[i] * scale) // The conversion stops the compiler from fusing.
		if at := place[target]; at != 0 {
			entries[at-1].weight += weight
			continue
		}
		entries = append(entries, entry{target, weight})
		place[target] = uint32(len(entries))
	}
	s.entries = entries
}

// take returns the sums, which are valid until the next add, and starts again.
func (s *targetSums) take() []entry {
	entries := s.entries
	for _, e := range entries {
		s.place[e.target] = 0
	}
	s.entries = entries[:0]
	return entries
}
