package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/judge"
	"github.com/sparkrepro/repro/internal/render"
	"github.com/sparkrepro/repro/internal/store"
)

// An outcome is a judged claim, with the experiment that makes it.
type outcome struct {
	judge.Outcome
	of *experiment
}

// surprise is true of a verdict that contradicts the file. Too little evidence contradicts nothing.
func surprise(o judge.Outcome) bool {
	return o.Fails(false) || o.Unexpected() && o.Verdict != store.Inconclusive
}

func verdictText(o judge.Outcome) string { return string(o.Verdict) + when(surprise(o), " !") }

func reason(o judge.Outcome) string {
	return join(" ", o.Why, when(surprise(o), "Its file expects %s.", o.Expect))
}

func tallyOf(outcomes []outcome) render.Tally {
	return render.TallyOf(lo.Map(outcomes, func(o outcome, _ int) store.Verdict { return o.Verdict }), store.Verdicts...)
}

// theRest counts the verdicts other than reproduced.
func theRest(tally render.Tally) string {
	rest := distinct(tally, func(c render.Count) string {
		return when(c.Verdict != string(store.Reproduced), "%d %s", c.N, c.Verdict)
	})
	return when(len(rest) > 0, "The rest: %s.", join(", ", rest...))
}

func claimCount(outcomes []outcome) string {
	reproduced := lo.CountBy(outcomes, func(o outcome) bool { return o.Verdict == store.Reproduced })
	return fmt.Sprintf("%d of %s reproduced.", reproduced, count(len(outcomes), "claim"))
}

// answer counts the claims that reproduced, or with no claims, the cells that were measured.
func (r *report) answer() string {
	if len(r.outcomes) == 0 {
		cells := lo.UniqBy(r.cells, cellName) // several experiments may share a cell
		return fmt.Sprintf("%d of %s measured.", lo.CountBy(cells, isOK), count(len(cells), "cell"))
	}
	return claimCount(r.outcomes)
}

// cautionTexts are what a reader of the summary alone must know.
func (r *report) cautionTexts() []string {
	failed, short := r.run.FailedCells(), r.run.Unfinished
	where := distinct(r.experiments, func(e experiment) string {
		return when(lo.SomeBy(e.allCells(), func(c judge.Cell) bool { return c.Status == store.Failed }), "%s", e.Name)
	})
	return named(append(slices.Concat(r.run.Manifest.Warnings, r.machine.hostWarnings(), r.machine.gpuWarnings()),
		when(failed > 0, "%s failed; the reason stands with each experiment: %s.", count(failed, "cell"), some(where, ", ", 6)),
		when(short > 0, "The run is unfinished: %s short of samples. `repro run --resume` finishes it.", count(short, "cell")))...)
}

func (r *report) cautions() []render.Block { return warnings(r.cautionTexts()...) }

const (
	intervalKey = "[a, b] is a 95% interval, and a to b spans the medians of several cases."
	surpriseKey = "! marks a verdict that its file does not expect."
	verdictKey  = "Reproduced means the paper's direction and, if it gives a size, one within a factor of 1.5. Partly means its direction at another size."
)

func (r *report) key() render.Small {
	return render.Small(join(" ",
		when(len(r.outcomes) > 0, "%s", intervalKey),
		when(len(r.outcomes) > 0 && r.run.Manifest.BudgetSeconds != nil,
			"Rounds went on until each claim was decided or the budget was spent; a claim's interval holds at every look."),
		when(slices.ContainsFunc(r.outcomes, func(o outcome) bool { return surprise(o.Outcome) }), surpriseKey)))
}

// closing ends the terminal's report. The reasons come first, so that the last screen is the table.
func (r *report) closing() render.Section {
	s := render.Section{Heading: "Summary"}
	if reasons := r.reasons(); len(reasons) > 0 {
		s.Add(render.Subheading("Claims that did not reproduce, or could not be judged"), reasons, render.Subheading("All claims"))
	}
	s.Add(summaryTable(r.outcomes))
	if !r.board.empty() {
		return s // The findings follow, with the key and the answer.
	}
	if headlines := lo.Filter(r.outcomes, isHeadline); len(r.outcomes) > screenRows && len(headlines) > 0 {
		s.Add(render.Subheading("In short: the claims that give a size, and any surprise"), summaryTable(headlines))
	}
	s.Add(r.key())
	s.Add(r.cautions()...)
	s.Add(render.Answer(join(" ", r.answer(), theRest(tallyOf(r.outcomes)))))
	return s
}

// screen is the findings, with a word on what they leave out.
func (r *report) screen() render.Section {
	if r.board.empty() {
		return render.Section{}
	}
	buffered := distinct(r.experiments, func(e experiment) string { return when(e.bufferedWarning() != "", "%s", e.Name) })
	s := r.board.screen(append(r.cautions(), render.Warning(when(len(buffered) > 0,
		"The file system refused direct I/O, so the page cache hid the cost of disk in %s.", some(buffered, ", ", 3)))))
	others := lo.Reject(r.outcomes, func(o outcome, _ int) bool { return o.Finding != "" && o.Kind == store.PaperClaim })
	counts := lo.Map(tallyOf(others), func(c render.Count, _ int) string { return fmt.Sprintf("%d %s", c.N, c.Verdict) })
	s.Add(render.Small(when(len(others) > 0, "Proxies, checks and other claims decide no finding: %s.", join(", ", counts...))))
	return s
}

// screenRows is the longest table of claims that fits a screen with what follows it.
const screenRows = 30

func isHeadline(o outcome, _ int) bool { return o.GivesSize() || surprise(o.Outcome) }

func summaryTable(outcomes []outcome) render.Table {
	t := keyedTable(nil, "experiment", "claim", "paper", "measured", "verdict")
	for i, o := range outcomes {
		t.Add(when(i == 0 || outcomes[i-1].of != o.of, "%s", o.of.Name), o.ID, o.Stated, o.Measured, verdictText(o.Outcome))
	}
	return t
}

// reasons explains every verdict but reproduced. Claims with one reason share an entry.
func (r *report) reasons() render.List {
	explain := func(o outcome) string { return string(o.Verdict) + ". " + reason(o.Outcome) }
	open := lo.Filter(r.outcomes, func(o outcome, _ int) bool { return o.Verdict != store.Reproduced || surprise(o.Outcome) })
	return lo.Map(lo.PartitionBy(open, explain), func(g []outcome, _ int) string {
		return some(distinct(g, outcome.Name), ", ", 3) + ": " + explain(g[0])
	})
}

// opening starts the document of a run without findings.
func (r *report) opening() render.Section {
	s := render.Section{Blocks: []render.Block{render.Answer(r.answer()), tallyOf(r.outcomes)}}
	s.Add(r.cautions()...)
	claims := lo.Map(r.outcomes, func(o outcome, _ int) judge.Outcome { return o.Outcome })
	s.Add(claimTable(claims, func(_ judge.Outcome, i int) render.Row {
		return render.Row{Group: r.outcomes[i].of.heading(), Link: r.outcomes[i].of.id}
	}), r.key())
	s.Add(render.Small(when(len(claims) > 0, verdictKey+" The evidence and the reason for each verdict stand with its experiment.")))
	return s
}

func claimTable(claims []judge.Outcome, extra func(judge.Outcome, int) render.Row) render.Table {
	t := render.Table{Header: []string{"claim", "paper", "measured", "verdict"}, Verdicts: 1, Extras: lo.Map(claims, extra)}
	for _, o := range claims {
		t.Add(cmp.Or(o.Says, o.ID), o.Stated, o.Measured, verdictText(o))
	}
	return t
}
