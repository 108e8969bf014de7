package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/judge/stats"
	"github.com/sparkrepro/repro/internal/store"
)

// judge gives one of the experiment's claims its verdict, and one under each value of an assumption.
func (e *Experiment) judge(c store.Claim) Outcome {
	c.Kind = c.KindIn(e.Source)
	outcome := Judge(c, e.indexed, e.Varied)
	outcome.Experiment = e.Name
	for _, variant := range c.Variants {
		c.Pairs, c.DirectionOnly, c.Skip = variant.Pairs, variant.DirectionOnly, ""
		again := Judge(c, e.indexed, e.Varied)
		outcome.Varied = append(outcome.Varied, Varied{variant.Params, again.Verdict, again.Measured, again.open})
	}
	return outcome
}

// Judge gives a claim its verdict. Varied names the parameters that tell the experiment's cells apart.
func Judge(c store.Claim, cells []Cell, varied []string) Outcome {
	outcome := Outcome{Claim: c, Verdict: store.NotJudged, Stated: stated(c)}
	if c.Skip != "" || len(c.Pairs) == 0 {
		outcome.Why = cmp.Or(c.Skip, "It names no cell.")
		return outcome
	}
	needed := cellsAt(cells, lo.Uniq(lo.FlatMap(c.Pairs, func(pair store.Pair, _ int) []int { return pair.Cells() })))
	if unusable := lo.Filter(needed, func(cell *Cell, _ int) bool { return cell.Status != store.OK }); len(unusable) > 0 {
		outcome.Why = whyUnusable(unusable[0])
		if outcome.overlooked = lo.EveryBy(unusable, func(cell *Cell) bool { return cell.pending }); outcome.overlooked {
			if early, refuted := refutedEarly(c, cells, varied); refuted {
				return early
			}
			outcome.open = []part{{verdict: store.Inconclusive, cells: needed, rounds: stats.FewestForInterval}}
		}
		return outcome
	}
	if outcome.Why = obstacle(c, cells); outcome.Why != "" {
		outcome.overlooked = true
		return outcome
	}
	var parts []part
	switch {
	case c.Select != nil:
		if parts, outcome.Why = judgeSelected(c, cells); parts == nil {
			return outcome
		}
	case c.Form == store.ClaimBestChange:
		parts = []part{judgePair(c, bestPair(c, cells), cells)}
	default:
		parts = lo.Map(c.Pairs, func(pair store.Pair, _ int) part { return judgePair(c, pair, cells) })
	}
	outcome.conclude(parts, wording{claim: c, cells: cells, varied: varied})
	return outcome
}

// refutedEarly judges the cases that a budget has reached. If one of them fails, the others cannot save the claim.
func refutedEarly(c store.Claim, cells []Cell, varied []string) (outcome Outcome, refuted bool) {
	if c.Form == store.ClaimBestChange || cells[c.Pairs[0].Of].sampling != stats.Sequential {
		return outcome, false
	}
	reached := c
	reached.Pairs = lo.Reject(c.Pairs, func(pair store.Pair, _ int) bool {
		return lo.SomeBy(cellsAt(cells, pair.Cells()), func(cell *Cell) bool { return cell.pending })
	})
	outcome = Judge(reached, cells, varied)
	outcome.Claim, outcome.Why = c, "The budget reached only some of its cases. "+outcome.Why
	return outcome, outcome.Verdict == store.NotReproduced
}

func (o *Outcome) conclude(parts []part, text wording) {
	weakest := slices.MinFunc(parts, func(a, b part) int {
		order := cmp.Or(
			cmp.Compare(slices.Index(store.WeakestFirst, a.verdict), slices.Index(store.WeakestFirst, b.verdict)),
			cmp.Compare(lo.Ternary(a.exact, 0, 1), lo.Ternary(b.exact, 0, 1)))
		switch {
		case order != 0 || a.measured == nil || b.measured == nil:
		case a.verdict == store.Reproduced:
			return cmp.Compare(margin(o.Claim, a.measured.Median), margin(o.Claim, b.measured.Median))
		case a.verdict == store.Inconclusive: // The case that took the most rounds is the obstacle, and the others waited for it.
			return cmp.Compare(b.measured.N, a.measured.N)
		}
		return order
	})
	o.Verdict, o.overlooked = weakest.verdict, weakest.verdict == store.NotJudged
	o.Exact = lo.EveryBy(parts, func(p part) bool { return p.exact })
	o.Firm = settled(o.Verdict, parts, func(p part) (store.Verdict, bool) { return p.verdict, p.rounds == 0 })
	if o.Verdict != store.NotJudged && !o.Firm {
		o.open = lo.Filter(parts, func(p part, _ int) bool { return p.rounds > 0 })
	}
	o.Measured, o.Deciding, o.Why = text.measured(parts), text.one(weakest), text.why(weakest, parts)
	if weakest.measured != nil {
		o.Estimate = &Estimate{*weakest.measured, weakest.pair.Against != nil}
	}
}

// settled reports whether the verdict on a conjunction is firm. It takes all parts to pass, and one to fall short.
func settled[T any](verdict store.Verdict, parts []T, state func(T) (verdict store.Verdict, firm bool)) bool {
	agrees := func(part T) bool {
		own, firm := state(part)
		return firm && own == verdict
	}
	switch verdict {
	case store.Reproduced:
		return lo.EveryBy(parts, agrees)
	case store.Partly:
		return lo.SomeBy(parts, agrees)
	}
	return verdict == store.NotReproduced
}

func cellsAt(cells []Cell, indexes []int) []*Cell {
	return lo.Map(indexes, func(index, _ int) *Cell { return &cells[index] })
}

func whyUnusable(cell *Cell) string {
	reason, _, _ := strings.Cut(cell.Reason, "\n")
	if cell.Status == store.Failed {
		reason = cell.Name + " failed: " + reason
	}
	return sentence(cmp.Or(reason, "a cell was not measured"))
}

// obstacle says why a claim cannot be judged on cells that were measured, or returns "".
func obstacle(c store.Claim, cells []Cell) string {
	for _, pair := range c.Pairs {
		if pair.Against != nil && (c.Form == store.ClaimRange || c.Form == store.ClaimSpeedup) && cells[*pair.Against].Metrics[againstMetric(c)].Median < 0 {
			return fmt.Sprintf("The baseline's %s is negative, so a ratio to it would mislead. State a change or a direction.", againstMetric(c))
		}
		if c.Twin != "" && !lo.HasKey(cells[pair.Of].Metrics, c.Twin) {
			return fmt.Sprintf("The twin %s was not measured, so nothing picks the best cell.", c.Twin)
		}
		if c.Select != nil && !cells[pair.When.Cell].knows(c.Select.By) {
			return fmt.Sprintf("Nothing measured %s, so nothing selects a band.", c.Select.By)
		}
	}
	return ""
}

// bestPair goes by the exact twin, since the best of several noisy times would be the luckiest.
func bestPair(c store.Claim, cells []Cell) store.Pair {
	gain := func(pair store.Pair) float64 {
		ratio, ok := Ratio(cells[pair.Of].Metrics[c.Twin], cells[*pair.Against].Metrics[c.Twin])
		if !ok {
			return math.Inf(-1)
		}
		return (ratio.Median - 1) * c.Size
	}
	return slices.MaxFunc(c.Pairs, func(a, b store.Pair) int { return cmp.Compare(gain(a), gain(b)) })
}
