package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/judge/stats"
	"github.com/sparkrepro/repro/internal/store"
)

// A part is the verdict on one of a claim's pairs.
type part struct {
	pair    store.Pair
	verdict store.Verdict
	exact   bool
	// measured is the ratio, or the value where nothing is against. It is nil when words say it all.
	measured *stats.Summary
	words    string
	// selected says what chose the pair in a claim with bands, and unsure that another band is still possible.
	selected string
	unsure   bool
	// rounds guesses how many more of its cells would make the verdict firm. It is zero if none can change it.
	rounds int
	// fewest, unless zero, is how many it takes at best, where that is less than the guess.
	fewest int
	cells  []*Cell
	// failing is above zero if more rounds like these would refute it, and higher the more clearly.
	failing float64
	// holdsSoFar is set if it has no interval yet, and every sample is in its favour.
	holdsSoFar bool
}

func (p part) hasInterval() bool { return p.measured != nil && p.measured.HasInterval() }

const notMeasured, noRatio = "not measured", "no ratio"

func againstMetric(c store.Claim) string { return cmp.Or(c.AgainstMetric, c.Metric) }

// knows reports whether the cell has a figure, or a cache that showed no such pattern.
func (c *Cell) knows(unit string) bool { return lo.HasKey(c.Metrics, unit) || c.describes(unit) }

func (c *Cell) describes(unit string) bool {
	return c.Cache != nil && slices.Contains(store.Measures, unit)
}

// lacks reports whether some sample showed no such pattern.
func (c *Cell) lacks(unit string) bool {
	return c.describes(unit) && len(c.Metrics[unit].ByRound) < max(1, len(c.rounds))
}

func judgePair(c store.Claim, pair store.Pair, cells []Cell) (result part) {
	result = part{pair: pair, verdict: store.Inconclusive, cells: cellsAt(cells, store.Pair{Of: pair.Of, Against: pair.Against}.Cells())}
	if c.Form == store.ClaimSwitches || c.Form == store.ClaimEndsOn {
		result.judgeSwitches(c)
		return result
	}
	units := []string{c.Metric, againstMetric(c)}
	for i, cell := range result.cells {
		if !cell.knows(units[i]) {
			return part{pair: pair, verdict: store.NotJudged, words: notMeasured}
		}
	}
	for i, cell := range result.cells {
		if cell.lacks(units[i]) {
			result.judgeAbsent(c, cell, units[i])
			return result
		}
	}
	of := cells[pair.Of].Metrics[c.Metric]
	values := of.values()
	result.exact, result.measured = of.Exact, &of.Summary
	if pair.Against != nil {
		against := cells[*pair.Against].Metrics[againstMetric(c)]
		values, result.exact = ratios(of, against), of.Exact && against.Exact
		ratio, ok := Ratio(of, against)
		if !ok {
			result.judgeWithoutRatio(c, of, against)
			return result
		}
		result.measured = &ratio
	}
	result.judgeEstimate(c, values)
	return result
}

func (p *part) judgeEstimate(c store.Claim, values []float64) {
	m := p.measured
	if m.HasInterval() {
		if p.verdict = decide(c, interval{*m.Low, m.Median, *m.High}); p.exact || firm(c, *m.Low, *m.High) {
			return
		}
	}
	p.rounds = m.RoundsToDecide(func(low, high float64) bool { return firm(c, low, high) })
	p.fewest = m.FewestToDecide(values, func(low, high float64) bool {
		return lo.Ternary(p.verdict == store.Inconclusive, decide(c, interval{low, m.Median, high}) != store.Inconclusive, firm(c, low, high))
	})
	p.rounds = max(p.rounds, p.fewest)
	if !m.HasInterval() { // The first interval will be the range of the values.
		soFar := decide(c, interval{slices.Min(values), m.Median, slices.Max(values)})
		if p.holdsSoFar = soFar == store.Reproduced || soFar == store.Partly; soFar != store.NotReproduced {
			return
		}
	}
	if verdict, reach := heading(c, m.Median); verdict == store.NotReproduced {
		p.failing = reach * math.Sqrt(float64(m.N)) // One lucky sample must not draw the rounds away.
	}
}

