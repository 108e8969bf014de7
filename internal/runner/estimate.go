package runner

import (
	"context"
	"maps"
	"time"

	"github.com/sparkrepro/repro/internal/experiment"
	"github.com/sparkrepro/repro/internal/param"
	"github.com/sparkrepro/repro/internal/progress"
	"github.com/sparkrepro/repro/internal/record"
	"github.com/sparkrepro/repro/workloads"
	"github.com/sparkrepro/repro/workloads/catalog"
)

// pace predicts the time left from each task's last sample, and from their mean for tasks that have none.
type pace struct {
	owed map[string]int
	last map[string]time.Duration
}

func newPace(pending []slot) *pace {
	p := &pace{owed: map[string]int{}, last: map[string]time.Duration{}}
	for _, next := range pending {
		p.owed[next.task.Name]++
	}
	return p
}

func (p *pace) finish(task string, took time.Duration) {
	p.owed[task]--
	p.last[task] = took
}

func (p *pace) abandon(task string) {
	delete(p.owed, task)
	delete(p.last, task)
}

func (p *pace) left() time.Duration {
	var known, sum time.Duration
	unknown := 0
	for task, owed := range p.owed {
		if took, seen := p.last[task]; seen {
			known, sum = known+took*time.Duration(owed), sum+took
		} else {
			unknown += owed
		}
	}
	return known + sum/time.Duration(max(1, len(p.last)))*time.Duration(unknown)
}

// announceEstimate tells the user how long a run at the paper's size will take before they wait for it.
// It measures one cell of each job at the quick size, and scales that up. Nothing of it is stored.
func (s *session) announceEstimate(ctx context.Context, pending []slot) {
	if s.writer.Manifest.Profile != string(experiment.Paper) {
		return
	}
	var total time.Duration
	perSample := map[string]time.Duration{}
	for _, next := range pending {
		if next.task.Command != nil {
			continue
		}
		job := record.BenchmarkName("job", param.Keep(next.task.Params, workloads.Algorithm))
		if _, tried := perSample[job]; !tried {
			preparing, sampling := s.pilot(ctx, next)
			total, perSample[job] = total+preparing, sampling
		}
		total += perSample[job]
	}
	if total > 0 && ctx.Err() == nil {
		progress.Say(s.log, "estimate: %s, scaled up from trials at the quick size", progress.Roughly(total))
	}
}

func (s *session) pilot(ctx context.Context, next slot) (preparing, sampling time.Duration) {
	small := *next.task
	small.Params = maps.Clone(small.Params)
	workload := catalog.Find(small.Params[param.Workload])
	scale := 1.0
	for _, spec := range param.Of(workload) {
		if !spec.Scaled {
			continue
		}
		full := workloads.Args(small.Params).Int(spec.Name)
		small.Params[spec.Name] = spec.Shrink(small.Params[spec.Name], workload.Shrink.Quick)
		scale = max(scale, float64(full)/float64(max(1, workloads.Args(small.Params).Int(spec.Name))))
	}
	start := time.Now()
	if s.engine.Prepare(ctx, small) != nil {
		return 0, 0
	}
	prepared := time.Now()
	if _, err := s.engine.Measure(ctx, small, next.round); err != nil {
		return 0, 0
	}
	return time.Duration(scale * float64(prepared.Sub(start))), time.Duration(scale * float64(time.Since(prepared)))
}
