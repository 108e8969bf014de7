// Package measure is the one sampling loop. It decides what is measured next, in what order, and when to
// stop. What the samples say is left to package judge, and how one is taken to a backend. The packages below
// it set the loop up for a run of experiments, and for comparisons of builds.
package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/backend"
	"github.com/sparkrepro/repro/internal/experiment"
	"github.com/sparkrepro/repro/internal/judge"
	"github.com/sparkrepro/repro/internal/measure/progress"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/internal/sys/process"
)

// A Cell is one thing to measure: a task on one build.
type Cell struct {
	experiment.Task
	// Build tells the cells of one task apart. It is empty if there is only one build.
	Build string
	On    backend.Backend
	// Rounds, unless zero, gives the cell fewer first rounds than the loop's.
	Rounds int
	// Deferred gives it none, so that it is measured only when a question asks.
	Deferred bool
}

// A Loop takes samples in rounds, until its questions are answered or its budget is spent.
// The samples of a round are taken close together, so that they form pairs.
type Loop struct {
	Cells []Cell
	// Log takes each sample. Any that it holds already are not taken again, which is how a run resumes.
	Log *store.Log
	// Rounds is the number of first rounds, which every cell gets.
	Rounds int
	// Ask returns what the samples so far leave undecided. If it is nil, the first rounds are all.
	Ask func([]store.Sample) []judge.Question
	// Budget bounds the time of the later rounds, those in the log included. Only required questions overrun it.
	Budget time.Duration
	// Start is when the clock of the samples began.
	Start time.Time
	// Now is the clock. Nil means the real one.
	Now func() time.Time
	// Out takes progress.
	Out io.Writer

	tasks []*task
	named map[string]*task
	spent time.Duration
	meter *progress.Meter
}

// OrderSeed is fixed, so that two runs of one plan measure in the same order.
const OrderSeed = 1

// A task is the cells of one name, which are measured back to back, and what the log holds of them.
type task struct {
	cells []Cell
	taken map[slot]bool
	// took has the time of each build's last sample, less its set-up.
	took map[string]time.Duration
	// warm holds the builds that have had their warm-up runs.
	warm map[string]bool
	// ended is set once a sample failed, or the first could not run. There is then nothing to pair, so none follows.
	ended bool
}

type slot struct {
	build string
	round int
}

func (t *task) rounds() int { return len(t.taken) / len(t.cells) }

func (l *Loop) firstRounds(t *task) int {
	if t.cells[0].Deferred {
		return 0
	}
	return min(l.Rounds, cmp.Or(t.cells[0].Rounds, l.Rounds))
}

// cost is the time that one more round should take, or zero before the first.
func (t *task) cost() time.Duration { return lo.Sum(lo.Values(t.took)) }

// Run measures. If it returns an error, the log holds every sample that finished.
func (l *Loop) Run(ctx context.Context) error {
	lastRound := l.setUp()
	l.meter = progress.Start(l.Out)
	defer l.meter.Stop()
	if err := l.prepare(ctx); err != nil {
		return err
	}
	for round := 1; round <= l.Rounds; round++ {
		// A cell that got later rounds before a resume may have its number already.
		short := lo.Filter(shuffled(l.tasks, random(round)), func(t *task, _ int) bool { return t.rounds() < l.firstRounds(t) })
		if err := l.measure(ctx, short, round, l.firstStatus); err != nil {
			return err
		}
	}
	l.meter.Stop()
	// A resumed loop first completes the round in which it was stopped.
	for round := max(l.Rounds+1, lastRound); l.Ask != nil; round++ {
		start := l.Now()
		questions := l.Ask(l.Log.Samples)
		l.spent += l.Now().Sub(start) // With thousands of rows, judging can take longer than measuring.
		plan := l.plan(questions)
		if len(plan.chosen) == 0 {
			break
		}
		if err := l.measure(ctx, l.tasksOf(plan.chosen, round), round, func() string { return l.laterStatus(plan) }); err != nil {
			return err
		}
	}
	return nil
}

func (l *Loop) setUp() (lastRound int) {
	if l.named = map[string]*task{}; l.Now == nil {
		l.Now = time.Now
	}
	for _, cell := range l.Cells {
		if l.named[cell.Name] == nil {
			l.named[cell.Name] = &task{taken: map[slot]bool{}, took: map[string]time.Duration{}, warm: map[string]bool{}}
			l.tasks = append(l.tasks, l.named[cell.Name])
		}
		l.named[cell.Name].cells = append(l.named[cell.Name].cells, cell)
	}
	for _, sample := range l.Log.Samples {
		if l.named[sample.Cell] != nil {
			l.count(sample)
			lastRound = max(lastRound, sample.Round)
		}
	}
	return lastRound
}

