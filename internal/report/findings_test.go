package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/judge"
	"github.com/sparkrepro/repro/internal/render"
	"github.com/sparkrepro/repro/internal/render/figure"
	"github.com/sparkrepro/repro/internal/store"
)

// study has three findings on one backend, where dynamic takes a share of the baseline's time.
// F1 says -33% and is tried at two partition counts, F2 says +20%, and F10 is not run.
func study(backend string, share float64) *fixture {
	f := newFixture("method", store.Show{Form: store.ShowBars, Metrics: []string{store.DiskBytes, store.Seconds}, X: "method"})
	for _, parts := range []string{"80", "16"} {
		rest := " backend=" + backend + " partitions=" + parts
		f.measure("method=memory-and-disk"+rest, metrics{store.Seconds: 1, store.DiskBytes: 100}, nil)
		f.measure("method=dynamic"+rest, metrics{store.Seconds: lo.Ternary(parts == "80", share, 1.5), store.DiskBytes: 50}, nil)
	}
	e := f.experiment()
	e.Cells, e.ExtraCells, e.Source = e.Cells[:2], e.Cells[2:], store.Source{Paper: "toy"}
	e.Findings = []store.Finding{
		{ID: "F10", Source: "toy", Says: "Swap hurts."},
		{ID: "F1", Source: "toy", Says: "Dynamic is faster.", Paper: "-33%", Headline: true},
		{ID: "F2", Source: "toy", Says: "Dynamic is slower."},
	}
	pairs := []store.Pair{{Of: 1, Against: new(0)}}
	e.Claims = []store.Claim{
		{ID: "faster", Finding: "F1", Form: store.ClaimChange, Metric: store.Seconds, Size: -0.33, Pairs: pairs, Expect: store.Reproduced, Binding: true,
			Variants: []store.Variant{
				{Params: params("partitions=16"), Pairs: []store.Pair{{Of: 3, Against: new(2)}}}, {Params: params("partitions=80"), Pairs: pairs},
			}},
		{ID: "slower", Finding: "F2", Form: store.ClaimChange, Metric: store.Seconds, Size: 0.2, Pairs: pairs, Expect: store.NotReproduced, Binding: true,
			Cause: store.Cause{Because: "Blocks are flat.", ShownBy: "cause-flat"}},
		{ID: "bytes", Finding: "F2", Kind: store.ProxyClaim, Form: store.ClaimLower, Metric: store.DiskBytes, Pairs: pairs, Expect: store.Reproduced},
		{ID: "swap", Finding: "F10", Form: store.ClaimNotRun, Skip: "We do not provoke swap."},
	}
	return f
}

func wantInOrder(t *testing.T, text string, wanted ...string) {
	t.Helper()
	rest := text
	for _, next := range wanted {
		var found bool
		if _, rest, found = strings.Cut(rest, next); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", next, text)
		}
	}
}

