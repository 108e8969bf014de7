package judge

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sparkrepro/repro/internal/judge/stats"
	"github.com/sparkrepro/repro/internal/store"
)

// cellsOf makes a cell of each list, with one sample for each time. Disk bytes, if given, are exact.
func cellsOf(times [][]float64, bytes ...float64) []Cell {
	var experiment store.Experiment
	samples := map[string][]store.Sample{}
	for i, own := range times {
		name := string(rune('a' + i))
		experiment.Cells = append(experiment.Cells, store.Cell{Name: name, Params: store.Params{"method": name}})
		for round, seconds := range own {
			metrics := map[string]float64{store.Seconds: seconds}
			if bytes != nil {
				metrics[store.DiskBytes] = bytes[i]
			}
			samples[name] = append(samples[name], store.Sample{
				Round: round + 1, Status: store.OK, Rows: []store.Row{{Metrics: metrics}}, Exact: []string{store.Drops, store.Switches, store.DiskBytes},
			})
		}
	}
	return Cells(experiment, samples, stats.Fixed)
}

// between is six values from low to high, so its interval is just that.
func between(low, high float64) []float64 {
	middle := (low + high) / 2
	return []float64{middle, low, middle, high, middle, middle}
}

func againstFirst(c store.Claim, cells ...int) store.Claim {
	for _, of := range cells {
		c.Pairs = append(c.Pairs, store.Pair{Of: of, Against: new(0)})
	}
	if c.Metric == "" {
		c.Metric = store.Seconds
	}
	return c
}

func TestANegativeBaselineGivesAChangeButNoRatio(t *testing.T) {
	cells := cellsOf([][]float64{between(-2, -2), between(-1, -1)})
	for want, claim := range map[store.Verdict]store.Claim{
		store.Reproduced: {Form: store.ClaimChange, Size: 0.5},
		store.NotJudged:  {Form: store.ClaimRange, Min: new(1.4)},
	} {
		if got := Judge(againstFirst(claim, 1), cells, nil); got.Verdict != want {
			t.Errorf("%s: %s. %s", claim.Form, got.Verdict, got.Why)
		}
	}
}

func TestAShareOfAPercentageIsNotStatedAsPoints(t *testing.T) {
	if got := stated(store.Claim{Form: store.ClaimRange, About: "95%", Within: "1%"}); got != "95% ± 1% of that" {
		t.Errorf("got %s", got)
	}
}

func TestASkippedRatioIsNotStatedAsATime(t *testing.T) {
	if got := stated(store.Claim{Form: store.ClaimRange, Metric: store.Seconds, Max: new(0.05), Ratio: true}); got != "at most "+times(0.05) {
		t.Errorf("got %s", got)
	}
}

func TestTimedVerdicts(t *testing.T) {
	change := store.Claim{Form: store.ClaimChange, Size: -0.30}
	speedup := store.Claim{Form: store.ClaimSpeedup, Min: new(10.0), Max: new(20.0)}
	anySpeedup := speedup
	anySpeedup.DirectionOnly = true
	for name, c := range map[string]struct {
		claim  store.Claim
		ratios []float64
		want   store.Verdict
	}{
		"the paper's size":         {change, between(0.65, 0.75), store.Reproduced},
		"just within 1.5 below":    {change, between(0.78, 0.80), store.Reproduced},
		"just beyond 1.5 below":    {change, between(0.80, 0.82), store.Partly},
		"beyond 1.5 above":         {change, between(0.50, 0.56), store.Partly},
		"the other direction":      {change, between(1.05, 1.20), store.NotReproduced},
		"a third is ruled out":     {change, between(0.91, 1.05), store.NotReproduced},
		"a third is not ruled out": {change, between(0.89, 1.05), store.Inconclusive},
		"five samples":             {change, between(0.69, 0.71)[:5], store.Inconclusive},
		"a rise":                   {store.Claim{Form: store.ClaimChange, Size: 0.5}, between(1.4, 1.6), store.Reproduced},
		"lower":                    {store.Claim{Form: store.ClaimLower}, between(0.97, 0.99), store.Reproduced},
		"lower, but level":         {store.Claim{Form: store.ClaimLower}, between(0.99, 1.01), store.NotReproduced},
		"higher, but noisy":        {store.Claim{Form: store.ClaimHigher}, between(0.9, 1.3), store.Inconclusive},
		"tie":                      {store.Claim{Form: store.ClaimTie}, between(0.92, 1.08), store.Reproduced},
		"tie, but noisy":           {store.Claim{Form: store.ClaimTie}, between(0.85, 1.08), store.Inconclusive},
		"tie, but apart":           {store.Claim{Form: store.ClaimTie}, between(0.7, 0.88), store.NotReproduced},
		"not higher":               {store.Claim{Form: store.ClaimNotHigher}, between(0.5, 1.08), store.Reproduced},
		"not higher, but is":       {store.Claim{Form: store.ClaimNotHigher}, between(1.12, 1.3), store.NotReproduced},
		"speed-up in range":        {speedup, between(0.04, 0.05), store.Reproduced},
		"a smaller speed-up":       {speedup, between(0.2, 0.3), store.Partly},
		"another baseline":         {anySpeedup, between(0.2, 0.3), store.Reproduced},
		"a slow-down":              {speedup, between(1.2, 1.3), store.NotReproduced},
	} {
		got := Judge(againstFirst(c.claim, 1), cellsOf([][]float64{between(1, 1), c.ratios}), nil)
		if got.Verdict != c.want || got.Exact {
			t.Errorf("%s: %s (exact %t); want %s. %s", name, got.Verdict, got.Exact, c.want, got.Why)
		}
	}
}

