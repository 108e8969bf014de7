package measure

import (
	"context"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/experiment"
	"github.com/sparkrepro/repro/internal/judge"
	"github.com/sparkrepro/repro/internal/store"
)

// A noisy backend takes each cell's seconds on a clock of its own, give or take a share of them.
type noisy struct {
	stopwatch
	seconds map[string]float64
	spread  float64
	random  *rand.Rand
	// firsts has each cell that was told of round 1.
	firsts []string
}

func (n *noisy) Measure(_ context.Context, task experiment.Task, round int) (store.Sample, error) {
	seconds := n.seconds[task.Name] * math.Exp(n.spread*n.random.NormFloat64())
	if n.now = n.now.Add(time.Duration(seconds * float64(time.Second))); round == 1 {
		n.firsts = append(n.firsts, task.Name)
	}
	return store.Sample{Status: store.OK, Rows: []store.Row{{Metrics: map[string]float64{store.Seconds: seconds}}}}, nil
}

// slowRun has two headlines and a lesser finding on Spark. The second headline fails at one rival, and ties with another.
func slowRun(t *testing.T, seed uint64, budget time.Duration) (*store.Run, *noisy) {
	t.Helper()
	names := []string{"base", "gain", "best", "tie", "rival", "lesser", "varied"}
	backend := &noisy{seconds: map[string]float64{"base": 30, "gain": 20, "best": 30, "tie": 30, "rival": 24, "lesser": 20, "varied": 20}, spread: 0.03, random: rand.New(rand.NewPCG(seed, 0))}
	cells := lo.Map(names, func(name string, _ int) store.Cell {
		return store.Cell{Name: name, Params: store.Params{store.BackendParam: "spark"}}
	})
	pair := func(of, against string) []store.Pair {
		return []store.Pair{{Of: slices.Index(names, of), Against: new(slices.Index(names, against))}}
	}
	run := &store.Run{Manifest: store.Manifest{Count: judge.ExactRounds, BudgetSeconds: new(budget.Seconds()), Experiments: []store.Experiment{{
		Cells: cells[:6], ExtraCells: cells[6:], Findings: []store.Finding{{ID: "F1", Headline: true}, {ID: "F2", Headline: true}, {ID: "F3"}},
		Claims: []store.Claim{
			{ID: "a", Finding: "F1", Form: store.ClaimChange, Size: -0.33, Metric: store.Seconds, Pairs: pair("gain", "base"),
				Variants: []store.Variant{{Params: store.Params{"a": "1"}, Pairs: pair("varied", "base")}}},
			{ID: "b", Finding: "F2", Form: store.ClaimLower, Metric: store.Seconds, Pairs: append(pair("best", "tie"), pair("best", "rival")...)},
			{ID: "c", Finding: "F3", Form: store.ClaimLower, Metric: store.Seconds, Pairs: pair("lesser", "base")},
		},
	}}}}
	deferred := judge.Deferred(run.Manifest.Experiments)
	mustRun(t, &Loop{
		Cells: lo.Map(names, func(name string, _ int) Cell {
			return Cell{Task: experiment.Task{Name: name}, On: backend, Deferred: deferred[name]}
		}),
		Log: &run.Log, Rounds: judge.ExactRounds, Budget: budget, Now: func() time.Time { return backend.now }, Out: io.Discard,
		Ask: func([]store.Sample) []judge.Question { return judge.From(run).Questions() },
	})
	return run, backend
}

func TestAShortBudgetSettlesTheHeadlinesAndNothingElse(t *testing.T) {
	for seed := range uint64(20) {
		run, backend := slowRun(t, seed, 12*time.Minute)
		judged, taken := judge.From(run), run.ByCell()
		got := lo.Map(judged.Findings, func(f judge.Finding, _ int) store.Verdict { return f.Verdict })
		if got[0] != store.Reproduced || got[1] != store.NotReproduced || got[2] == store.Reproduced || len(taken["tie"]) > 1 || judged.Unfinished > 0 {
			t.Errorf("seed %d: %v, with %d samples of the tie", seed, got, len(taken["tie"]))
		}
		if took := backend.now.Sub(time.Time{}); took > 12*time.Minute+10*time.Second {
			t.Errorf("seed %d: it took %v", seed, took)
		}
	}
}

func TestALongBudgetReachesWhatWasDeferred(t *testing.T) {
	run, backend := slowRun(t, 1, time.Hour)
	judged := judge.From(run)
	if judged.Findings[2].Verdict != store.Reproduced || judged.Findings[0].Varied[0].Verdict != store.Reproduced || len(backend.firsts) != 7 {
		t.Errorf("%+v, and round 1 was told to %v", judged.Findings, backend.firsts)
	}
}

