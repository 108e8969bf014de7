package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/experiment/param"
	"github.com/sparkrepro/repro/internal/judge/stats"
	"github.com/sparkrepro/repro/internal/store"
)

// A Question is something that more samples could settle, such as a claim or a row of a comparison.
type Question struct {
	Name string
	// Cells names what one more round must measure. In a comparison, each is measured on both builds.
	Cells   []string
	Urgency Urgency
	// Rounds is a guess at how many more it takes. Fewest, unless zero, is how many it takes at best.
	Rounds, Fewest int
}

// An Urgency says which questions a short budget goes to.
type Urgency int

const (
	// Required questions get rounds whatever the budget.
	Required Urgency = iota
	// Headline questions give a headline finding its verdict. While one can use the budget, nothing else gets it.
	Headline
	// HeadlineSize questions make such a verdict firm, or give its figure an interval, and likewise come before all below.
	HeadlineSize
	// OtherFinding questions decide the findings that are no headlines.
	OtherFinding
	// Leading questions are what the user came for: a claim that gives a size, or a row that looks worse.
	Leading
	// Ordinary questions are the others that have no answer yet.
	Ordinary
	// Spare questions have an answer that more rounds could still refine.
	Spare
	// Assumed questions are those of a claim under another value of an assumption.
	Assumed
)

// ExactRounds is what a cell gets first: one sample for its counts, and a repeat to show that they are exact.
const ExactRounds = 2

// Questions lists the findings and claims that are not decided, and the figures on show that have no interval yet.
func (r *Run) Questions() (questions []Question) {
	for _, finding := range r.Findings {
		questions = append(questions, finding.questions()...)
		questions = append(questions, finding.figureQuestions()...)
	}
	for _, e := range r.Experiments {
		for _, outcome := range e.Claims {
			questions = append(questions, r.claimQuestions(outcome)...)
		}
		shown, pending := part{}, part{rounds: 1}
		for i, cell := range e.Cells {
			if e.showsNoise(cell) {
				shown.cells = append(shown.cells, &e.Cells[i])
			} else if cell.pending {
				pending.cells = append(pending.cells, &e.Cells[i])
			}
		}
		if pending.cells != nil {
			questions = append(questions, r.require(ask("the cells of "+e.Name, Ordinary, pending)))
		}
		if shown.cells != nil {
			if q, rounds := ask("the times of "+e.Name, Ordinary, shown); rounds < stats.FewestForInterval {
				q.Rounds, q.Fewest = stats.FewestForInterval-rounds, stats.FewestForInterval-rounds
				questions = append(questions, r.require(q, rounds))
			}
		}
	}
	return questions
}

// ask makes one question of some cases, and counts the rounds that their cells all share.
func ask(name string, urgency Urgency, parts ...part) (q Question, rounds int) {
	cells := lo.FlatMap(parts, func(p part, _ int) []*Cell { return p.cells })
	return Question{
		Name: name, Urgency: urgency, Cells: lo.Uniq(lo.Map(cells, func(cell *Cell, _ int) string { return cell.Name })),
		Rounds: lo.Max(lo.Map(parts, func(p part, _ int) int { return p.rounds })),
		Fewest: lo.Min(lo.Map(parts, func(p part, _ int) int { return cmp.Or(p.fewest, p.rounds) })),
	}, len(sharedRounds(cells))
}

// require raises a question that lacks rounds which the run promised beyond the first.
func (r *Run) require(q Question, rounds int) Question {
	if rounds < r.Manifest.Count && r.Manifest.Count > ExactRounds {
		q.Urgency = Required
	}
	return q
}

// undecided picks the cases that have no verdict, if there are any. One that lacks only its size would dilute their rounds.
func undecided(open []part) (parts []part, found bool) {
	parts = lo.Filter(open, func(p part, _ int) bool { return p.verdict == store.Inconclusive })
	return lo.Ternary(len(parts) > 0, parts, open), len(parts) > 0
}

func (r *Run) claimQuestions(outcome Outcome) (questions []Question) {
	if parts, lacksVerdict := undecided(outcome.open); len(parts) > 0 {
		q, rounds := ask(outcome.Name(), lo.Ternary(lacksVerdict, Ordinary, Spare), parts...)
		if lacksVerdict && (outcome.GivesSize() || rounds < stats.FewestForInterval) {
			q.Urgency = Leading
		}
		questions = append(questions, r.require(q, rounds))
	}
	for _, varied := range outcome.Varied {
		if parts, _ := undecided(varied.open); len(parts) > 0 {
			q, _ := ask(outcome.Name()+" at "+label(varied.Params), Assumed, parts...)
			questions = append(questions, q)
		}
	}
	return questions
}

