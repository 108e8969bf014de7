package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sparkrepro/repro/internal/backend"
	"github.com/sparkrepro/repro/internal/param"
	"github.com/sparkrepro/repro/internal/progress"
	"github.com/sparkrepro/repro/internal/record"
)

// recordTraces runs each cell that caches once more, to record its block trace. No sample
// pays for the recording, and a resumed run keeps the traces that it has.
func (s *session) recordTraces(ctx context.Context, engine *backend.Engine) error {
	dir, err := filepath.Abs(filepath.Join(s.writer.Dir, record.TracesDir))
	if err != nil {
		return err
	}
	samples := s.writer.ByCell()
	tasks := slices.DeleteFunc(backend.Tasks(s.writer.Manifest.Experiments), func(task backend.Task) bool {
		return !slices.ContainsFunc(samples[task.Name], func(sample record.Sample) bool { return sample.Cache != nil }) ||
			task.Params[param.Backend] != "engine"
	})
	if len(tasks) == 0 {
		progress.Say(s.log, "warning: --trace recorded nothing, since no cell ran a cache workload on the engine")
		return nil
	}
	progress.Say(s.log, "recording traces into %s", filepath.Join(s.writer.Dir, record.TracesDir))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, task := range tasks {
		task.TraceFile = filepath.Join(dir, traceName.Replace(strings.ToLower(task.Name))+".csv")
		if _, err := os.Stat(task.TraceFile); err == nil {
			continue
		}
		if _, err := engine.Measure(ctx, task, 0); err != nil {
			return fmt.Errorf("cannot record the trace of %s: %w", task.Name, err)
		}
	}
	return nil
}

var traceName = strings.NewReplacer("/", "_")
