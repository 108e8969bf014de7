// Package backend turns a cell into a child process, and the process into a sample.
// It keeps no order and stores nothing.
package backend

import (
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/sparkrepro/repro/internal/param"
	"github.com/sparkrepro/repro/internal/record"
)

// Task is one process's worth of work. It serves every cell with its name.
type Task struct {
	Name   string
	Params record.Params
	// Secrets are the real values of the Params that are concealed. No error may hold one.
	Secrets record.Params
	// Command is nil for a workload. Neither it nor Build has its placeholders filled in.
	Build, Command []string
	Timeout        time.Duration
	// Timeline is set if a figure draws the task's drops.
	Timeline bool
	// TraceFile, if set, is where the engine writes the block trace. Recording it spoils the timings.
	TraceFile string
	// PprofStem, if set, starts the paths of a CPU and a heap profile, which spoil them too.
	PprofStem string
}

// Tasks lists the distinct tasks of the experiments, in order.
func Tasks(experiments []record.Experiment) []Task {
	var tasks []Task
	index := map[string]int{}
	for _, experiment := range experiments {
		for _, cell := range experiment.Cells {
			if _, seen := index[cell.Name]; !seen {
				index[cell.Name] = len(tasks)
				tasks = append(tasks, Task{Name: cell.Name, Params: without(cell.Params, param.Call), Secrets: cell.Secrets, Build: experiment.Build, Command: experiment.Command})
			}
			task := &tasks[index[cell.Name]]
			task.Timeout = max(task.Timeout, time.Duration(experiment.TimeoutSeconds*float64(time.Second)))
			task.Timeline = task.Timeline || slices.ContainsFunc(experiment.Show, func(show record.Show) bool {
				return show.Form == record.ShowTimeline && show.Where.Matches(cell.Params)
			})
		}
	}
	return tasks
}

func without(params record.Params, name string) record.Params {
	rest := record.Params{}
	for key, value := range params {
		if key != name {
			rest[key] = value
		}
	}
	return rest
}

// Backend measures tasks. Its methods are for one goroutine, since two samples at once would spoil both.
type Backend interface {
	// Prepare does what a task needs once and untimed. Measure calls it too, so calling it first only moves the wait.
	Prepare(ctx context.Context, task Task) error
	// Measure takes one sample in a fresh process. Rounds count from 1.
	Measure(ctx context.Context, task Task, round int) (record.Sample, error)
}

// ErrUnsupported is in the error for a task that the worker's build does not know.
var ErrUnsupported = errors.New("unsupported")

// notRunError is the error for a task that needs something absent.
type notRunError struct {
	reason      string
	unsupported bool
}

func (e *notRunError) Error() string { return e.reason }

func (e *notRunError) Is(target error) bool { return e.unsupported && target == ErrUnsupported }

// Unmeasured is the sample that records an error of Prepare or Measure: not-run or failed, with the reason.
func Unmeasured(task Task, round int, err error) record.Sample {
	sample := record.Sample{Cell: task.Name, Round: round, Status: record.Failed, Reason: withoutPaths(err.Error())}
	if _, lacking := errors.AsType[*notRunError](err); lacking {
		sample.Status = record.NotRun
	}
	return sample
}

var folders = regexp.MustCompile(`(^|[\s"'(=\[<,\x60]|file:/*)/(?:[^\s/"',]+/)+`)

// withoutPaths cuts absolute paths down to their last name, since a reason is stored and may be published.
func withoutPaths(reason string) string {
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 {
		reason = regexp.MustCompile(`\B`+regexp.QuoteMeta(home)+`\b`).ReplaceAllString(reason, "/home")
	}
	return folders.ReplaceAllString(reason, "$1…/")
}
