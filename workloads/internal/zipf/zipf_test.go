package zipf

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestDrawFollowsTheLaw(t *testing.T) {
	const draws = 200_000
	table, rng := New(4, 0.5), rand.New(rand.NewPCG(1, 2))
	var counts [4]float64
	for range draws {
		counts[table.Draw(rng)]++
	}
	for rank, want := range []float64{0.3591, 0.2539, 0.2073, 0.1796} {
		if got := counts[rank] / draws; math.Abs(got-want) > 0.005 {
			t.Errorf("rank %d has share %.4f, want %.4f", rank, got, want)
		}
	}
}
