package offloadjob_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/kernel"
	"github.com/sparkrepro/repro/workloads/sort"
	"github.com/sparkrepro/repro/workloads/sum"
)

// An input is a workload's generated files, of 80,000 bytes unless args say otherwise.
type input struct {
	workload *workloads.Workload
	dir      string
	args     workloads.Args
}

func generate(t *testing.T, w *workloads.Workload, set workloads.Args) input {
	in := input{w, t.TempDir(), workloads.Args{}}
	for _, param := range w.Params {
		in.args[param.Name] = param.Default
	}
	maps.Copy(in.args, workloads.Args{"seed": "1", "integers": "20000", "pairs": "10000", "bytes": "80000", "partitions": "3"})
	maps.Copy(in.args, set)
	if err := w.Generate(t.Context(), in.dir, in.args); err != nil {
		t.Fatal(err)
	}
	return in
}

// run returns a checked result. It skips the test if the device is not there.
func (in input) run(t *testing.T, set workloads.Args) workloads.Result {
	t.Helper()
	c, err := engine.New(engine.Options{ScratchDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	args := maps.Clone(in.args)
	maps.Copy(args, set)
	result, err := in.workload.Run(t.Context(), workloads.Job{Engine: c, Input: in.dir, Args: args})
	if _, absent := errors.AsType[*workloads.Unavailable](err); absent && args["device"] == "cuda" {
		t.Skip(err)
	}
	if err := errors.Join(err, in.workload.Check(t.Context(), in.dir, args, result.Answer)); err != nil {
		t.Fatal(err)
	}
	for _, row := range result.Calls {
		for unit, value := range row {
			declared := slices.ContainsFunc(in.workload.Metrics, func(m workloads.Metric) bool { return m.Unit == unit })
			if !declared || !(value >= 0) || math.IsInf(value, 0) {
				t.Errorf("%s is %v; declared: %v", unit, value, declared)
			}
		}
	}
	if len(result.Calls) != in.workload.Calls {
		t.Fatalf("%d calls, want %d", len(result.Calls), in.workload.Calls)
	}
	return result
}

func TestEveryDeviceGivesTheCheckedAnswer(t *testing.T) {
	for _, in := range []input{
		generate(t, sum.Workload, nil),
		generate(t, sum.Workload, workloads.Args{"integers": "1"}),
		generate(t, sum.Workload, workloads.Args{"operator": "reduce"}),
		generate(t, sort.Workload, workloads.Args{"pairs": "200000"}), // enough for equal keys
		generate(t, sort.Workload, workloads.Args{"pairs": "1"}),
		generate(t, kernel.Workload, workloads.Args{"kernel": "sum"}),
		generate(t, kernel.Workload, workloads.Args{"kernel": "sort", "bytes": "8007"}),
	} {
		params := in.workload.Params
		for _, device := range params[slices.IndexFunc(params, func(p workloads.Param) bool { return p.Name == "device" })].Choices {
			t.Run(in.workload.Name+"/"+device, func(t *testing.T) {
				answer := in.run(t, workloads.Args{"device": device}).Answer
				if device != "cpu" {
					return
				}
				answer.Ints[len(answer.Ints)-1]++
				for _, wrong := range []workloads.Answer{answer, {}} {
					if in.workload.Check(t.Context(), in.dir, in.args, wrong) == nil {
						t.Errorf("the check passed the wrong answer %v", wrong)
					}
				}
			})
		}
	}
}

func TestReduceWrapsWhereTheLoopDoesNot(t *testing.T) {
	in := generate(t, sum.Workload, workloads.Args{"device": "none"})
	whole, wrapped := in.run(t, nil).Answer.Ints[0], in.run(t, workloads.Args{"operator": "reduce"}).Answer.Ints[0]
	if whole == wrapped || int64(int32(whole)) != wrapped {
		t.Errorf("the loop gives %d, and Reduce %d", whole, wrapped)
	}
}

func TestWhichCallsCollectAndUpload(t *testing.T) {
	for _, w := range []*workloads.Workload{sum.Workload, sort.Workload} {
		in := generate(t, w, workloads.Args{"device": "cpu"})
		for _, c := range []struct{ datasets, residency, want string }{
			{"1", "last", "1/80000 0/0 0/0 0/0 0/0"},
			{"2", "last", "1/80000 1/80000 0/80000 0/80000 0/80000"},
			{"2", "all", "1/80000 1/80000 0/0 0/0 0/0"},
		} {
			var got []string
			for _, row := range in.run(t, workloads.Args{"datasets": c.datasets, "residency": c.residency}).Calls {
				got = append(got, fmt.Sprint(row["collects/op"], "/", row["upload-B/op"]))
				phases := 0.0
				for unit, value := range row {
					if strings.HasSuffix(unit, "-sec/op") {
						phases += value
					}
				}
				if math.Abs(phases-row["sec/op"]) > 1e-9 {
					t.Errorf("the phases add up to %v: %v", phases, row)
				}
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("%s with %+v: collects/bytes uploaded are %q", w.Name, c, got)
			}
		}
	}
}

func TestBitonicNeedsACard(t *testing.T) {
	for device, valid := range map[string]bool{"cuda": true, "cpu": false, "auto": false, "none": false} {
		if err := sort.Workload.Validate(workloads.Args{"device": device, "algorithm": "bitonic"}); (err == nil) != valid {
			t.Errorf("bitonic on %s: %v", device, err)
		}
	}
}
