package spark

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/internal/experiment/param"
	"github.com/sparkrepro/repro/internal/spark"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/internal/sys/process"
)

const (
	// warmUpRuns leave a job within about a tenth of the time on which it settles.
	warmUpRuns = 4
	doneLine   = "repro: done"
	// besideHeap is about what a JVM with Spark in it takes for code, classes and threads.
	besideHeap = 512 * mebibyte
)

// methodParams are those in which the jobs of one JVM may differ.
var methodParams = []string{param.Method, param.Window, param.ReadBypassFrom, param.WriteBypassBelow, sizesParam}

// A warmJVM runs one job after another, each in a new Spark context. Cells that differ only in
// how they cache share one, so that whatever its compiler made of the code weighs on all alike.
type warmJVM struct {
	*process.Resident
	// launch has the settings and the job that it started with, and bytes is the memory that it may come to hold.
	launch, scratch string
	bytes           int64
}

// submitWarm runs the job in its warm JVM. One in which a job failed is not trusted with another.
func (b *Backend) submitWarm(ctx context.Context, job job) (done result, err error) {
	start := time.Now()
	jvm, err := b.warmJVMFor(ctx, job)
	if err != nil {
		return done, err
	}
	setUp := time.Since(start).Round(time.Millisecond)
	if done, err = jvm.run(ctx, job); err != nil {
		return done, errors.Join(err, jvm.close())
	}
	b.idle, done.setUp = append(b.idle, jvm), setUp
	for _, executor := range done.Executors {
		delete(executor.Metrics, store.PeakRSS) // It is that of all the JVM's jobs.
	}
	return done, done.trust(job)
}

// warmJVMFor takes the job's JVM from the idle ones, or starts it and warms it up.
func (b *Backend) warmJVMFor(ctx context.Context, job job) (*warmJVM, error) {
	settings, err := job.settings("")
	if err != nil {
		return nil, err
	}
	launch := fmt.Sprintf("%q %q", lo.OmitBy(settings, isPerJob), lo.OmitByKeys(job.Params, methodParams))
	if jvm, found := lo.Find(b.idle, func(jvm *warmJVM) bool { return jvm.launch == launch }); found {
		b.idle = lo.Without(b.idle, jvm)
		if !jvm.Ended() {
			return jvm, nil
		}
		if err := jvm.close(); err != nil { // It was killed while it waited, which says nothing of this job.
			return nil, err
		}
	}
	jvm := &warmJVM{launch: launch, bytes: footprint(settings)}
	if err := b.closeIdleBeyond(b.spareMemory() - jvm.bytes); err != nil {
		return nil, err
	}
	if err := b.start(jvm, job); err != nil {
		return nil, err
	}
	// The baseline writes, evicts and reads back, so it runs nearly all the code that another method does.
	job.Params = lo.Assign(job.Params, store.Params{param.Method: string(engine.Baseline)})
	for range warmUpRuns {
		if _, err := jvm.run(ctx, job); err != nil {
			return nil, errors.Join(fmt.Errorf("in the warm-up: %w", err), jvm.close())
		}
	}
	return jvm, nil
}

// footprint is the memory that a JVM with these settings may come to hold.
func footprint(settings spark.Settings) int64 {
	return spark.HeapBytes(settings["spark.driver.memory"]) + besideHeap
}

// isPerJob picks our own settings, which a context reads when it starts.
func isPerJob(name, _ string) bool { return strings.HasPrefix(name, "spark.repro.") }

func (b *Backend) start(jvm *warmJVM, job job) (err error) {
	if jvm.scratch, err = os.MkdirTemp(b.dir.Scratch, "spark-"); err != nil {
		return err
	}
	settings, err := job.settings(jvm.scratch)
	if err != nil {
		return err
	}
	spec, err := b.install.Command(lo.OmitBy(settings, isPerJob), jvm.scratch, "--class", "repro.jobs.Resident", job.jar, doneLine)
	if err == nil {
		jvm.Resident, err = process.StartResident(spec, doneLine)
	}
	return err
}

func (jvm *warmJVM) run(ctx context.Context, job job) (result, error) {
	settings, err := job.settings(jvm.scratch)
	if err != nil {
		return result{}, err
	}
	resultFile := filepath.Join(jvm.scratch, "result.json")
	defer os.Remove(resultFile)
	request, err := json.Marshal(map[string]any{"args": job.args(resultFile), "settings": lo.PickBy(settings, isPerJob)})
	if err != nil {
		return result{}, err
	}
	log, err := jvm.Ask(ctx, request, job.Timeout)
	return job.read(resultFile, log, err)
}

func (jvm *warmJVM) close() error {
	jvm.Close()
	return os.RemoveAll(jvm.scratch)
}

// closeIdleBeyond ends the JVMs that have waited longest, until the others hold at most so many bytes.
func (b *Backend) closeIdleBeyond(bytes int64) (err error) {
	for len(b.idle) > 0 && lo.SumBy(b.idle, func(jvm *warmJVM) int64 { return jvm.bytes }) > bytes {
		err, b.idle = errors.Join(err, b.idle[0].close()), b.idle[1:]
	}
	return err
}

// Close ends the warm JVMs.
func (b *Backend) Close() error { return b.closeIdleBeyond(0) }