// questions asks for what the finding's verdict still turns on.
func (f Finding) questions() []Question {
	if f.Firm {
		return nil
	}
	var open []part
	for _, claim := range f.paperClaims() {
		open = append(open, claim.open...)
	}
	parts, lacksVerdict := undecided(open)
	if len(parts) == 0 || !lacksVerdict && f.Verdict == store.NotJudged {
		return nil
	}
	q, _ := ask(f.ID, lo.Ternary(f.Headline, lo.Ternary(lacksVerdict, Headline, HeadlineSize), OtherFinding), likeliestToFail(parts)...)
	return []Question{q}
}

// figureQuestions asks for an interval on the figure that stands beside the paper's, even if another claim settles the headline.
func (f Finding) figureQuestions() []Question {
	if !f.Headline {
		return nil
	}
	bare := lo.FlatMap(f.paperClaims(), func(o Outcome, _ int) []part {
		return lo.Filter(o.open, func(p part, _ int) bool {
			return o.GivesSize() && len(sharedRounds(p.cells)) < stats.FewestForInterval
		})
	})
	if len(bare) == 0 {
		return nil
	}
	q, _ := ask(f.ID, HeadlineSize, bare...)
	return []Question{q}
}

// likeliestToFail picks the cases that go first. One that fails settles the finding, and spares the others their rounds.
func likeliestToFail(parts []part) []part {
	doubtful := lo.Reject(parts, func(p part, _ int) bool { return p.holdsSoFar })
	if len(doubtful) == 0 {
		return parts
	}
	// If its way is long, the others in doubt first get an interval each, since one of them may fail sooner.
	first := lo.MaxBy(doubtful, func(a, b part) bool { return a.failing > b.failing })
	near := !first.hasInterval() || first.rounds <= first.measured.N
	if first.failing > 0 && (near || lo.EveryBy(doubtful, part.hasInterval)) {
		return []part{first}
	}
	return doubtful
}

// Deferred names the cells that a run with a budget measures only when a question asks, since first rounds
// would decide nothing there: those that only a varied time needs. If there are headlines to decide, so do
// those that only a varied proxy needs, and all on a backend whose counts are never exact.
func Deferred(experiments []store.Experiment) map[string]bool {
	headlines := slices.ContainsFunc(experiments, func(e store.Experiment) bool {
		return slices.ContainsFunc(e.Findings, func(f store.Finding) bool { return f.Headline })
	})
	deferred := map[string]bool{}
	for _, e := range experiments {
		counted := map[int]bool{}
		for _, claim := range e.Claims {
			if strings.HasSuffix(claim.Metric, store.Seconds) || headlines && claim.Kind == store.ProxyClaim {
				continue
			}
			for _, variant := range claim.Variants {
				for _, cell := range lo.FlatMap(variant.Pairs, func(pair store.Pair, _ int) []int { return pair.Cells() }) {
					counted[cell] = true
				}
			}
		}
		for i, cell := range e.AllCells() {
			inexact := len(e.Command) == 0 && e.BackendOf(cell.Params) != param.Engine
			waits := lo.Ternary(i < len(e.Cells), inexact && headlines, inexact || !counted[i])
			deferred[cell.Name] = waits && lo.ValueOr(deferred, cell.Name, true)
		}
	}
	return deferred
}

// showsNoise reports whether the experiment shows a figure of the cell that is not exact.
// What stands in for a missing show counts only if there are no claims to say what matters.
func (e Experiment) showsNoise(cell Cell) bool {
	for _, show := range e.Show {
		if show.Default && len(e.Claims) > 0 || !show.Where.Matches(cell.Params) {
			continue
		}
		shown := slices.Clone(show.Metrics)
		if show.Form == store.ShowTable && len(shown) == 0 {
			shown = lo.Keys(cell.Metrics)
		}
		for _, fact := range show.Facts {
			if fact.Where.Matches(cell.Params) {
				shown = append(shown, fact.Here)
			}
		}
		for _, unit := range shown {
			if metric, measured := cell.Metrics[unit]; measured && !metric.Exact {
				return true
			}
		}
	}
	return false
}

// unfinished counts the cells that lack rounds which the run takes whatever its budget.
func (r *Run) unfinished(samples map[string][]store.Sample) int {
	var short []string
	var deferred map[string]bool
	least := r.Manifest.Count
	if r.Manifest.BudgetSeconds != nil {
		least, deferred = min(least, ExactRounds), Deferred(r.Manifest.Experiments)
		for _, q := range r.Questions() {
			if q.Urgency == Required {
				short = append(short, lo.Filter(q.Cells, func(name string, _ int) bool { return lo.HasKey(samples, name) })...)
			}
		}
	}
	for name, own := range samples {
		if len(own) < least && !deferred[name] && own[len(own)-1].Status == store.OK {
			short = append(short, name)
		}
	}
	return len(lo.Uniq(short))
}
