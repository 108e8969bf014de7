// Package jobtest runs the cache workloads for their tests, on the real engine
// and real files.
package jobtest

import (
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/internal/rows"
)

// Args returns the workload's defaults, changed by settings of the form name=value.
func Args(w *workloads.Workload, settings ...string) workloads.Args {
	args := workloads.Args{"seed": "1"}
	for _, param := range w.Params {
		args[param.Name] = param.Default
	}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if _, declared := args[name]; !declared {
			panic(w.Name + " has no parameter " + name)
		}
		args[name] = value
	}
	return args
}

// Input is a workload with its files.
type Input struct {
	Dir  string
	Args workloads.Args
	// GivenFloats is how many of the answer's first floats the check takes as given.
	GivenFloats int

	workload *workloads.Workload
	settings []string
}

// New generates an input.
func New(t *testing.T, w *workloads.Workload, settings ...string) Input {
	t.Helper()
	in := Input{Dir: t.TempDir(), Args: Args(w, settings...), workload: w, settings: settings}
	if err := w.Generate(t.Context(), in.Dir, in.Args); err != nil {
		t.Fatal(err)
	}
	return in
}

// FromText makes an input from the text of each partition.
func FromText(t *testing.T, w *workloads.Workload, partitions []string, settings ...string) Input {
	t.Helper()
	in := Input{Dir: t.TempDir(), Args: Args(w, settings...), workload: w}
	in.Args["input"], in.Args["partitions"] = "text", strconv.Itoa(len(partitions))
	for p, text := range partitions {
		if err := os.WriteFile(rows.In(in.Dir, in.Args).Path(p), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return in
}

func (in Input) run(t *testing.T, options engine.Options) (workloads.Answer, engine.Stats) {
	t.Helper()
	options.ScratchDir = t.TempDir()
	c, err := engine.New(options)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	result, err := in.workload.Run(t.Context(), workloads.Job{Engine: c, Input: in.Dir, Args: in.Args})
	if err != nil {
		t.Fatal(err)
	}
	return result.Answer, c.Stats()
}

func (in Input) check(t *testing.T, answer workloads.Answer) error {
	return in.workload.Check(t.Context(), in.Dir, in.Args, answer)
}

// Verified runs the job with no memory limit, and returns its answer if the check accepts it.
func (in Input) Verified(t *testing.T) workloads.Answer {
	t.Helper()
	answer, _ := in.run(t, engine.Options{BufferedIO: true})
	if err := in.check(t, answer); err != nil {
		t.Fatalf("%v: %v", in.Args, err)
	}
	return answer
}

// WantFootprint compares the workload's estimate of its files with a disk-only run.
func (in Input) WantFootprint(t *testing.T) {
	t.Helper()
	estimate := in.workload.Footprint(in.Args)
	_, stats := in.run(t, engine.Options{Method: engine.MethodDiskOnly, BufferedIO: true})
	var input int64
	for p := range in.Args.Int("partitions") {
		info, err := os.Stat(rows.In(in.Dir, in.Args).Path(p))
		if err != nil {
			t.Fatal(err)
		}
		input += info.Size()
	}
	for what, ratio := range map[string]float64{
		"input":   estimate.Input / float64(input),
		"scratch": estimate.Scratch / float64(stats.PeakCachedBytes+stats.ShuffleWriteBytes),
	} {
		if ratio < 0.5 || ratio > 2 {
			t.Errorf("the estimate of %s is %.2f times what a run took", what, ratio)
		}
	}
}

// Ranges holds the lowest and highest value of some parameters.
type Ranges map[string][2]int

// Random yields inputs with parameters drawn from ranges, the same ones in every run.
func Random(t *testing.T, w *workloads.Workload, ranges Ranges) iter.Seq[Input] {
	return func(yield func(Input) bool) {
		for seed := range uint64(25) {
			rng, settings := rand.New(rand.NewPCG(seed, 0)), []string{fmt.Sprint("seed=", seed)}
			for _, name := range slices.Sorted(maps.Keys(ranges)) {
				low, high := ranges[name][0], ranges[name][1]
				settings = append(settings, fmt.Sprint(name, "=", low+rng.IntN(high-low+1)))
			}
			if !yield(New(t, w, settings...)) {
				return
			}
		}
	}
}
