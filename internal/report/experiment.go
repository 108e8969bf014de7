package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sparkrepro/repro/internal/record"
	"github.com/sparkrepro/repro/internal/report/page"
	"github.com/sparkrepro/repro/internal/result"
	"github.com/sparkrepro/repro/internal/stats"
	"github.com/sparkrepro/repro/internal/summary"
)

// An experiment is one section of a report.
type experiment struct {
	result.Experiment
	id       string
	manifest record.Manifest
	machine  machine
	exhibits []exhibit
}

func newExperiment(e result.Experiment, m record.Manifest, watched machine) experiment {
	section := experiment{Experiment: e, manifest: m, machine: watched}
	for _, show := range e.Show {
		v := newView(e, show)
		for _, x := range v.exhibits(m) {
			x.subject = cmp.Or(show.Title, v.scope(e.Cells))
			x.title = cmp.Or(show.Title, join(", ", x.title, x.subject))
			section.exhibits = append(section.exhibits, x)
		}
	}
	return section
}

func (e experiment) source() string {
	return join(", ", when(e.Source.Paper != "", "%s paper", e.Source.Paper), e.Source.Item)
}

func (e experiment) heading() string {
	return join(" ", join(": ", e.Name, e.Title), when(e.source() != "", "(%s)", e.source()))
}

// brief is the section for a terminal, where the claims and the machine's warnings come once, at the end.
func (e experiment) brief() page.Section {
	s := page.Section{Heading: e.heading()}
	for _, x := range e.exhibits {
		s.Add(page.Subheading(x.title), x.table)
	}
	s.Add(e.problems()...)
	s.Add(page.Warning(e.bufferedWarning()))
	all := exhibit{caption: strings.Join(distinct(e.exhibits, func(x exhibit) string { return x.caption }), " ")}
	for _, x := range e.exhibits {
		all.metrics = append(all.metrics, x.metrics...)
	}
	s.Add(page.Small(join(" ", e.statistic(all), e.basis())), page.Command(e.Rerun))
	return s
}

// full is the section for a document.
func (e experiment) full() page.Section {
	s := page.Section{ID: e.id, Heading: e.heading()}
	s.Add(e.problems()...)
	above := ""
	for _, x := range e.exhibits {
		s.Add(page.Subheading(x.title))
		if x.draw != nil {
			s.Add(page.Figure{Drawing: x.draw("", ""), File: x.file, Alt: x.title})
		}
		doubts := e.doubts(x)
		if x.draw != nil || doubts != above {
			s.Add(page.Warning(doubts))
		}
		above = doubts
		s.Add(x.table, page.Small(e.statistic(x)))
	}
	if len(e.Claims) > 0 {
		s.Add(page.Subheading("Claims"), e.claimTable())
	}
	s.Add(page.Subheading("How it was measured"), page.List(e.Notes), page.Small(e.basis()), page.Command(e.Rerun))
	return s
}

func warnings(texts ...string) []page.Block {
	var blocks []page.Block
	for _, text := range texts {
		blocks = append(blocks, page.Warning(text))
	}
	return blocks
}

// problems gives each reason for a cell that failed or did not run, with the end of its log.
func (e experiment) problems() []page.Block {
	const mostReasons = 10
	keys := tellApart(e.Cells, nil, varied(e.Experiment))
	var blocks []page.Block
	groups := groupBy(filter(e.Cells, func(c summary.Cell) bool { return c.Status != record.OK }), absence)
	for _, g := range groups[:min(len(groups), mostReasons)] {
		cell := g.items[0]
		which := some(distinct(g.items, func(c summary.Cell) string { return label(c, keys) }), "; ", 4)
		if shared := sharedBy(g.items, e.Cells, keys); shared != "" {
			which = shared
		}
		reason, log, _ := strings.Cut(cell.Reason, "\n")
		text := join(": ", join(" ", count(len(g.items), "cell"), statusText(cell), when(which != "", "(%s)", which)), reason)
		if cell.Status == record.Failed {
			blocks = append(blocks, page.Warning(text), page.Log(log))
		} else {
			blocks = append(blocks, page.Paragraph(text))
		}
	}
	return append(blocks, page.Paragraph(when(len(groups) > mostReasons, "%s gives the reason of every other cell.", jsonFile)))
}