// judgeWithoutRatio handles a baseline of zero, against which any count is infinitely higher.
// Otherwise the two cells share no round.
func (p *part) judgeWithoutRatio(c store.Claim, of, against Metric) {
	p.measured, p.words = nil, noRatio
	switch each := ratios(of, against); {
	case p.exact && against.Median == 0 && of.Median > 0:
		p.words, p.verdict = "up from zero", at(c, math.Inf(1))
	case p.exact:
	case len(each) == 0:
		p.rounds = stats.FewestForInterval
	default:
		p.words = inSome("up from zero", lo.CountBy(each, infinite), len(each))
		p.vote(lo.Map(each, func(ratio float64, _ int) store.Verdict { return at(c, ratio) }))
	}
}

// judgeAbsent handles a pattern that some samples of a cell did not show. Each of those counts against the claim.
func (p *part) judgeAbsent(c store.Claim, cell *Cell, unit string) {
	drops := cell.Metrics[store.Drops]
	switch p.words = fmt.Sprintf("only %.0f drops", drops.Median); unit {
	case store.DropsAfterSwitch:
		p.words = switchList(nil)
	case store.SwitchGap:
		p.words = "no second switch"
	}
	if p.exact = drops.Exact; p.exact {
		p.verdict = store.NotReproduced
		return
	}
	if present := len(cell.Metrics[unit].ByRound); present > 0 {
		p.words = inSome("absent", len(cell.rounds)-present, len(cell.rounds))
	}
	values := p.cells[0].Metrics[c.Metric].ByRound
	p.vote(lo.Map(sharedRounds(p.cells), func(round, _ int) store.Verdict {
		value, shown := values[round]
		if shown && len(p.cells) > 1 {
			var base float64
			base, shown = p.cells[1].Metrics[againstMetric(c)].ByRound[round]
			value = stats.Ratios([]float64{base}, []float64{value})[0]
		}
		return lo.Ternary(shown, at(c, value), store.NotReproduced)
	}))
}

func (p *part) judgeSwitches(c store.Claim) {
	cell := p.cells[0]
	if cell.Cache == nil {
		p.verdict, p.words = store.NotJudged, "no cache"
		return
	}
	if p.exact = cell.Metrics[store.Switches].Exact; p.exact {
		p.verdict, p.words = switchVerdict(c, cell.Cache)
		return
	}
	// With several tasks, or on Spark, the order of drops varies from run to run.
	verdicts, words := lo.UnzipBy2(lo.Compact(cell.caches), func(cache *store.Cache) (store.Verdict, string) { return switchVerdict(c, cache) })
	counts := lo.CountValues(words)
	usual := lo.MaxBy(words, func(a, b string) bool { return counts[a] > counts[b] })
	p.words = inSome(usual, counts[usual], len(words))
	p.vote(verdicts)
}

func switchVerdict(c store.Claim, cache *store.Cache) (store.Verdict, string) {
	holds, words := cache.EndsOn() == c.EndsOn, cache.EndsOn()
	if c.Form == store.ClaimSwitches {
		holds, words = slices.Equal(cache.Switches, c.Switches), switchList(cache.Switches)
		if gap, both := cache.Measures[store.SwitchGap]; both && gap == 0 {
			holds, words = false, "both at once" // One was logged first, but that is no order.
		}
	}
	return lo.Ternary(holds, store.Reproduced, store.NotReproduced), words
}

func inSome(words string, some, all int) string {
	return lo.Ternary(some == all, words, fmt.Sprintf("%s in %d of %d samples", words, some, all))
}

// vote gives the verdict of the median round, where the rounds have no figure in common.
func (p *part) vote(verdicts []store.Verdict) {
	ranks := lo.Map(verdicts, func(verdict store.Verdict, _ int) int { return slices.Index(store.WeakestFirst, verdict) })
	var rank int
	if rank, p.rounds = median(p.cells[0].sampling, ranks); p.rounds == 0 {
		p.verdict = store.WeakestFirst[rank]
	} else if len(verdicts) > 0 && lo.Count(verdicts, store.NotReproduced) == len(verdicts) {
		p.failing = math.Sqrt(float64(len(verdicts)))
	}
}

// median returns the middle of some ranks, and the fewest rounds until its interval holds no other.
func median(sampling stats.Sampling, ranks []int) (rank, rounds int) {
	if len(ranks) == 0 {
		return 0, stats.FewestForInterval
	}
	values := lo.Map(ranks, func(rank, _ int) float64 { return float64(rank) })
	summary := sampling.SummarizeInOrder(values)
	if !summary.HasInterval() || *summary.Low != *summary.High {
		rounds = summary.FewestToDecide(values, func(low, high float64) bool { return low == high })
	}
	return slices.Sorted(slices.Values(ranks))[len(ranks)/2], rounds
}
