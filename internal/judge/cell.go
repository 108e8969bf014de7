package judge

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/judge/stats"
	"github.com/sparkrepro/repro/internal/store"
)

// Cell is a point of a sweep with all that was measured there. Only a cell that is ok has metrics.
type Cell struct {
	store.Cell
	Status store.Status
	Reason string // why the status is not ok
	Answer string
	// Metrics holds the units, and the cache's measures, by name.
	Metrics map[string]Metric
	// Cache is that of the earliest sample. It is nil for a workload that does not cache.
	Cache *store.Cache
	// Spark is that of the earliest sample. It is nil on the engine.
	Spark *store.Spark

	// rounds has the round of each sample, of which some may lack a metric.
	rounds []int
	// caches has what the cache did in each of them.
	caches   []*store.Cache
	sampling stats.Sampling
	// pending is set if no sample was tried.
	pending bool
}

// Metric is one unit's values in a cell.
type Metric struct {
	stats.Summary
	Exact   bool
	ByRound map[int]float64
	// Series summarises each iteration over the samples that reached it. It is nil unless some sample gave several values.
	Series []stats.Summary

	sampling stats.Sampling
}

// values are in the order of their rounds.
func (m Metric) values() []float64 {
	return lo.Map(slices.Sorted(maps.Keys(m.ByRound)), func(round, _ int) float64 { return m.ByRound[round] })
}

// Cells summarises an experiment's cells, in its order, from samples grouped by cell name.
// If a command prints one benchmark, that gives its cell's metrics. If it prints several,
// each gets a cell of its own after the planned ones.
func Cells(experiment store.Experiment, samples map[string][]store.Sample, sampling stats.Sampling) []Cell {
	var cells, printed []Cell
	several := slices.ContainsFunc(experiment.Cells, func(cell store.Cell) bool { return len(labels(samples[cell.Name])) > 1 })
	for _, planned := range experiment.Cells {
		own := samples[planned.Name]
		byLabel := gather(own, sampling)
		cell := summarize(planned, own, byLabel[planned.Params["call"]])
		cell.sampling = sampling
		for _, label := range labels(own) {
			if len(experiment.Command) == 0 || cell.Status != store.OK {
				break
			}
			if line := cell; several {
				line.Params, line.Metrics = lo.Assign(store.Params{store.BenchmarkParam: label}, planned.Params), byLabel[label]
				printed = append(printed, line)
			} else {
				cell.adopt(byLabel[label])
			}
		}
		cells = append(cells, cell)
	}
	return append(cells, printed...)
}

// adopt takes a printed benchmark's metrics. One of the process's own that has the same unit is kept as process-UNIT.
func (c *Cell) adopt(printed map[string]Metric) {
	for unit, metric := range printed {
		if own, clash := c.Metrics[unit]; clash {
			c.Metrics["process-"+unit] = own
		}
		c.Metrics[unit] = metric
	}
}

func labels(samples []store.Sample) []string {
	var found []string
	for _, sample := range samples {
		for _, row := range sample.Rows {
			if row.Label != "" {
				found = append(found, row.Label)
			}
		}
	}
	return lo.Uniq(found)
}

func summarize(planned store.Cell, samples []store.Sample, metrics map[string]Metric) Cell {
	if len(samples) == 0 {
		return Cell{Cell: planned, Status: store.NotRun, Reason: "the run ended before this cell was measured", pending: true}
	}
	for _, sample := range samples {
		if sample.Status != store.OK {
			return Cell{Cell: planned, Status: sample.Status, Reason: sample.Reason}
		}
	}
	cell := Cell{Cell: planned, Status: store.OK, Answer: samples[0].Answer.Digest, Cache: samples[0].Cache, Spark: samples[0].Spark, Metrics: metrics}
	cell.rounds = lo.Map(samples, func(sample store.Sample, _ int) int { return sample.Round })
	cell.caches = lo.Map(samples, func(sample store.Sample, _ int) *store.Cache { return sample.Cache })
	for _, unit := range slices.Sorted(maps.Keys(cell.Metrics)) {
		// The engine promises that its counts repeat, and CI leans on it. A command's own word is only reported.
		if metric := cell.Metrics[unit]; cell.Answer != "" && metric.Exact && *metric.Low != *metric.High {
			reason := fmt.Sprintf("%s should repeat exactly, but ran from %v to %v", unit, *metric.Low, *metric.High)
			return Cell{Cell: planned, Status: store.Failed, Reason: reason}
		}
	}
	return cell
}

