package judge

import (
	"math"
	"sort"

	"github.com/sparkrepro/repro/internal/store"
)

const (
	// sizeFactor is how far a measured size may be from the paper's, either way.
	sizeFactor = 1.5
	// tieBand is what "flat" and "tie" allow. It also stands for the size in a claim that gives none.
	tieBand = 0.10
	// noEffectShare of the paper's size must be ruled out before "no effect" counts against a claim.
	noEffectShare = 1.0 / 3
)

// interval is a median with its bounds, which coincide for an exact count.
type interval struct{ low, median, high float64 }

func (i interval) apply(f func(float64) float64) interval {
	a, b := f(i.low), f(i.high)
	return interval{min(a, b), f(i.median), max(a, b)}
}

// decide judges a ratio of/against, or for a range with nothing against, the value itself.
func decide(c store.Claim, measured interval) store.Verdict {
	rise := measured.apply(func(ratio float64) float64 { return ratio - 1 })
	fall := measured.apply(func(ratio float64) float64 { return 1 - ratio })
	switch c.Form {
	case store.ClaimChange, store.ClaimBestChange:
		effect, size := rise, math.Abs(c.Size)
		if c.Size < 0 {
			effect = fall
		}
		return sized(direction(effect, size), effect.median, size, size)
	case store.ClaimSpeedup:
		speedup := measured.apply(func(ratio float64) float64 { return 1 / ratio })
		if c.DirectionOnly {
			return direction(fall, tieBand)
		}
		gain := speedup.apply(func(times float64) float64 { return times - 1 })
		return sized(direction(gain, *c.Min-1), speedup.median, *c.Min, *c.Max)
	case store.ClaimLower:
		return direction(fall, tieBand)
	case store.ClaimHigher:
		return direction(rise, tieBand)
	case store.ClaimTie:
		return within(measured, 1-tieBand, 1+tieBand)
	case store.ClaimNotHigher:
		return within(measured, math.Inf(-1), 1+tieBand)
	}
	least, most := bounds(c)
	return within(measured, least, most)
}

// firm reports whether an interval gives one verdict wherever in it the median lies.
func firm(c store.Claim, low, high float64) bool {
	// Both ends may be of another size than the paper's, which then lies between them.
	stated := 1 + c.Size
	if c.Form == store.ClaimSpeedup {
		stated = 1 / *c.Min
	}
	verdict := decide(c, interval{low, low, high})
	return verdict != store.Inconclusive && verdict == decide(c, interval{low, high, high}) && verdict == decide(c, interval{low, min(max(low, stated), high), high})
}

// at is the verdict that a figure would get if it were exact.
func at(c store.Claim, value float64) store.Verdict { return decide(c, interval{value, value, value}) }

const reachSteps = 1000

// around is the verdict on an interval that reaches so many thousandths of a figure to either side of it.
func around(c store.Claim, value float64, step int) store.Verdict {
	reach := math.Abs(value) * float64(step) / reachSteps
	return decide(c, interval{value - reach, value, value + reach})
}

// margin is the widest interval around a figure that keeps its verdict, as a share of the figure, up to 1.
func margin(c store.Claim, value float64) float64 {
	return float64(sort.Search(reachSteps, func(step int) bool { return around(c, value, step) != at(c, value) })) / reachSteps
}

// heading is the verdict that an interval around a figure gives first as it narrows, and its reach then, as a share of the figure.
// A slight gain heads for not-reproduced, since a size that matters is ruled out long before zero is.
func heading(c store.Claim, value float64) (verdict store.Verdict, reach float64) {
	widest := sort.Search(reachSteps, func(step int) bool { return around(c, value, step+1) == store.Inconclusive })
	return around(c, value, widest), float64(widest) / reachSteps
}

// direction judges an effect that is positive if the paper is right.
func direction(effect interval, size float64) store.Verdict {
	switch {
	case effect.low > 0:
		return store.Reproduced
	case effect.high < noEffectShare*size:
		return store.NotReproduced
	}
	return store.Inconclusive
}

func sized(verdict store.Verdict, size, least, most float64) store.Verdict {
	if verdict == store.Reproduced && (size < least/sizeFactor || size > most*sizeFactor) {
		return store.Partly
	}
	return verdict
}

func within(measured interval, least, most float64) store.Verdict {
	switch {
	case measured.low >= least && measured.high <= most:
		return store.Reproduced
	case measured.high < least || measured.low > most:
		return store.NotReproduced
	}
	return store.Inconclusive
}

func bounds(c store.Claim) (least, most float64) {
	least, most = math.Inf(-1), math.Inf(1)
	if c.Min != nil {
		least = *c.Min
	}
	if c.Max != nil {
		most = *c.Max
	}
	if c.Below != nil {
		most = min(most, math.Nextafter(*c.Below, math.Inf(-1)))
	}
	return least, most
}
