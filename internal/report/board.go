package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/judge"
	"github.com/sparkrepro/repro/internal/render"
	"github.com/sparkrepro/repro/internal/store"
)

// A board is the findings of one or more runs, against the testbeds that judged any.
type board struct {
	rows []boardRow
	beds []testbed
	// The stems of the files of its figures and tables.
	stem, mapStem string
}

// A boardRow is a finding, with its verdict on each testbed.
type boardRow struct {
	store.Finding
	id string // of its section
	on []judge.Finding
}

func newBoard(beds []testbed, names fileNames) board {
	b := board{beds: lo.Filter(beds, func(t testbed, _ int) bool { return len(t.findings()) > 0 })}
	if len(b.beds) == 0 {
		return b
	}
	b.stem, b.mapStem = names.claim("findings"), names.claim("assumptions")
	stated := lo.FlatMap(b.beds, func(t testbed, _ int) []store.Finding {
		return lo.Map(t.findings(), func(f judge.Finding, _ int) store.Finding { return f.Finding })
	})
	stated = lo.UniqBy(stated, sameFinding)
	slices.SortStableFunc(stated, func(a, b store.Finding) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), judge.CompareIDs(a.ID, b.ID))
	})
	for _, f := range stated {
		b.rows = append(b.rows, boardRow{f, names.claim(safeName(f.ID)), lo.Map(b.beds, func(t testbed, _ int) judge.Finding { return t.judged(f) })})
	}
	return b
}

func (b board) empty() bool { return len(b.rows) == 0 }

func (b board) headlines() []boardRow {
	return lo.Filter(b.rows, func(row boardRow, _ int) bool { return row.Headline })
}

// on starts a text with a testbed's name, if there is more than one.
func (b board) on(bed int, text string) string {
	return when(text != "", "%s%s", when(len(b.beds) > 1, "%s: ", b.beds[bed].name), text)
}

const headlineSign = "★"

func (row boardRow) label() string { return join(" ", row.ID, when(row.Headline, headlineSign)) }

func (row boardRow) claims() []judge.Outcome {
	return lo.FlatMap(row.on, func(f judge.Finding, _ int) []judge.Outcome { return f.Claims })
}

func (row boardRow) deciding() []judge.Outcome {
	return lo.FlatMap(row.on, func(f judge.Finding, _ int) []judge.Outcome { return f.Deciding })
}

// stated is the paper's figure as the finding gives it, or else as its first claim does.
func (row boardRow) stated() string {
	return cmp.Or(row.Paper, lo.FirstOrEmpty(lo.Filter(row.claims(), isPapers)).Stated)
}

func isPapers(o judge.Outcome, _ int) bool { return o.Kind == store.PaperClaim }

func findingVerdict(f judge.Finding) string {
	return string(f.Verdict) + when(slices.ContainsFunc(lo.Filter(f.Claims, isPapers), surprise), " !")
}

// measured is our figure to set beside the paper's. If another claim decides against the finding, or is about another metric, it follows by name.
func measured(f judge.Finding) string {
	claims := lo.Filter(f.Claims, isPapers)
	lead, deciding := lo.FindOrElse(claims, lo.FirstOrEmpty(claims), judge.Outcome.GivesSize), lo.FirstOrEmpty(f.Deciding)
	if f.Measured == "" || lead.Verdict == f.Verdict && lead.Metric == deciding.Metric {
		return decidingFigure(deciding)
	}
	return join("; ", when(lead.GivesSize(), "%s", decidingFigure(lead)), deciding.ID+" "+decidingFigure(deciding))
}

// decidingFigure says how few samples are behind a noisy figure without an interval, which would otherwise read as exact.
func decidingFigure(o judge.Outcome) string {
	if o.Estimate == nil || o.Estimate.HasInterval() {
		return o.Deciding
	}
	return noted(o.Deciding, count(o.Estimate.N, "sample"))
}

