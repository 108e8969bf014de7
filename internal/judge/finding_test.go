package judge

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"pgregory.net/rapid"

	"github.com/sparkrepro/repro/internal/store"
)

// ratiosFor gives each verdict to a claim of -30%.
var ratiosFor = map[store.Verdict][]float64{
	store.Reproduced: between(0.69, 0.71), store.Partly: between(0.9, 0.9), store.NotReproduced: between(1, 1), store.Inconclusive: between(0.5, 1.5), store.NotJudged: nil,
}

// A trial is a stored run whose first cell is a baseline that takes a second.
type trial struct{ store.Run }

func newTrial(findings ...store.Finding) *trial {
	t := &trial{store.Run{Manifest: store.Manifest{Experiments: []store.Experiment{{Name: "x", Findings: findings}}}}}
	t.cell("engine", between(1, 1))
	return t
}

func (t *trial) experiment() *store.Experiment { return &t.Manifest.Experiments[0] }

// cell adds one, and pairs it with the baseline.
func (t *trial) cell(backend string, times []float64) []store.Pair {
	e := t.experiment()
	name := fmt.Sprint("cell", len(e.Cells))
	e.Cells = append(e.Cells, store.Cell{Name: name, Params: store.Params{store.BackendParam: backend}})
	for i, seconds := range times {
		t.Samples = append(t.Samples, store.Sample{Cell: name, Round: i + 1, Status: store.OK, Rows: []store.Row{{Metrics: map[string]float64{store.Seconds: seconds}}}})
	}
	return []store.Pair{{Of: len(e.Cells) - 1, Against: new(0)}}
}

func (t *trial) claim(finding string, kind store.ClaimKind, ratios []float64) *store.Claim {
	e := t.experiment()
	e.Claims = append(e.Claims, store.Claim{
		ID: fmt.Sprint("c", len(e.Claims)), Finding: finding, Kind: kind, Expect: store.Reproduced, Binding: true,
		Form: store.ClaimChange, Size: -0.3, Metric: store.Seconds, Pairs: t.cell("engine", ratios),
	})
	return &e.Claims[len(e.Claims)-1]
}

func TestAFindingIsTheConjunctionOfItsPaperClaims(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		missing := rapid.SliceOfN(rapid.Just("other"), 0, 1).Draw(t, "missing")
		run := newTrial(store.Finding{ID: "F", Missing: missing})
		var paper []store.Verdict
		for range rapid.IntRange(0, 5).Draw(t, "claims") {
			kind, verdict := rapid.SampledFrom(store.ClaimKinds).Draw(t, "kind"), rapid.SampledFrom(store.Verdicts).Draw(t, "verdict")
			if run.claim("F", kind, ratiosFor[verdict]); kind == store.PaperClaim {
				paper = append(paper, verdict)
			}
		}
		got := From(&run.Run).Findings[0]
		whole := len(paper) > 0 && len(missing) == 0
		for verdict, want := range map[store.Verdict]bool{
			store.NotReproduced: slices.Contains(paper, store.NotReproduced),
			store.Reproduced:    whole && lo.Every([]store.Verdict{store.Reproduced}, paper),
			store.Partly:        whole && lo.Every([]store.Verdict{store.Reproduced, store.Partly}, paper) && slices.Contains(paper, store.Partly),
		} {
			if (got.Verdict == verdict) != want || want && (!got.Firm || len(got.Deciding) != lo.Count(paper, verdict)) || got.Why == "" {
				t.Fatalf("%v gave %+v", paper, got)
			}
		}
	})
}