func TestExactClaimsNeedOneSample(t *testing.T) {
	lower := againstFirst(store.Claim{Form: store.ClaimLower, Metric: store.DiskBytes, Expect: store.Reproduced, Binding: true, Cause: store.Cause{Because: "It is so."}}, 1)
	for bytes, want := range map[[2]float64]store.Verdict{
		{100, 99}: store.Reproduced, {100, 0}: store.Reproduced,
		{100, 100}: store.NotReproduced, {0, 0}: store.NotReproduced, {0, 5}: store.NotReproduced,
	} {
		got := Judge(lower, cellsOf([][]float64{{1}, {1}}, bytes[:]...), nil)
		failing := want != store.Reproduced
		if got.Verdict != want || got.Fails(false) != failing || strings.HasSuffix(got.Why, "It is so.") != failing {
			t.Errorf("bytes %v: %s, fails %t, %q; want %s", bytes, got.Verdict, got.Fails(false), got.Why, want)
		}
	}
}

func TestWhatFailsARun(t *testing.T) {
	for _, c := range []struct {
		verdict, expect        store.Verdict
		exact, binding, strict bool
		want                   bool
	}{
		{store.Reproduced, store.NotReproduced, true, true, false, true},
		{store.NotReproduced, store.NotReproduced, true, true, true, false},
		{store.NotReproduced, store.Reproduced, true, false, true, false},
		{store.NotReproduced, store.Reproduced, false, true, false, false},
		{store.Inconclusive, store.Reproduced, false, true, true, true},
		{store.Inconclusive, store.Reproduced, true, true, false, false},
		{store.NotJudged, store.Reproduced, false, true, true, false},
	} {
		outcome := Outcome{Claim: store.Claim{Expect: c.expect, Binding: c.binding}, Verdict: c.verdict, Exact: c.exact}
		if got := outcome.Fails(c.strict); got != c.want {
			t.Errorf("%+v: fails = %t", c, got)
		}
	}
}

func TestBoundsIncludeAtLeastAndExcludeBelow(t *testing.T) {
	band := store.Claim{Form: store.ClaimRange, Metric: store.DiskBytes, Min: new(20.0), Below: new(70.0), Pairs: []store.Pair{{Of: 0}}}
	for value, want := range map[float64]store.Verdict{19: store.NotReproduced, 20: store.Reproduced, 69: store.Reproduced, 70: store.NotReproduced} {
		if got := Judge(band, cellsOf([][]float64{{1}}, value), nil); got.Verdict != want {
			t.Errorf("%v: %s; want %s", value, got.Verdict, want)
		}
	}
}

func TestUpToIsJudgedAtTheTwinsBestAndNotTheLuckiest(t *testing.T) {
	upTo := againstFirst(store.Claim{Form: store.ClaimBestChange, Size: -0.30, Twin: store.DiskBytes}, 1, 2)
	cells := cellsOf([][]float64{between(1, 1), between(0.7, 0.7), between(0.9, 0.9)}, 100, 80, 50)
	if got := Judge(upTo, cells, []string{"method"}); got.Verdict != store.Partly || !strings.Contains(got.Why, "at method=c against method=a: -10.0%") {
		t.Errorf("%s: %s", got.Verdict, got.Why)
	}
}