// verdictColumns are those that follow the paper's: ours and the verdict, or both in one for each of several testbeds.
func verdictColumns(beds []testbed) []string {
	if len(beds) == 1 {
		return []string{"measured", "verdict"}
	}
	return lo.Map(beds, func(t testbed, _ int) string { return t.name })
}

func (row boardRow) verdicts() []string {
	if len(row.on) == 1 {
		return []string{measured(row.on[0]), findingVerdict(row.on[0])}
	}
	return lo.Map(row.on, func(f judge.Finding, _ int) string { return join(": ", findingVerdict(f), measured(f)) })
}

// table has a row for each finding, which leads to its evidence.
func (b board) table(rows []boardRow) render.Table {
	t := render.Table{Header: append([]string{"finding", "paper"}, verdictColumns(b.beds)...), Verdicts: len(b.beds)}
	for _, row := range rows {
		t.Add(append([]string{join(" ", row.label(), row.Says), row.stated()}, row.verdicts()...)...)
		t.Extras = append(t.Extras, render.Row{Link: row.id})
	}
	return t
}

// withCauses is the table of all findings, with a last column for what is known of each one's cause.
func (b board) withCauses() render.Table {
	t := b.table(b.rows)
	t.Header, t.Verdicts = append(t.Header, "cause"), 0
	for i, row := range b.rows {
		t.Rows[i] = append(t.Rows[i], join(" ", b.causes(row)...))
	}
	return t
}

// causes names the testbeds of each cause, unless it is that of all.
func (b board) causes(row boardRow) []string {
	groups := lo.PartitionBy(lo.Range(len(b.beds)), func(bed int) string { return cause(row.on[bed]) })
	return named(lo.Map(groups, func(beds []int, _ int) string {
		text, names := cause(row.on[beds[0]]), lo.Map(beds, func(bed, _ int) string { return b.beds[bed].name })
		return when(text != "", "%s%s", when(len(groups) > 1, "On %s: ", listed(names)), text)
	})...)
}

// cause is what the files say of the claims that decide a finding, with the experiments that show it.
func cause(f judge.Finding) string {
	told := distinct(f.Deciding, func(o judge.Outcome) string {
		return when(explained(o), "%s", join(" ", o.Because, when(o.ShownBy != "", "Shown by %s.", o.ShownBy)))
	})
	switch f.Verdict {
	case store.NotJudged:
		return when(len(f.Claims) > 0, "%s", gist(f.Why))
	case store.Partly, store.NotReproduced:
		return cmp.Or(join(" ", told...), "Cause unknown.")
	}
	return join(" ", told...)
}

// explained reports whether a claim's cause was written for the verdict that it got. One that names
// no experiment may also be for a miss that the file does not expect, but not for a claim that reproduced.
func explained(o judge.Outcome) bool {
	missed := o.Verdict == store.Partly || o.Verdict == store.NotReproduced
	if o.ShownBy != "" {
		return o.Verdict == o.Expect
	}
	return o.Because != "" && missed && (o.Verdict == o.Expect || o.Expect == store.Reproduced)
}

func (b board) tally(bed int) render.Tally {
	return render.TallyOf(lo.Map(b.rows, func(row boardRow, _ int) store.Verdict { return row.on[bed].Verdict }), store.Verdicts...)
}

// answer counts the findings that reproduced on a testbed.
func (b board) answer(bed int) string {
	share := func(rows []boardRow, noun string) string {
		return fmt.Sprintf("%d of %s", lo.CountBy(rows, func(row boardRow) bool { return row.on[bed].Verdict == store.Reproduced }), count(len(rows), noun))
	}
	return b.on(bed, share(b.rows, "finding")+" reproduced"+when(len(b.headlines()) > 0, ", and %s", share(b.headlines(), "headline"))+".")
}