// As in Figure 5, many cases hold, two are near a tie, and one fails.
func TestAShortBudgetFindsTheOneCaseThatFails(t *testing.T) {
	const runs, budget = 40, 140 * time.Second
	decided := 0
	for seed := range uint64(runs) {
		backend := &noisy{seconds: map[string]float64{}, spread: 0.07, random: rand.New(rand.NewPCG(seed, 0))}
		var cells []store.Cell
		var pairs []store.Pair
		for _, methods := range [][]float64{{2.8, 2.85, 3.2, 3.2, 3.2}, {2.5, 2.55, 3.2, 3.2, 3.2}, {2, 1.75, 3, 3.2, 3}, {1, 1.1, 3, 3.2, 3}} {
			best := len(cells)
			for _, seconds := range methods {
				if len(cells) > best {
					pairs = append(pairs, store.Pair{Of: best, Against: new(len(cells))})
				}
				name := strconv.Itoa(len(cells))
				backend.seconds[name], cells = seconds, append(cells, store.Cell{Name: name})
			}
		}
		run := &store.Run{Manifest: store.Manifest{Count: judge.ExactRounds, BudgetSeconds: new(budget.Seconds()), Experiments: []store.Experiment{{
			Cells: cells, Findings: []store.Finding{{ID: "F", Headline: true}},
			Claims: []store.Claim{{ID: "best", Finding: "F", Form: store.ClaimLower, Metric: store.Seconds, Pairs: pairs}},
		}}}}
		mustRun(t, &Loop{
			Cells: lo.Map(cells, func(cell store.Cell, _ int) Cell { return Cell{Task: experiment.Task{Name: cell.Name}, On: backend} }),
			Log:   &run.Log, Rounds: judge.ExactRounds, Budget: budget, Now: func() time.Time { return backend.now }, Out: io.Discard,
			Ask: func([]store.Sample) []judge.Question { return judge.From(run).Questions() },
		})
		if judge.From(run).Findings[0].Verdict == store.NotReproduced {
			decided++
		}
	}
	if decided < runs*9/10 {
		t.Errorf("only %d of %d runs found it", decided, runs)
	}
}

// planOf plans one round for cells that each take a second.
func planOf(budget time.Duration, questions ...judge.Question) []string {
	l := &Loop{Budget: budget, Log: &store.Log{}, Rounds: judge.ExactRounds}
	for i, q := range questions {
		questions[i].Cells = []string{q.Name}
		l.Cells = append(l.Cells, Cell{Task: experiment.Task{Name: q.Name}})
		l.Log.Samples = append(l.Log.Samples, store.Sample{Cell: q.Name, Round: 1, Status: store.OK, Took: 1})
	}
	l.setUp()
	return lo.Map(l.plan(questions).chosen, func(q judge.Question, _ int) string { return q.Name })
}

func TestSetUpIsSpentButIsNoPartOfARoundsPrice(t *testing.T) {
	l := &Loop{Cells: []Cell{{Task: experiment.Task{Name: "a"}}}, Log: &store.Log{Samples: []store.Sample{{Cell: "a", Round: 1, Status: store.OK, Took: 70, SetUp: 64}}}}
	if l.setUp(); l.spent != 70*time.Second || l.named["a"].cost() != 6*time.Second {
		t.Errorf("spent %v, and a round costs %v", l.spent, l.named["a"].cost())
	}
}

func TestAHeadlineThatTheBudgetCannotDecideGivesWay(t *testing.T) {
	for budget, want := range map[time.Duration]string{8 * time.Second: "headline", 7 * time.Second: "lesser", 2 * time.Second: "headline"} {
		got := planOf(budget,
			judge.Question{Name: "headline", Urgency: judge.Headline, Rounds: 20, Fewest: 7},
			judge.Question{Name: "lesser", Urgency: judge.OtherFinding, Rounds: 6, Fewest: 6})
		if !slices.Equal(got, []string{want}) {
			t.Errorf("%v goes to %v, not to %s", budget, got, want)
		}
	}
}

func TestRequiredRoundsDoNotWaitUntilHeadlinesHaveSpentTheBudget(t *testing.T) {
	got := planOf(time.Minute, judge.Question{Name: "headline", Urgency: judge.Headline, Rounds: 7}, judge.Question{Name: "owed", Urgency: judge.Required, Rounds: 4})
	if !slices.Equal(got, []string{"owed", "headline"}) {
		t.Error(got)
	}
}
