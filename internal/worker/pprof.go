package worker

import (
	"bytes"
	"runtime"
	"runtime/pprof"
)

// Pprof holds the profiles of one job, in the form that `go tool pprof` reads.
type Pprof struct {
	CPU  []byte `json:"cpu"`
	Heap []byte `json:"heap"`
}

// startPprof starts a CPU profile, if one is wanted. stop ends it and adds a heap profile, so it
// must come before the engine closes and frees its cache.
func startPprof(wanted bool) (stop func() (*Pprof, error), err error) {
	if !wanted {
		return func() (*Pprof, error) { return nil, nil }, nil
	}
	var cpu, heap bytes.Buffer
	if err := pprof.StartCPUProfile(&cpu); err != nil {
		return nil, err
	}
	return func() (*Pprof, error) {
		pprof.StopCPUProfile()
		runtime.GC() // The heap profile is as of the last collection.
		err := pprof.WriteHeapProfile(&heap)
		return &Pprof{CPU: cpu.Bytes(), Heap: heap.Bytes()}, err
	}, nil
}