func (b board) key() render.Small {
	return render.Small(join(" ",
		when(len(b.headlines()) > 0, headlineSign+" marks a headline."), intervalKey,
		when(lo.SomeBy(b.rows, func(row boardRow) bool { return lo.SomeBy(lo.Filter(row.claims(), isPapers), surprise) }), surpriseKey)))
}

// notices name what a count of verdicts would hide: what went against its file, is still open, or was skipped.
func (b board) notices(bed int) []string {
	const mostClaims = 3
	where := func(keep func(judge.Finding) bool) []judge.Finding {
		return lo.FilterMap(b.rows, func(row boardRow, _ int) (judge.Finding, bool) { return row.on[bed], keep(row.on[bed]) })
	}
	ids := func(findings []judge.Finding) string {
		return join(", ", lo.Map(findings, func(f judge.Finding, _ int) string { return f.ID })...)
	}
	unexpected := distinct(b.beds[bed].outcomes(), func(o outcome) string {
		return when(surprise(o.Outcome), "%s is %s, where its file expects %s", noted(o.Name(), o.Finding), o.Verdict, o.Expect)
	})
	undecided := where(func(f judge.Finding) bool { return f.Verdict == store.Inconclusive })
	unsized := where(func(f judge.Finding) bool {
		return !f.Firm && f.Verdict != store.Inconclusive && f.Verdict != store.NotJudged
	})
	skipped := lo.PartitionBy(where(func(f judge.Finding) bool { return f.Verdict == store.NotJudged }), func(f judge.Finding) string { return f.Why })
	resting := distinct(b.rows, func(row boardRow) string {
		names := decisiveAssumptions(row.on[bed])
		return when(len(names) > 0, "%s (%s)", row.ID, join(", ", names...))
	})
	return lo.Map(named(slices.Concat(
		[]string{
			when(len(unexpected) > 0, "Unexpected: %s.", some(unexpected, "; ", mostClaims)),
			when(len(undecided) > 0, "Undecided: %s.", ids(undecided)),
			when(len(unsized) > 0, "Firm in direction, but the interval leaves the size open: %s.", ids(unsized)),
		},
		lo.Map(skipped, func(same []judge.Finding, _ int) string {
			return fmt.Sprintf("Not run: %s. %s", ids(same), gist(same[0].Why))
		}),
		[]string{when(len(resting) > 0, "The verdict changes with an assumption: %s.", join(", ", resting...))})...),
		func(text string, _ int) string { return b.on(bed, text) })
}

// gist shortens a long reason to what stands before its brackets.
func gist(reason string) string {
	const longest = 100
	if before, _, found := strings.Cut(reason, " ("); found && len(reason) > longest {
		reason = before + "."
	}
	return lo.Ellipsis(reason, longest)
}

func (b board) testbedLine(bed int) render.Paragraph {
	return render.Paragraph(join(" ", "Testbed", when(len(b.beds) > 1, "“%s”", b.beds[bed].name)) + ": " + b.beds[bed].String() + ".")
}

func (b board) allNotices() render.List {
	return lo.FlatMap(b.beds, func(_ testbed, bed int) []string { return b.notices(bed) })
}

// screen is the answer for a terminal, short enough to be seen at once.
func (b board) screen(cautions []render.Block) render.Section {
	s := render.Section{Heading: "Findings"}
	for bed := range b.beds {
		s.Add(b.testbedLine(bed), render.Answer(join(" ", b.answer(bed), theRest(b.tally(bed)))))
	}
	s.Add(cautions...)
	t := render.Table{Header: append([]string{"id", "finding", "paper"}, verdictColumns(b.beds)...), Loose: 1}
	for _, row := range b.rows {
		t.Add(append([]string{row.ID + when(row.Headline, headlineSign), row.Says, row.stated()}, row.verdicts()...)...)
	}
	s.Add(b.allNotices(), render.Subheading(" "), t, b.key()) // The blank subheading gives an empty line.
	return s
}
