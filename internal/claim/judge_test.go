package claim

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sparkrepro/repro/internal/record"
	"github.com/sparkrepro/repro/internal/summary"
)

// cellsOf makes a cell of each list, with one sample for each time. Disk bytes, if given, are exact.
func cellsOf(times [][]float64, bytes ...float64) []summary.Cell {
	var experiment record.Experiment
	samples := map[string][]record.Sample{}
	for i, own := range times {
		name := string(rune('a' + i))
		experiment.Cells = append(experiment.Cells, record.Cell{Name: name, Params: record.Params{"method": name}})
		for round, seconds := range own {
			metrics := map[string]float64{record.Seconds: seconds}
			if bytes != nil {
				metrics[record.DiskBytes] = bytes[i]
			}
			samples[name] = append(samples[name], record.Sample{
				Round: round + 1, Status: record.OK, Rows: []record.Row{{Metrics: metrics}}, Exact: record.Counts,
			})
		}
	}
	return summary.Cells(experiment, samples)
}

// between is six values from low to high, so its interval is just that.
func between(low, high float64) []float64 {
	middle := (low + high) / 2
	return []float64{middle, low, middle, high, middle, middle}
}

func againstFirst(c record.Claim, cells ...int) record.Claim {
	for _, of := range cells {
		c.Pairs = append(c.Pairs, record.Pair{Of: of, Against: new(0)})
	}
	if c.Metric == "" {
		c.Metric = record.Seconds
	}
	return c
}

func TestTimedVerdicts(t *testing.T) {
	change := record.Claim{Form: record.ClaimChange, Size: -0.30}
	speedup := record.Claim{Form: record.ClaimSpeedup, Min: new(10.0), Max: new(20.0)}
	anySpeedup := speedup
	anySpeedup.DirectionOnly = true
	for name, c := range map[string]struct {
		claim  record.Claim
		ratios []float64
		want   record.Verdict
	}{
		"the paper's size":         {change, between(0.65, 0.75), record.Reproduced},
		"just within 1.5 below":    {change, between(0.78, 0.80), record.Reproduced},
		"just beyond 1.5 below":    {change, between(0.80, 0.82), record.Partly},
		"beyond 1.5 above":         {change, between(0.50, 0.56), record.Partly},
		"the other direction":      {change, between(1.05, 1.20), record.NotReproduced},
		"a third is ruled out":     {change, between(0.91, 1.05), record.NotReproduced},
		"a third is not ruled out": {change, between(0.89, 1.05), record.Inconclusive},
		"five samples":             {change, between(0.69, 0.71)[:5], record.Inconclusive},
		"a rise":                   {record.Claim{Form: record.ClaimChange, Size: 0.5}, between(1.4, 1.6), record.Reproduced},
		"lower":                    {record.Claim{Form: record.ClaimLower}, between(0.97, 0.99), record.Reproduced},
		"lower, but level":         {record.Claim{Form: record.ClaimLower}, between(0.99, 1.01), record.NotReproduced},
		"higher, but noisy":        {record.Claim{Form: record.ClaimHigher}, between(0.9, 1.3), record.Inconclusive},
		"tie":                      {record.Claim{Form: record.ClaimTie}, between(0.92, 1.08), record.Reproduced},
		"tie, but noisy":           {record.Claim{Form: record.ClaimTie}, between(0.85, 1.08), record.Inconclusive},
		"tie, but apart":           {record.Claim{Form: record.ClaimTie}, between(0.7, 0.88), record.NotReproduced},
		"not higher":               {record.Claim{Form: record.ClaimNotHigher}, between(0.5, 1.08), record.Reproduced},
		"not higher, but is":       {record.Claim{Form: record.ClaimNotHigher}, between(1.12, 1.3), record.NotReproduced},
		"speed-up in range":        {speedup, between(0.04, 0.05), record.Reproduced},
		"a smaller speed-up":       {speedup, between(0.2, 0.3), record.Partly},
		"another baseline":         {anySpeedup, between(0.2, 0.3), record.Reproduced},
		"a slow-down":              {speedup, between(1.2, 1.3), record.NotReproduced},
	} {
		got := Judge(againstFirst(c.claim, 1), cellsOf([][]float64{between(1, 1), c.ratios}), nil)
		if got.Verdict != c.want || got.Exact {
			t.Errorf("%s: %s (exact %t); want %s. %s", name, got.Verdict, got.Exact, c.want, got.Why)
		}
	}
}