// sharedBy names the one value that picks out some of all the cells, if there is one.
func sharedBy(some, all []summary.Cell, keys []string) string {
	for _, name := range keys {
		same := func(c summary.Cell) bool { return c.Params[name] == some[0].Params[name] }
		if len(filter(some, same)) == len(some) && len(filter(all, same)) == len(some) {
			return label(some[0], []string{name})
		}
	}
	return ""
}

// statistic says what an exhibit's numbers are, and from how many samples.
func (e experiment) statistic(x exhibit) string {
	if len(x.metrics) == 0 {
		return x.caption
	}
	bySamples := func(a, b summary.Metric) int { return a.N - b.N }
	least, most := slices.MinFunc(x.metrics, bySamples).N, slices.MaxFunc(x.metrics, bySamples).N
	samples := when(least < most, "%d to ", least) + count(most, "sample")
	inexact := filter(x.metrics, func(m summary.Metric) bool { return !m.Exact })
	var text string
	switch {
	case len(inexact) == 0:
		text = "Exact counts, from " + samples + "."
	case slices.ContainsFunc(inexact, func(m summary.Metric) bool { return m.HasInterval() }):
		text = fmt.Sprintf("Medians of %s, with %g%% intervals; ± is the distance to an interval's farther end.", samples, 100*stats.Confidence)
	case most == 1:
		text = "One sample of each cell, so there is no interval."
	default:
		text = "Medians of " + samples + ", too few for an interval."
	}
	return join(" ", text, x.caption)
}

// basis gives the parameters that no table shows, the profile and the machine.
func (e experiment) basis() string {
	shown := tellApart(e.Cells, nil, varied(e.Experiment))
	rest := filter(paramNames(e.Cells), func(name string) bool { return !slices.Contains(shown, name) })
	fixed := filter(rest, func(name string) bool { return len(groupCells(e.Cells, name)) == 1 })
	parts := []string{settings(e.Cells, fixed)}
	// What is left follows from the parameters that are shown, as a size does from the workload.
	if following := filter(rest, func(name string) bool { return !slices.Contains(fixed, name) }); len(following) > 0 {
		for _, g := range groupCells(e.Cells, following...) {
			common := filter(shown, func(name string) bool { return len(groupCells(g.items, name)) == 1 })
			if own := settings(g.items, following); own != "" {
				parts = append(parts, join(": ", label(g.items[0], common), own))
			}
		}
	}
	return join(" ",
		when(len(e.Command) > 0, "Command: %s.", strings.Join(e.Command, " ")),
		when(len(rest) > 0, "Parameters: %s.", some(named(parts...), "; ", 12)),
		fmt.Sprintf("Profile %s, on %s.", e.manifest.Profile, cmp.Or(hostLine(e.manifest.Host), "an unknown machine")))
}

func settings(cells []summary.Cell, names []string) string {
	var parts []string
	for _, name := range names {
		if _, set := cells[0].Params[name]; set {
			parts = append(parts, name+"="+valueText(cells, name))
		}
	}
	return strings.Join(parts, " ")
}

// noisy is the reach of an interval beyond which a difference of the papers' size could hide in it.
const noisy = 0.25

// doubts gives the warnings that bear on an exhibit. None bears on exact counts.
func (e experiment) doubts(x exhibit) string {
	inexact := filter(x.metrics, func(m summary.Metric) bool { return !m.Exact })
	if len(inexact) == 0 {
		return ""
	}
	all := slices.Concat(e.manifest.Warnings, e.machine.hostWarnings(), []string{e.bufferedWarning()})
	if slices.ContainsFunc(e.Cells, func(c summary.Cell) bool { return c.Status == record.OK && c.Params["device"] == "cuda" }) {
		all = append(all, e.machine.gpuWarnings()...)
	}
	if wide := filter(inexact, func(m summary.Metric) bool { return reach(m.Summary) > noisy }); 4*len(wide) > len(inexact) {
		all = append(all, fmt.Sprintf("%d of these %d values have an interval wider than ±%g%%, so small differences mean little.", len(wide), len(inexact), 100*noisy))
	}
	return join(" ", all...)
}

func (e experiment) bufferedWarning() string {
	refused := filter(e.Cells, func(c summary.Cell) bool { return c.Params["disk"] == "direct" && c.Cache != nil && !c.Cache.DirectIO })
	return when(len(refused) > 0, "The file system refused direct I/O for %s, so the page cache hid the cost of disk.", count(len(refused), "cell"))
}
