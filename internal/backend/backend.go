// Package backend turns a cell into a child process, and the process into a sample.
// It keeps no order and stores nothing.
package backend

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sparkrepro/repro/internal/experiment"
	"github.com/sparkrepro/repro/internal/store"
)

// Backend measures tasks. Its methods are for one goroutine, since two samples at once would spoil both.
type Backend interface {
	// Prepare does what a task needs once and untimed. Measure calls it too, so calling it first only moves the wait.
	Prepare(ctx context.Context, task experiment.Task) error
	// Measure takes one sample in a child process, and leaves its cell, round and time to the caller. Rounds count from 1.
	Measure(ctx context.Context, task experiment.Task, round int) (store.Sample, error)
}

// notRunError is the error for a task that needs something absent.
type notRunError struct{ error }

// Unmeasured is the sample that records an error of Prepare or Measure: not-run or failed, with the reason.
func Unmeasured(task experiment.Task, round int, err error) store.Sample {
	sample := store.Sample{Cell: task.Name, Round: round, Status: store.Failed, Reason: withoutPaths(err.Error())}
	if _, lacking := errors.AsType[notRunError](err); lacking {
		sample.Status = store.NotRun
	}
	return sample
}

var folders = regexp.MustCompile(`(^|[\s"'(=\[<,\x60]|file:/*)/(?:[^\s/"',]+/)+`)

// withoutPaths cuts absolute paths down to their last name, since a reason is stored and may be published.
func withoutPaths(reason string) string {
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 {
		reason = regexp.MustCompile(`\B`+regexp.QuoteMeta(home)+`\b`).ReplaceAllString(reason, "/home")
	}
	return folders.ReplaceAllStringFunc(reason, func(path string) string {
		if strings.HasSuffix(path, " /dev/") { // A device's path is the same everywhere, and its name alone says little.
			return path
		}
		return folders.ReplaceAllString(path, "$1…/")
	})
}

// NotRun returns the error for a task that needs something absent. The reason should name the fix.
func NotRun(reason string) error { return notRunError{errors.New(reason)} }

// WithLog adds the end of a process's log to its error.
func WithLog(who string, err error, log string) error {
	if log == "" {
		return fmt.Errorf("%s: %w", who, err)
	}
	return fmt.Errorf("%s: %w; its log ends:\n%s", who, err, log)
}

// Preparation is the time limit of the generator and of the single-threaded check, which may far outlast a sample.
func Preparation(task experiment.Task) time.Duration { return max(5*task.Timeout, time.Hour) }

// HasWorkload reports whether a task runs one of the binary's workloads, and not a command or a Go benchmark.
func HasWorkload(task experiment.Task) bool { return task.Command == nil && len(task.Params) > 0 }

// OutOfDisk reports whether a failure was for want of space, which says nothing of what was being run.
// The error came from another process, so only its text is left.
func OutOfDisk(reason string) bool {
	return slices.ContainsFunc([]error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}, func(full error) bool {
		return strings.Contains(strings.ToLower(reason), full.Error())
	})
}