// gather returns the metrics of each row by its label. The cache's measures count as metrics of every row.
func gather(samples []store.Sample, sampling stats.Sampling) map[string]map[string]Metric {
	byLabel := map[string]map[string]Metric{}
	for _, sample := range samples {
		measures := lo.FromPtr(sample.Cache).Measures
		for _, row := range sample.Rows {
			if byLabel[row.Label] == nil {
				byLabel[row.Label] = map[string]Metric{}
			}
			metrics := byLabel[row.Label]
			for unit, value := range lo.Assign(row.Metrics, measures) {
				if _, seen := metrics[unit]; !seen {
					// A measure is exact when the drops that it describes are.
					exact := slices.Contains(sample.Exact, lo.Ternary(lo.HasKey(measures, unit), store.Drops, unit))
					metrics[unit] = Metric{Exact: exact, ByRound: map[int]float64{}, sampling: lo.Ternary(exact, stats.Exact, sampling)}
				}
				metrics[unit].ByRound[sample.Round] = value
			}
		}
	}
	for label, metrics := range byLabel {
		for unit, metric := range metrics {
			if label == "" { // Only the process's own row has any, and there may be thousands of others.
				metric.Series = summarizeSeries(samples, unit, metric.sampling)
			}
			metric.Summary = metric.sampling.SummarizeInOrder(metric.values())
			metrics[unit] = metric
		}
	}
	return byLabel
}

func summarizeSeries(samples []store.Sample, unit string, sampling stats.Sampling) []stats.Summary {
	var byIteration [][]float64
	for _, sample := range samples {
		for i, value := range lo.FirstOrEmpty(sample.Rows).Series[unit] {
			if i == len(byIteration) {
				byIteration = append(byIteration, nil)
			}
			byIteration[i] = append(byIteration[i], value)
		}
	}
	if byIteration == nil {
		return nil
	}
	return lo.Map(byIteration, func(values []float64, _ int) stats.Summary { return sampling.Summarize(values) })
}

// Ratio summarises of/against over the rounds that both have. Two zeros make a ratio of 1.
// It returns false if noisy figures share no round, or if something is divided by zero.
func Ratio(of, against Metric) (stats.Summary, bool) {
	ratios := ratios(of, against)
	if len(ratios) == 0 || slices.ContainsFunc(ratios, infinite) {
		return stats.Summary{}, false
	}
	return lo.Ternary(of.Exact, against.sampling, of.sampling).SummarizeInOrder(ratios), true
}

func ratios(of, against Metric) []float64 {
	var bases, values []float64
	for _, round := range slices.Sorted(maps.Keys(of.ByRound)) {
		if base, shared := against.ByRound[round]; shared {
			bases, values = append(bases, base), append(values, of.ByRound[round])
		}
	}
	if len(values) == 0 && of.Exact && against.Exact { // Such counts are the same in any round.
		bases, values = []float64{against.Median}, []float64{of.Median}
	}
	return stats.Ratios(bases, values)
}

func infinite(value float64) bool { return math.IsInf(value, 0) }

// sharedRounds lists the rounds that measured all the cells, since only those form pairs.
func sharedRounds(cells []*Cell) []int {
	shared := cells[0].rounds
	for _, cell := range cells[1:] {
		shared = lo.Intersect(shared, cell.rounds)
	}
	return slices.Sorted(slices.Values(shared))
}