func (l *Loop) count(sample store.Sample) {
	t, took := l.named[sample.Cell], time.Duration(sample.Took*float64(time.Second))
	t.taken[slot{sample.Build, sample.Round}], t.took[sample.Build] = true, took-time.Duration(sample.SetUp*float64(time.Second))
	// A benchmark that skips itself only now and then loses just that round.
	t.ended = t.ended || sample.Status == store.Failed || sample.Status == store.NotRun && (sample.Round == 1 || t.cells[0].Deferred && len(t.taken) == 1)
	if sample.Round > l.Rounds {
		l.spent += took
	}
}

// prepare comes before all samples, so that none shares the machine with a generator's aftermath.
// A backend remembers its errors, so they are recorded when their cell's turn comes.
func (l *Loop) prepare(ctx context.Context) error {
	announce := sync.OnceFunc(func() { l.meter.Say("generating inputs and checking answers") })
	for _, cell := range l.Cells {
		// A command's build counts only until the next, so it runs with its sample.
		if t := l.named[cell.Name]; backend.HasWorkload(cell.Task) && !t.ended && (t.rounds() < l.Rounds || l.Ask != nil) {
			announce()
			_ = cell.On.Prepare(ctx, cell.Task)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// Each round has an order of its own, so that a machine which drifts treats all cells alike.
func random(round int) *rand.Rand { return rand.New(rand.NewPCG(OrderSeed, uint64(round))) }

func shuffled[T any](items []T, random *rand.Rand) []T {
	return lo.Map(random.Perm(len(items)), func(from, _ int) T { return items[from] })
}

// tasksOf keeps the cells of a question together, since noise cancels best between neighbours.
func (l *Loop) tasksOf(questions []judge.Question, round int) (tasks []*task) {
	random := random(round)
	for _, q := range shuffled(questions, random) {
		for _, name := range shuffled(q.Cells, random) {
			tasks = append(tasks, l.named[name])
		}
	}
	return lo.Uniq(tasks)
}

func (l *Loop) measure(ctx context.Context, tasks []*task, round int, status func() string) error {
	for _, t := range tasks {
		if t.ended {
			continue
		}
		// The build that goes first changes every round, so that neither drift nor a warm start favours one.
		for i, first := 0, t.rounds(); i < len(t.cells); i++ {
			cell := t.cells[(first+i)%len(t.cells)]
			if t.taken[slot{cell.Build, round}] {
				continue
			}
			l.meter.Show(status)
			if err := l.sample(ctx, cell, round); err != nil {
				return err
			}
		}
	}
	return nil
}

// warmUp runs before the first sample that this loop takes of a cell, so again after a resume.
func (l *Loop) warmUp(ctx context.Context, cell Cell, round int) error {
	warm := l.named[cell.Name].warm
	for i := 0; i < cell.Warmup && !warm[cell.Build]; i++ {
		if _, err := cell.On.Measure(ctx, cell.Task, round); err != nil {
			return fmt.Errorf("in the warm-up: %w", err)
		}
	}
	warm[cell.Build] = true
	return nil
}

func (l *Loop) sample(ctx context.Context, cell Cell, round int) error {
	var sample store.Sample
	pauses := process.Pauses()
	err := l.warmUp(ctx, cell, round)
	start := l.Now()
	if err == nil {
		// A backend records some things only in round 1, which a deferred cell has missed.
		sample, err = cell.On.Measure(ctx, cell.Task, lo.Ternary(cell.Deferred && len(l.named[cell.Name].taken) == 0, 1, round))
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case process.Pauses() != pauses:
		l.meter.Say("%s was paused, so its sample is taken again", cell.Name)
		return l.sample(ctx, cell, round)
	case err != nil:
		sample = backend.Unmeasured(cell.Task, round, err)
	}
	if sample.Status == store.Failed {
		l.meter.Say("%s failed: %v", strings.TrimSpace(cell.Build+" "+cell.Name), cmp.Or(err, errors.New(sample.Reason)))
	}
	sample.Cell, sample.Build, sample.Round = cell.Name, cell.Build, round
	sample.At, sample.Took = start.Sub(l.Start).Round(time.Millisecond).Seconds(), l.Now().Sub(start).Round(time.Microsecond).Seconds()
	l.count(sample)
	return l.Log.Append(sample)
}
