// Package spark is the Spark backend: it measures a cell by submitting the workload's Scala form to Apache Spark.
// It leaves finding Spark and compiling for it to internal/spark, and inputs and checks to the engine backend.
package spark

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/backend"
	"github.com/sparkrepro/repro/internal/backend/engine"
	"github.com/sparkrepro/repro/internal/backend/worker"
	"github.com/sparkrepro/repro/internal/experiment"
	"github.com/sparkrepro/repro/internal/experiment/param"
	"github.com/sparkrepro/repro/internal/spark"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/internal/sys/cachedir"
	"github.com/sparkrepro/repro/internal/sys/probe"
	"github.com/sparkrepro/repro/workloads"
)

// Backend measures cells on Spark. It looks for Spark only when a cell needs it.
type Backend struct {
	// engine generates the inputs and checks the answers.
	engine *engine.Engine
	dir    *cachedir.Dir

	install spark.Install
	jar     backend.Memo[string]
	// archived is set once a run has tried to leave an archive of classes.
	archived bool
	sizings  backend.Memo[sizing]
	firsts   backend.Memo[workloads.Answer] // by job
	checked  backend.Memo[store.Answer]     // by job and digest

	// idle has the warm JVMs, with the last used at its end. Together they may hold spareMemory.
	idle        []*warmJVM
	spareMemory func() int64
}

// New returns the backend.
func New(engine *engine.Engine, dir *cachedir.Dir) *Backend {
	return &Backend{engine: engine, dir: dir, spareMemory: sync.OnceValue(func() int64 {
		const ifUnknown = 8 << 30
		usable, known := probe.Host(dir.Scratch).UsableMemory()
		return lo.Ternary(known, usable, ifUnknown) / 4 * 3 // The rest is for the page cache, and for other samples.
	})}
}

// Prepare compiles the workloads, generates the task's input and, if its memory is limited, finds the cached size.
func (b *Backend) Prepare(ctx context.Context, task experiment.Task) error {
	_, err := b.prepare(ctx, task)
	return err
}

// Measure takes a sample in a new JVM or a warm one, and fails it unless its answer passes the workload's independent check.
func (b *Backend) Measure(ctx context.Context, task experiment.Task, round int) (store.Sample, error) {
	job, err := b.prepare(ctx, task)
	if err != nil {
		return store.Sample{}, err
	}
	done, err := lo.Ternary(job.Params[jvmParam] == warm, b.submitWarm, b.submit)(ctx, job)
	if err != nil {
		return store.Sample{}, err
	}
	if err := b.holdToFirst(ctx, job, done.Decode()); err != nil {
		return store.Sample{}, err
	}
	sample := done.sample(job, round)
	key := fmt.Sprintf("%q %s %s", task.Stated(workloads.Algorithm), done.Decode().Digest(), task.AnswerFile)
	sample.Answer, err = b.checked.Do(ctx, key, func() (store.Answer, error) { return b.engine.Check(ctx, task, done.Answer) })
	return sample, err
}

func (b *Backend) prepare(ctx context.Context, task experiment.Task) (job job, err error) {
	job.Task = task
	if err := supported(task.Params, task.Values); err != nil {
		return job, err
	}
	if job.jar, err = b.jar.Do(ctx, "", func() (string, error) { return b.compile(ctx) }); err != nil {
		return job, err
	}
	if job.input, err = b.engine.Input(ctx, task); err != nil {
		return job, err
	}
	if task.Values.Data != "" {
		shape, err := worker.ReadShape(job.input)
		if err != nil {
			return job, err
		}
		if job.Params, err = task.Values.Specs.Sized(task.Params, shape.Sizes); err != nil {
			return job, err
		}
	}
	if job.inputBytes, err = sizeOf(job.input); err == nil && job.limited() {
		job.sizing, err = b.size(ctx, job)
	}
	job.classes = b.sharedClasses(job)
	return job, err
}

func supported(params store.Params, values param.Values) error {
	if name := values.Specs.Workload.Name; !lo.HasKey(heapPerInputByte, name) {
		return backend.NotRun(fmt.Sprintf("the workload %s runs only on the engine", name))
	}
	if method := values.Method; method != "" && !isStorageLevel(method) && !slices.Contains(spark.PluginMethods, string(method)) {
		return backend.NotRun(fmt.Sprintf("the method %s runs only on the engine", method))
	}
	if params[jvmParam] == warm && !isLocal(params[masterParam]) {
		return backend.NotRun("a cluster starts new executors for every job, so only local mode has a warm JVM; set jvm=fresh")
	}
	if values.Objects && values.Data != "" {
		return backend.NotRun("the jobs over objects take only generated input; set records=arrays")
	}
	return nil
}

func (b *Backend) compile(ctx context.Context) (jar string, err error) {
	if b.install, err = spark.Find(); err != nil {
		return "", backend.NotRun(err.Error())
	}
	return b.install.JobsJar(ctx, b.dir)
}

func sizeOf(folder string) (size int64, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return 0, err
		}
		size += info.Size()
	}
	return size, err
}
