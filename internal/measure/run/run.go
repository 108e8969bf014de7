// Package run sets the sampling loop up for experiments: their folder, resuming it, and the recordings beside
// the samples. It leaves the order to package measure, and what is worth measuring to package judge.
package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/backend"
	"github.com/sparkrepro/repro/internal/backend/backends"
	"github.com/sparkrepro/repro/internal/experiment"
	"github.com/sparkrepro/repro/internal/judge"
	"github.com/sparkrepro/repro/internal/measure"
	"github.com/sparkrepro/repro/internal/measure/progress"
	"github.com/sparkrepro/repro/internal/revision"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/internal/sys/cachedir"
	"github.com/sparkrepro/repro/internal/sys/probe"
	"github.com/sparkrepro/repro/internal/text/phrase"
)

// Options say what to run and where to.
type Options struct {
	Catalog     *experiment.Catalog
	Experiments []store.Experiment
	Profile     experiment.Profile
	// Count and Budget are as in the manifest: without a budget, every cell gets Count samples.
	Count  int
	Budget *time.Duration
	// Out is the run folder. Empty means a new one under store.DefaultParent, or with Resume the latest.
	Out    string
	Resume bool
	// Trace also records the block trace of each cell that caches.
	Trace bool
	// Pprof also records a CPU and a heap profile of each cell.
	Pprof bool
	// Answers also records the answer of each job on the user's data.
	Answers bool
	// Log takes progress and warnings.
	Log io.Writer
}

// Run measures the experiments. If it returns no run, nothing was measured. If it returns a run
// and an error, it stopped early, and the folder holds every sample that finished.
func Run(ctx context.Context, options Options) (*store.Run, error) {
	dir, err := cachedir.Open()
	if err != nil {
		return nil, err
	}
	defer func() {
		if err := dir.Close(); err != nil {
			progress.Say(options.Log, "warning: cannot tidy the cache folder: %v", err)
		}
	}()
	own, err := revision.Own(dir)
	if err != nil {
		return nil, err
	}
	tasks := options.Catalog.Tasks(options.Experiments)
	if err := convertData(ctx, options, own, tasks); err != nil {
		return nil, err
	}
	manifest := newManifest(options, own.Digest, dir)
	if err := experiment.Estimated(tasks, 1, own.HasInput).CheckFits(manifest.Host); err != nil {
		return nil, err
	}
	writer, err := openFolder(options, manifest)
	if err != nil {
		return nil, err
	}
	for _, warning := range manifest.Warnings {
		progress.Say(options.Log, "warning: %s", warning)
	}
	opened := backends.Open(backends.Site{Engine: own, Cache: dir, Own: true})
	s := session{options, writer, tasks, opened}
	stopSeries, err := startSeries(writer)
	if err == nil {
		err = errors.Join(s.measure(ctx), stopSeries())
	}
	if err == nil && options.Trace {
		err = s.recordExtra(ctx, traces)
	}
	if err == nil && options.Pprof {
		err = s.recordExtra(ctx, profiles)
	}
	if err == nil && options.Answers {
		err = s.recordAnswers(ctx)
	}
	return &writer.Run, errors.Join(err, opened.Close(), writer.Close())
}

// A session is a run whose folder is open.
type session struct {
	Options
	writer  *store.Writer
	tasks   []experiment.Task
	backend backend.Backend
}

func (o Options) budgetSeconds() *float64 {
	if o.Budget == nil {
		return nil
	}
	return new(o.Budget.Seconds())
}

func (s session) measure(ctx context.Context) error {
	deferred := judge.Deferred(s.Experiments)
	loop := measure.Loop{
		Cells: lo.Map(s.tasks, func(task experiment.Task, _ int) measure.Cell {
			return measure.Cell{Task: task, On: s.backend, Deferred: s.Budget != nil && deferred[task.Name]}
		}),
		Log: &s.writer.Log, Rounds: s.Count, Start: s.writer.Manifest.Started, Out: s.Log,
	}
	if s.Budget != nil {
		loop.Rounds, loop.Budget = judge.ExactRounds, *s.Budget
		loop.Ask = func([]store.Sample) []judge.Question { return judge.From(&s.writer.Run).Questions() }
	}
	stored := len(s.writer.Samples)
	if stored > 0 {
		progress.Say(s.Log, "resuming %s, which has %s", s.writer.Dir, phrase.Count(stored, "sample"))
	} else if len(s.tasks) > 0 {
		progress.Say(s.Log, "measuring %s at the %s profile, into %s", phrase.Count(len(s.tasks), "cell"), s.Profile, s.writer.Dir)
	}
	if s.Profile == experiment.Paper {
		progress.Say(s.Log, "%s", NewPlan(s.Options).Estimate)
	}
	err := loop.Run(ctx)
	for _, advice := range lo.Uniq(lo.FilterMap(s.writer.Samples[stored:], advise)) {
		progress.Say(s.Log, "%s", advice)
	}
	return err
}

// advise says what the user could do about a sample that measured nothing.
func advise(sample store.Sample, _ int) (string, bool) {
	if ranOutOfDisk(sample) {
		return "free some space, and --resume measures again the cells that failed for want of it", true
	}
	return "not run: " + sample.Reason, sample.Status == store.NotRun
}

func newManifest(options Options, digest string, dir *cachedir.Dir) store.Manifest {
	manifest := store.Manifest{
		Started: time.Now().UTC().Truncate(time.Millisecond), Build: revision.Stamp(digest), Profile: string(options.Profile),
		Count: options.Count, BudgetSeconds: options.budgetSeconds(), OrderSeed: measure.OrderSeed, Host: probe.Host(dir.Scratch), Experiments: options.Experiments,
	}
	manifest.GPUs, _ = probe.GPUs() // A cell that needs a card says why there is none.
	manifest.Warnings = append(probe.Warnings(manifest.Host), probe.GPUWarnings()...)
	if dir.Shared {
		manifest.Warnings = append(manifest.Warnings, "Another repro run was measuring on this machine, so the timings of both suffer.")
	}
	return manifest
}

func openFolder(options Options, manifest store.Manifest) (writer *store.Writer, err error) {
	out := options.Out
	switch {
	case out == "" && options.Resume:
		out, err = store.Latest(store.DefaultParent)
	case out == "":
		out, err = store.NewDir(store.DefaultParent, manifest.Started)
	}
	if err != nil {
		return nil, err
	}
	if !options.Resume || !store.IsRun(out) {
		return store.Create(out, manifest)
	}
	return store.Reopen(out, func(stored *store.Run) error {
		if err := checkResumable(options.Catalog, stored.Manifest, manifest); err != nil {
			return fmt.Errorf("cannot resume %s: %w", out, err)
		}
		stored.Manifest, stored.Samples = resumed(stored.Manifest, manifest), slices.DeleteFunc(stored.Samples, ranOutOfDisk)
		return nil
	})
}
