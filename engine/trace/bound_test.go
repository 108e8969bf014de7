package trace

import (
	"math"
	"testing"
)

// lowerBound returns disk bytes that no policy can beat if it keeps every live block.
//
// It drops the memory limit, and charges a rent on memory at each get instead.
// Each block then chooses alone: to stay all its life, or to be written once and
// pay, between any two gets, the lesser of the rent and a read. Whatever the
// rents, that total less the rent of the whole memory is a bound (a Lagrangian
// dual). The rents are raised where memory is overbooked, to make it tight.
func lowerBound(t *Trace, memory int64) float64 {
	const rounds = 1000
	lives, gets := livesOf(t)
	rents, momentum := make([]float64, gets), make([]float64, gets)
	for i := range rents {
		rents[i] = 0.2 / float64(len(lives))
	}
	rentUpTo, booked := make([]float64, gets+1), make([]float64, gets+1)
	var best float64
	for round := range rounds {
		for i, rent := range rents {
			rentUpTo[i+1] = rentUpTo[i] + rent
		}
		clear(booked)
		softness := 0.5 * math.Pow(0.02, float64(round)/rounds)
		bound := -float64(memory) * rentUpTo[gets]
		for _, l := range lives {
			bound += l.choose(rentUpTo, booked, softness)
		}
		best = max(best, bound)
		var held float64
		for i := range rents {
			held += booked[i]
			excess := held/float64(memory) - 1
			momentum[i] = 0.9*momentum[i] + excess
			rents[i] = max(1e-9, rents[i]*(1+max(-0.3, min(0.3, softness*(momentum[i]/2+excess)))))
		}
	}
	return best
}

// A life is a block's gets and then its end, as counts of the gets before them.
type life struct {
	bytes float64
	times []int
}

func livesOf(t *Trace) (lives []life, gets int) {
	lives = make([]life, len(t.blocks))
	ends := map[int]int{}
	for _, r := range t.rows {
		switch r.op {
		case opGet:
			lives[r.index] = life{float64(r.bytes), append(lives[r.index].times, gets)}
			gets++
		case opUnpersist:
			ends[int(r.index)] = gets
		}
	}
	for i, b := range t.blocks {
		end, unpersisted := ends[b.id.Dataset]
		if !unpersisted {
			end = gets
		}
		lives[i].times = append(lives[i].times, end)
	}
	return lives, gets
}

// choose returns the block's least cost, and adds the memory that it takes to
// booked, as differences. Near ties book a part, or the rents would oscillate.
func (l life) choose(rentUpTo, booked []float64, softness float64) float64 {
	rent := func(from, to int) float64 { return rentUpTo[l.times[to]] - rentUpTo[l.times[from]] }
	share := func(saving float64) float64 { return min(1, max(0, 0.5+saving/softness)) }
	last := len(l.times) - 1
	stay, spill := rent(0, last), 1.0
	for i := range last - 1 {
		spill += min(1, rent(i, i+1))
	}
	stays := share(spill - stay)
	for i := range last {
		held := stays
		if i < last-1 {
			held += (1 - stays) * share(1-rent(i, i+1))
		}
		booked[l.times[i]] += l.bytes * held
		booked[l.times[i+1]] -= l.bytes * held
	}
	return l.bytes * min(stay, spill)
}

func TestLowerBoundIsJustUnderTheLinearProgram(t *testing.T) {
	t.Parallel()
	for i, c := range storedCases(t) {
		if i%7 != 0 {
			continue
		}
		got, want := lowerBound(c.trace, c.memory), float64(c.columns["lower-bound"])
		if got > want+1 || got < 0.98*want {
			t.Errorf("%s at %d: bound %.0f, want within 2%% under %.0f", c.name, c.memory, got, want)
		}
	}
}