func TestFindingsComeInNaturalOrderOnceForEachTestbed(t *testing.T) {
	run := newTrial(store.Finding{ID: "C10"}, store.Finding{ID: "C2"})
	run.claim("C10", "", ratiosFor[store.Reproduced])
	claim := run.claim("C2", "", ratiosFor[store.Partly])
	claim.Causes = map[string]store.Cause{"spark": {Because: "Objects."}}
	claim.Variants = []store.Variant{{Params: store.Params{store.BackendParam: "spark"}, Pairs: run.cell("spark", ratiosFor[store.NotReproduced])}}
	got := lo.Map(From(&run.Run).Findings, func(f Finding, _ int) string {
		return fmt.Sprint(f.ID, " ", f.Backend, " ", f.Verdict, " ", f.Deciding[0].Name(), " ", f.Deciding[0].Because)
	})
	if want := []string{"C2 engine partly x/c1 ", "C2 spark not-reproduced x/c1 Objects.", "C10 engine reproduced x/c0 "}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAFindingIsJudgedUnderEachAssumption(t *testing.T) {
	run := newTrial(store.Finding{ID: "F"})
	run.claim("F", store.PaperClaim, ratiosFor[store.Reproduced])
	claim := run.claim("F", store.PaperClaim, ratiosFor[store.Reproduced])
	for _, verdict := range store.Verdicts {
		claim.Variants = append(claim.Variants, store.Variant{Params: store.Params{"a": string(verdict)}, Pairs: run.cell("engine", ratiosFor[verdict])})
	}
	judged := From(&run.Run)
	if f := judged.Findings[0]; f.Verdict != store.Reproduced || f.Measured != "-30.0% [-31.0%, -29.0%]" || len(f.Varied) != 5 || len(judged.Assumptions()) != 5 {
		t.Fatalf("%+v", f)
	}
	for _, varied := range judged.Findings[0].Varied {
		if string(varied.Verdict) != varied.Params["a"] {
			t.Errorf("%v: %s", varied.Params, varied.Verdict)
		}
	}
}

func TestWhatAHeadlineAsksFor(t *testing.T) {
	open, sizeOpen := ratiosFor[store.Inconclusive], between(0.65, 0.85)
	for name, c := range map[string]struct {
		first, second []float64
		urgency       Urgency
		cells         string
	}{
		"a verdict before a size":    {open, sizeOpen, Headline, "cell1 cell0"},
		"then the size":              {ratiosFor[store.Reproduced], sizeOpen, HeadlineSize, "cell2 cell0"},
		"nothing once one fails":     {open, ratiosFor[store.NotReproduced], 0, ""},
		"no size once one is partly": {sizeOpen, ratiosFor[store.Partly], 0, ""},
		"an interval for the figure": {[]float64{0.7, 0.7}, ratiosFor[store.NotReproduced], HeadlineSize, "cell1 cell0"},
		"only what is about to fail": {open, []float64{1.2, 1.1}, Headline, "cell2 cell0"},
		"only what is near a tie":    {between(0.6, 1.1), between(0.79, 1.19), Headline, "cell2 cell0"},
		"what has no sample":         {open, nil, Headline, "cell1 cell0 cell2"},
	} {
		run := newTrial(store.Finding{ID: "F", Headline: true})
		run.claim("F", store.PaperClaim, c.first)
		run.claim("F", store.PaperClaim, c.second)
		run.claim("F", store.ProxyClaim, open)
		got, _ := lo.Find(From(&run.Run).Questions(), func(q Question) bool { return q.Urgency < Leading })
		if got.Urgency != c.urgency || strings.Join(got.Cells, " ") != c.cells {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestHeadlinesGoBeforeTheCountsOfAVariedProxy(t *testing.T) {
	engine := store.Params{store.BackendParam: "engine"}
	for _, headline := range []bool{false, true} {
		for _, kind := range store.ClaimKinds {
			e := store.Experiment{
				Findings: []store.Finding{{ID: "F", Headline: headline}},
				Cells:    []store.Cell{{Name: "own", Params: engine}}, ExtraCells: []store.Cell{{Name: "varied", Params: engine}},
				Claims: []store.Claim{{Kind: kind, Metric: store.Drops, Pairs: []store.Pair{{Of: 0}}, Variants: []store.Variant{{Pairs: []store.Pair{{Of: 1}}}}}},
			}
			if got := Deferred([]store.Experiment{e}); got["own"] || got["varied"] != (headline && kind == store.ProxyClaim) {
				t.Errorf("a claim of the kind %s, headline %v: %v", kind, headline, got)
			}
		}
	}
}

func TestAnUndecidedFindingShowsTheCaseThatTookTheMostRounds(t *testing.T) {
	run := newTrial(store.Finding{ID: "F"})
	run.claim("F", store.PaperClaim, []float64{0.9, 0.9, 0.9})
	second := run.claim("F", store.PaperClaim, []float64{0.8, 0.8})
	second.Pairs = append(second.Pairs, run.cell("engine", ratiosFor[store.Inconclusive])...)
	if got := From(&run.Run).Findings[0]; got.Deciding[0].ID != second.ID || !got.Deciding[0].Estimate.HasInterval() {
		t.Errorf("%s: %s", got.Deciding[0].ID, got.Why)
	}
}

func TestAFindingShowsATimeRatherThanACount(t *testing.T) {
	run := newTrial(store.Finding{ID: "F"})
	for _, metric := range []string{store.Drops, store.Seconds} {
		claim := run.claim("F", store.PaperClaim, between(1, 1))
		claim.Form, claim.Metric = store.ClaimTie, metric
	}
	for _, sample := range run.Samples {
		sample.Rows[0].Metrics[store.Drops] = 5
	}
	if got := From(&run.Run).Findings[0]; len(got.Deciding) != 2 || got.Deciding[0].Metric != store.Seconds {
		t.Errorf("%+v", got)
	}
}

func TestAStrictRunMustCheckSomething(t *testing.T) {
	good, bad := ratiosFor[store.Reproduced], ratiosFor[store.NotReproduced]
	for name, c := range map[string]struct {
		fill func(*trial)
		want string
	}{
		"no claims":       {func(*trial) {}, "no claims"},
		"all skipped":     {func(r *trial) { r.claim("", "", good).Skip = "No card." }, "every claim is not-run; for x/c0: No card."},
		"one skipped":     {func(r *trial) { r.claim("", "", good); r.claim("", "", bad).Skip = "No card." }, ""},
		"a wrong metric":  {func(r *trial) { r.claim("", "", good); r.claim("", "", good).Metric = "sce/op" }, "not measured: x/c1"},
		"out of budget":   {func(r *trial) { r.claim("", "", good); r.claim("", "", nil) }, "not measured: x/c1"},
		"all moved, bad":  {func(r *trial) { r.claim("", "", bad).Binding = false }, "expects: x/c0"},
		"all moved, good": {func(r *trial) { r.claim("", "", good).Binding = false }, ""},
		"one moved":       {func(r *trial) { r.claim("", "", good); r.claim("", "", bad).Binding = false }, ""},
	} {
		run := newTrial()
		c.fill(run)
		judged := From(&run.Run)
		if err := judged.Check(true); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) || judged.Check(false) != nil {
			t.Errorf("%s: %v, and if not strict, %v", name, err, judged.Check(false))
		}
	}
}

func TestAFindingThatHoldsSaysIfTheProfileLeftCasesOut(t *testing.T) {
	for verdict, want := range map[store.Verdict]bool{store.Reproduced: true, store.Partly: true, store.NotReproduced: false} {
		run := newTrial(store.Finding{ID: "F"})
		run.claim("F", store.PaperClaim, ratiosFor[verdict])
		run.claim("F", store.PaperClaim, ratiosFor[store.Reproduced]).Thinned = true
		if got := From(&run.Run).Findings[0]; got.Verdict != verdict || strings.Contains(got.Why, "profile leaves out") != want {
			t.Errorf("%s: %s", got.Verdict, got.Why)
		}
	}
}

func TestAnotherBackendsBaselineDecidesNoFinding(t *testing.T) {
	run := newTrial(store.Finding{ID: "F"})
	claim := run.claim("F", store.PaperClaim, between(0.5, 0.5))
	claim.Form, claim.Min, claim.Max = store.ClaimSpeedup, new(2.0), new(2.0)
	claim.Variants = []store.Variant{{Params: store.Params{store.BackendParam: "other"}, Pairs: run.cell("other", between(0.5, 0.5)), DirectionOnly: true}}
	if got := From(&run.Run).Findings; got[0].Verdict != store.Reproduced || got[1].Verdict != store.NotJudged {
		t.Errorf("%s, and against another baseline %s", got[0].Verdict, got[1].Verdict)
	}
}

func TestACaseThatTheBudgetNeverReachedCanHideOnlyAPass(t *testing.T) {
	for verdict, ratios := range ratiosFor {
		run := newTrial(store.Finding{ID: "F"})
		run.Manifest.BudgetSeconds = new(1.0)
		claim := run.claim("F", store.PaperClaim, ratios)
		claim.Pairs = append(claim.Pairs, run.cell("engine", nil)...)
		want := lo.Ternary(verdict == store.NotReproduced, verdict, store.NotJudged)
		if got := From(&run.Run).Findings[0]; got.Verdict != want || len(got.Claims[0].Pairs) != 2 {
			t.Errorf("%s beside a case with no sample gave %s. %s", verdict, got.Verdict, got.Why)
		}
	}
}

func TestAFindingSaysAllThatItLacks(t *testing.T) {
	for skip, want := range map[string]string{
		"":         "The baseline here is not the paper's; --set backend=spark runs that.",
		"No card.": "No card. It also needs the paper's baseline; --set backend=spark runs that.",
	} {
		run := newTrial(store.Finding{ID: "F"})
		claim := run.claim("F", store.ProxyClaim, between(0.5, 0.5))
		claim.DirectionOnly, claim.BaselineOn, claim.Skip = true, "spark", skip
		if got := From(&run.Run).Findings[0]; got.Verdict != store.NotJudged || got.Why != want {
			t.Errorf("%s: %s", got.Verdict, got.Why)
		}
	}
}