func TestExactClaimsNeedOneSample(t *testing.T) {
	lower := againstFirst(record.Claim{Form: record.ClaimLower, Metric: record.DiskBytes, Expect: record.Reproduced, Binding: true, Because: "It is so."}, 1)
	for bytes, want := range map[[2]float64]record.Verdict{
		{100, 99}: record.Reproduced, {100, 0}: record.Reproduced,
		{100, 100}: record.NotReproduced, {0, 0}: record.NotReproduced, {0, 5}: record.NotReproduced,
	} {
		got := Judge(lower, cellsOf([][]float64{{1}, {1}}, bytes[:]...), nil)
		failing := want != record.Reproduced
		if got.Verdict != want || got.Fails(false) != failing || strings.HasSuffix(got.Why, "It is so.") != failing {
			t.Errorf("bytes %v: %s, fails %t, %q; want %s", bytes, got.Verdict, got.Fails(false), got.Why, want)
		}
	}
}

func TestWhatFailsARun(t *testing.T) {
	for _, c := range []struct {
		verdict, expect        record.Verdict
		exact, binding, strict bool
		want                   bool
	}{
		{record.Reproduced, record.NotReproduced, true, true, false, true},
		{record.NotReproduced, record.NotReproduced, true, true, true, false},
		{record.NotReproduced, record.Reproduced, true, false, true, false},
		{record.NotReproduced, record.Reproduced, false, true, false, false},
		{record.Inconclusive, record.Reproduced, false, true, true, true},
		{record.Inconclusive, record.Reproduced, true, true, false, false},
		{record.NotJudged, record.Reproduced, false, true, true, false},
	} {
		outcome := Outcome{Claim: record.Claim{Expect: c.expect, Binding: c.binding}, Verdict: c.verdict, Exact: c.exact}
		if got := outcome.Fails(c.strict); got != c.want {
			t.Errorf("%+v: fails = %t", c, got)
		}
	}
}

func TestBoundsIncludeAtLeastAndExcludeBelow(t *testing.T) {
	band := record.Claim{Form: record.ClaimRange, Metric: record.DiskBytes, Min: new(20.0), Below: new(70.0), Pairs: []record.Pair{{Of: 0}}}
	for value, want := range map[float64]record.Verdict{19: record.NotReproduced, 20: record.Reproduced, 69: record.Reproduced, 70: record.NotReproduced} {
		if got := Judge(band, cellsOf([][]float64{{1}}, value), nil); got.Verdict != want {
			t.Errorf("%v: %s; want %s", value, got.Verdict, want)
		}
	}
}

func TestUpToIsJudgedAtTheTwinsBestAndNotTheLuckiest(t *testing.T) {
	upTo := againstFirst(record.Claim{Form: record.ClaimBestChange, Size: -0.30, Twin: record.DiskBytes}, 1, 2)
	cells := cellsOf([][]float64{between(1, 1), between(0.7, 0.7), between(0.9, 0.9)}, 100, 80, 50)
	if got := Judge(upTo, cells, []string{"method"}); got.Verdict != record.Partly || !strings.Contains(got.Why, "at method=c against method=a: -10.0%") {
		t.Errorf("%s: %s", got.Verdict, got.Why)
	}
}

func TestAClaimIsAsGoodAsItsWeakestCase(t *testing.T) {
	cells := cellsOf([][]float64{between(1, 1), between(0.7, 0.8), between(1.2, 1.3), between(0.8, 1.2)})
	got := Judge(againstFirst(record.Claim{Form: record.ClaimLower}, 1, 2, 3), cells, nil)
	if got.Verdict != record.NotReproduced || got.Measured != "-25.0% to +25.0%" || !strings.HasPrefix(got.Why, "Holds in 1 of 3 cases.") {
		t.Errorf("%s, %s: %s", got.Verdict, got.Measured, got.Why)
	}
}

