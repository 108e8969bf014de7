// Package backends lists the backends, and hands each task to its own. What a backend is called, and
// what its cells can say and cost, is declared in its own package.
package backends

import (
	"context"
	"errors"
	"io"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/backend"
	"github.com/sparkrepro/repro/internal/backend/command"
	"github.com/sparkrepro/repro/internal/backend/engine"
	"github.com/sparkrepro/repro/internal/backend/spark"
	"github.com/sparkrepro/repro/internal/backend/submit"
	"github.com/sparkrepro/repro/internal/experiment"
	"github.com/sparkrepro/repro/internal/experiment/param"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/internal/sys/cachedir"
)

// all lists the backends that can run a workload.
var all = []entry{
	{engine.Spec, func(s Site) backend.Backend { return s.Engine }},
	{spark.Spec, func(s Site) backend.Backend { return spark.New(s.Engine, s.Cache) }},
}

type entry struct {
	spec *param.BackendSpec
	open func(Site) backend.Backend
}

// Specs returns the declarations of the backends that can run a workload.
func Specs() []*param.BackendSpec {
	return lo.Map(all, func(e entry, _ int) *param.BackendSpec { return e.spec })
}

// A Site is one build, as its backends see it.
type Site struct {
	// Engine runs the build's workers. It is nil if no task has a workload.
	Engine *engine.Engine
	Cache  *cachedir.Dir
	// Dir is where commands run. Empty means the working folder.
	Dir string
	// Env adds NAME=VALUE entries to the environment of commands.
	Env []string
	// Own is set if the build is the running binary. Any other is reached only through its
	// worker, which runs the engine and answers that it supports no other backend.
	Own bool
}

// A Set is the backends of one build, by name.
type Set map[string]backend.Backend

// Open readies every backend. None starts anything before a task needs it.
func Open(site Site) Set {
	commands := &command.Command{Dir: site.Dir, Env: site.Env}
	set := Set{experiment.CommandBackend: commands, experiment.SubmitBackend: submit.New(commands, site.Cache)}
	for _, e := range all {
		if set[e.spec.Name] = site.Engine; site.Own {
			set[e.spec.Name] = e.open(site)
		}
	}
	return set
}

// Close ends the processes that backends kept between samples.
func (s Set) Close() (err error) {
	for _, opened := range s {
		if closer, keeps := opened.(io.Closer); keeps {
			err = errors.Join(err, closer.Close())
		}
	}
	return err
}

// Prepare does what the task needs once and untimed.
func (s Set) Prepare(ctx context.Context, task experiment.Task) error {
	return s[task.Backend].Prepare(ctx, task)
}

// Measure takes one sample of the task.
func (s Set) Measure(ctx context.Context, task experiment.Task, round int) (store.Sample, error) {
	return s[task.Backend].Measure(ctx, task, round)
}