func (f *fixture) screen(t *testing.T) string {
	t.Helper()
	var out bytes.Buffer
	if err := WriteFindings(&out, judge.From(&f.Run)); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func oneSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestTheScreenCountsFindingsAndNamesWhatIsMissing(t *testing.T) {
	f := study("engine", 0.7)
	screen := oneSpaced(f.screen(t))
	wantInOrder(t, screen, "Testbed: engine on Test CPU, 2 threads, no GPU, at the quick profile.",
		"1 of 3 findings reproduced, and 1 of 1 headline. The rest: 1 not-reproduced, 1 not-run.",
		"Not run: F10. We do not provoke swap.", "changes with an assumption: F1 (partitions).",
		"F1★ Dynamic is faster. -33% -30.0% [-30.0%, -30.0%] reproduced", "F2 Dynamic is slower. +20% -30.0% [-30.0%, -30.0%] not-reproduced F10",
		"decide no finding: 1 reproduced.")
	wantNone(t, screen, "Unexpected", "Undecided", "!")
	if full := f.text(t); !strings.HasSuffix(full, screen) || !strings.Contains(full, "exp faster -33%") {
		t.Errorf("the full text must have the claims, and end with the screen:\n%s", full)
	}

	wantInOrder(t, oneSpaced(study("engine", 1.2).screen(t)), "Unexpected: exp/faster (F1) is not-reproduced, where its file expects reproduced; exp/slower (F2) is reproduced,", "not-reproduced !")
	f.Samples = lo.Filter(f.Samples, func(s store.Sample, _ int) bool { return s.Round < 3 })
	wantInOrder(t, oneSpaced(f.screen(t)), "0 of 3 findings", "unfinished", "Undecided: F1, F2.", "F1★")
}

func TestTwoDozenWordyFindingsFitAScreen(t *testing.T) {
	f := study("engine", 0.7)
	e := f.experiment()
	for i := range 21 {
		claim := e.Claims[1]
		claim.ID, claim.Finding = fmt.Sprint("claim", i), fmt.Sprint("G", i)
		e.Claims, e.Findings = append(e.Claims, claim), append(e.Findings, store.Finding{ID: claim.Finding, Says: strings.Repeat("many words ", 40)})
	}
	lines := strings.Split(f.screen(t), "\n")
	if widest := lo.Max(lo.Map(lines, func(line string, _ int) int { return runewidth.StringWidth(line) })); len(lines) > 60 || widest > 120 {
		t.Errorf("%d lines of up to %d columns:\n%s", len(lines), widest, strings.Join(lines, "\n"))
	}
}

func TestThePageGoesFromFindingsToChecks(t *testing.T) {
	files := study("engine", 0.7).saved(t)
	wantInOrder(t, files[HTMLFile], "1 of 3 findings reproduced", "3 findings of the toy paper", "Of the headlines, F1 reproduced.", "<svg", `href="#F1"`,
		"What each verdict rests on", "<svg", `id="F1"`, "16: not-reproduced", "<svg", "Run time",
		`id="F2"`, "Blocks are flat. Shown by cause-flat.", "repro run cause-flat", `id="F10"`, `id="exp"`, `id="_proxies"`, "bytes (F2)")
	// The finding is about time, so its figure is not the experiment's first.
	wantInOrder(t, files[markdownFile], "](figures/findings.svg)", "](figures/assumptions.svg)", "## F1 ★", "](figures/exp-2.svg)", "## F2")
	wantAll(t, files["tables/findings.tex"], `\toprule`, "Dynamic is faster.")
	wantAll(t, files["tables/findings.md"], "| not-reproduced | Blocks are flat. Shown by cause-flat. |")
	wantAll(t, files["tables/findings-headlines.md"], "| F1 Dynamic is faster. | -33% |")
	wantNone(t, files["tables/findings-headlines.md"], "F2")
}

func TestACauseIsShownOnlyForItsOwnVerdict(t *testing.T) {
	f := study("engine", 1.01) // F2 goes the paper's way, but by far less, and F1 fails with no cause.
	table := f.saved(t)["tables/findings.md"]
	wantAll(t, table, "| partly ! | Cause unknown. |", "| not-reproduced ! | Cause unknown. |")
	wantNone(t, table, "flat")
}

func TestTheClaimThatSinksAFindingIsNamedBesideItsFigure(t *testing.T) {
	f := study("engine", 0.7)
	f.experiment().Claims[2].Finding, f.experiment().Claims[2].Kind, f.experiment().Claims[2].Form = "F1", store.PaperClaim, store.ClaimHigher
	wantAll(t, f.saved(t)["tables/findings.md"], `| -33% | -30.0% \[-30.0%, -30.0%\]; bytes -50.0% | not-reproduced |`)
}

func TestAFigureWithoutAnIntervalSaysHowFewSamplesItHas(t *testing.T) {
	f := study("engine", 0.7)
	f.Samples = lo.Filter(f.Samples, func(sample store.Sample, _ int) bool { return sample.Round <= 2 })
	wantAll(t, f.saved(t)["tables/findings.md"], `| -33% | -30.0% (2 samples) | inconclusive`)
}

func TestTheOpeningFigureHoldsTheMeasuredValues(t *testing.T) {
	f := study("engine", 0.5)
	f.experiment().Findings[2].Headline = true
	slower := &f.experiment().Claims[1]
	slower.Form, slower.Min, slower.Max = store.ClaimSpeedup, new(6.0), new(8.0)
	scales := newReport(judge.From(&f.Run)).board.contrast().Scales
	got := lo.Map(scales, func(r figure.Ruler, _ int) string {
		gap := r.Rows[0]
		return fmt.Sprintf("%.2f to %.2f: %.2f", gap.From, gap.To, gap.Measured[0].X)
	})
	if want := "-0.33 to -0.33: -0.50; 6.00 to 8.00: 2.00"; strings.Join(got, "; ") != want {
		t.Errorf("drew %q, want %s", got, want)
	}
}

func TestFindingsInJSONAndCSV(t *testing.T) {
	compact := func(f *fixture) string {
		var out bytes.Buffer
		if err := json.Compact(&out, []byte(f.printed(t, render.JSON))); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	wantAll(t, compact(sweep(sweepBars)), `"findings":[]`)
	f := study("engine", 0.7)
	wantAll(t, compact(f),
		`{"id":"F1","headline":true,"backend":"engine","testbed":"engine","verdict":"reproduced","firm":true,"claims":["exp/faster"]`,
		`"claims":["exp/slower"],"evidence":["exp/bytes"]`, `"kind":"proxy","finding":"F2"`,
		`"kind":"paper","finding":"F1","varied":[{"params":{"partitions":"16"},"verdict":"not-reproduced"`)
	wantAll(t, f.printed(t, render.CSV), "\n,finding,F1,reproduced,", "\nexp,varied,faster,not-reproduced,", "exp,metric,sec/op,ok,1.5,")
	wantInOrder(t, f.printed(t, render.LaTeX), `\caption{Findings}`, "Dynamic is faster.", "Test CPU")
	var samples bytes.Buffer
	if err := WriteSamples(&samples, &f.Run); err != nil || strings.Count(samples.String(), "\n") != 1+4*6 {
		t.Errorf("the samples of an assumption must be listed too (%v):\n%s", err, &samples)
	}
}

func TestAFailedCellOfAnAssumptionHasItsReason(t *testing.T) {
	f := study("engine", 0.7)
	last := &f.Samples[len(f.Samples)-1]
	last.Status, last.Reason = store.Failed, "out of heap"
	wantAll(t, f.text(t), "partitions=16): out of heap", "1 cell failed; the reason stands with each experiment: exp.")
}