func TestWhatWasNotMeasuredIsNotJudged(t *testing.T) {
	cells := cellsOf([][]float64{between(1, 1), between(0.5, 0.5)})
	if got := Judge(againstFirst(record.Claim{Form: record.ClaimLower, Metric: record.OSRead}, 1), cells, nil); got.Verdict != record.NotJudged {
		t.Errorf("an unread figure gave %s", got.Verdict)
	}
	cells[1].Status, cells[1].Reason = record.NotRun, "no NVIDIA driver"
	if got := Judge(againstFirst(record.Claim{Form: record.ClaimLower}, 1), cells, nil); got.Verdict != record.NotJudged || got.Why != "No NVIDIA driver." {
		t.Errorf("%s: %s", got.Verdict, got.Why)
	}
}

func TestDriftThatRoundsShareChangesNoVerdict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ratios := rapid.SliceOfN(rapid.Float64Range(0.4, 1.6), 6, 12).Draw(t, "ratios")
		drift, drifted := make([]float64, len(ratios)), make([]float64, len(ratios))
		for round := range ratios {
			drift[round] = float64(int(1) << rapid.IntRange(0, 4).Draw(t, "slowdown")) // Powers of two divide out exactly.
			drifted[round] = ratios[round] * drift[round]
		}
		claim := againstFirst(record.Claim{Form: record.ClaimChange, Size: -0.3}, 1)
		steady := Judge(claim, cellsOf([][]float64{slices.Repeat([]float64{1}, len(ratios)), ratios}), nil)
		if got := Judge(claim, cellsOf([][]float64{drift, drifted}), nil); got.Verdict != steady.Verdict || got.Measured != steady.Measured {
			t.Fatalf("%s %s with drift, %s %s without", got.Verdict, got.Measured, steady.Verdict, steady.Measured)
		}
	})
}

func TestSwitchesAtTheSameDropHaveNoOrder(t *testing.T) {
	inOrder := []record.EventKind{record.WriteBypassOn, record.ReadBypassOn}
	claim := record.Claim{Form: record.ClaimSwitches, Switches: inOrder, Pairs: []record.Pair{{Of: 0}}}
	for gap, want := range map[float64]record.Verdict{0: record.NotReproduced, 30: record.Reproduced} {
		cell := summary.Cell{
			Status: record.OK, Metrics: map[string]summary.Metric{record.Switches: {Exact: true}},
			Cache: &record.Cache{Switches: inOrder, Measures: map[string]float64{record.SwitchGap: gap}},
		}
		if got := Judge(claim, []summary.Cell{cell}, nil); got.Verdict != want {
			t.Errorf("%v drops apart: %s; want %s", gap, got.Verdict, want)
		}
	}
}

func TestAMissingMetricOrTwinIsNamed(t *testing.T) {
	cells := cellsOf([][]float64{between(1, 1), between(0.7, 0.7)})
	for want, c := range map[string]record.Claim{
		"Nothing measured ns/op. The metrics there are sec/op.": {Form: record.ClaimLower, Metric: "ns/op"},
		"The twin B/po was not measured":                        {Form: record.ClaimBestChange, Size: -0.3, Twin: "B/po"},
	} {
		if got := Judge(againstFirst(c, 1), cells, nil); got.Verdict != record.NotJudged || !strings.HasPrefix(got.Why, want) {
			t.Errorf("%s: %s; want %q", got.Verdict, got.Why, want)
		}
	}
}

func TestCellsThatShareNoRoundAreNotUpFromZero(t *testing.T) {
	cells := cellsOf([][]float64{{1, 1}, {1, 1}}, 100, 50)
	delete(cells[0].Metrics[record.DiskBytes].ByRound, 1)
	delete(cells[1].Metrics[record.DiskBytes].ByRound, 2)
	if got := Judge(againstFirst(record.Claim{Form: record.ClaimHigher, Metric: record.DiskBytes}, 1), cells, nil); got.Verdict != record.Inconclusive {
		t.Errorf("%s: %s", got.Verdict, got.Why)
	}
}
