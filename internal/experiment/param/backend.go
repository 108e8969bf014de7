package param

import (
	"time"

	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/workloads"
)

// Engine names the default backend: the one that workloads and their experiment files are written for.
const Engine = "engine"

// Concealed stands for a secret in everything that is stored or printed.
const Concealed = "REDACTED"

// A BackendSpec is what a backend declares, so that its cells can be planned before any of them runs.
// Every field but Name may be left out.
type BackendSpec struct {
	// Name is the value of the parameter backend that chooses it.
	Name string
	// Params lists the parameters that only its cells have.
	Params func(*workloads.Workload) []Spec
	// Unlisted finds a parameter of a family that is too large to list.
	Unlisted func(name string) (Spec, bool)
	// Secret reports whether a value must be neither stored nor printed.
	Secret func(name, value string) bool
	// Metrics are those that it measures for every workload.
	Metrics []workloads.Metric

	// Takes may adjust a cell that asks for this backend, or return false to leave it to the engine.
	Takes func(cell store.Params, workload *workloads.Workload) bool
	// Note tells the readers of an experiment what differs from the engine, which its own notes describe.
	Note func(cells []store.Params) string
	// Startup is what each sample costs beyond its job.
	Startup time.Duration
	// Growth makes the data of the smaller profiles so many times larger, for the job to outweigh Startup.
	// The engine's cells in the same experiment grow too, so that the two can be compared.
	Growth int64
	// AtQuick returns further defaults that a cell has at the quick profile.
	AtQuick func(cell store.Params) store.Params
	// Remote reports whether a cell's memory and scratch files are on other machines.
	Remote func(cell store.Params) bool
}