func TestAClaimIsAsGoodAsItsWeakestCase(t *testing.T) {
	cells := cellsOf([][]float64{between(1, 1), between(0.7, 0.8), between(1.2, 1.3), between(0.8, 1.2)})
	got := Judge(againstFirst(store.Claim{Form: store.ClaimLower}, 1, 2, 3), cells, nil)
	if got.Verdict != store.NotReproduced || got.Measured != "-25.0% to +25.0%" || !strings.HasPrefix(got.Why, "Holds in 1 of 3 cases.") {
		t.Errorf("%s, %s: %s", got.Verdict, got.Measured, got.Why)
	}
}

func TestWhatWasNotMeasuredIsNotJudged(t *testing.T) {
	cells := cellsOf([][]float64{between(1, 1), between(0.5, 0.5)})
	if got := Judge(againstFirst(store.Claim{Form: store.ClaimLower, Metric: store.OSRead}, 1), cells, nil); got.Verdict != store.NotJudged {
		t.Errorf("an unread figure gave %s", got.Verdict)
	}
	cells[1].Status, cells[1].Reason = store.NotRun, "no NVIDIA driver"
	if got := Judge(againstFirst(store.Claim{Form: store.ClaimLower}, 1), cells, nil); got.Verdict != store.NotJudged || got.Why != "No NVIDIA driver." {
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
		claim := againstFirst(store.Claim{Form: store.ClaimChange, Size: -0.3}, 1)
		steady := Judge(claim, cellsOf([][]float64{slices.Repeat([]float64{1}, len(ratios)), ratios}), nil)
		if got := Judge(claim, cellsOf([][]float64{drift, drifted}), nil); got.Verdict != steady.Verdict || got.Measured != steady.Measured {
			t.Fatalf("%s %s with drift, %s %s without", got.Verdict, got.Measured, steady.Verdict, steady.Measured)
		}
	})
}

func TestSwitchesAtTheSameDropHaveNoOrder(t *testing.T) {
	inOrder := []store.EventKind{store.WriteBypassOn, store.ReadBypassOn}
	claim := store.Claim{Form: store.ClaimSwitches, Switches: inOrder, Pairs: []store.Pair{{Of: 0}}}
	for gap, want := range map[float64]store.Verdict{0: store.NotReproduced, 30: store.Reproduced} {
		cell := Cell{
			Status: store.OK, Metrics: map[string]Metric{store.Switches: {Exact: true}},
			Cache: &store.Cache{Switches: inOrder, Measures: map[string]float64{store.SwitchGap: gap}},
		}
		if got := Judge(claim, []Cell{cell}, nil); got.Verdict != want {
			t.Errorf("%v drops apart: %s; want %s", gap, got.Verdict, want)
		}
	}
}

func TestAMissingMetricOrTwinIsNamed(t *testing.T) {
	cells := cellsOf([][]float64{between(1, 1), between(0.7, 0.7)})
	for want, c := range map[string]store.Claim{
		"Nothing measured ns/op. The metrics there are sec/op.": {Form: store.ClaimLower, Metric: "ns/op"},
		"The twin B/po was not measured":                        {Form: store.ClaimBestChange, Size: -0.3, Twin: "B/po"},
	} {
		if got := Judge(againstFirst(c, 1), cells, nil); got.Verdict != store.NotJudged || !strings.HasPrefix(got.Why, want) {
			t.Errorf("%s: %s; want %q", got.Verdict, got.Why, want)
		}
	}
}

func TestCellsThatShareNoRoundHaveARatioOnlyOfExactCounts(t *testing.T) {
	for metric, want := range map[string]store.Verdict{store.DiskBytes: store.NotReproduced, store.Seconds: store.Inconclusive} {
		cells := cellsOf([][]float64{{1, 1}, {1, 1}}, 100, 50)
		delete(cells[0].Metrics[metric].ByRound, 1)
		delete(cells[1].Metrics[metric].ByRound, 2)
		if got := Judge(againstFirst(store.Claim{Form: store.ClaimHigher, Metric: metric}, 1), cells, nil); got.Verdict != want {
			t.Errorf("%s is %s: %s", metric, got.Verdict, got.Why)
		}
	}
}

func TestAVerdictSaysWhenItsSizeIsOpen(t *testing.T) {
	change := againstFirst(store.Claim{Form: store.ClaimChange, Size: -0.30}, 1)
	for ratios, open := range map[[2]float64]bool{{0.65, 0.75}: false, {0.85, 0.9}: false, {0.65, 0.85}: true, {0.75, 0.95}: true, {0.91, 1.05}: false} {
		got := Judge(change, cellsOf([][]float64{between(1, 1), between(ratios[0], ratios[1])}), nil)
		if strings.Contains(got.Why, "leaves the size open") != open || len(got.open) > 0 != open {
			t.Errorf("%v: %s. %s", ratios, got.Verdict, got.Why)
		}
	}
}
