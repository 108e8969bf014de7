package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/judge"
	"github.com/sparkrepro/repro/internal/render/figure"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/internal/text/units"
)

// A scaled claim is one whose paper's figure has a place on an axis.
type scaled struct {
	ruler    figure.Ruler
	from, to float64
	// place turns an estimate into a value on the axis.
	place func(float64) float64
}

func scaleOf(o judge.Outcome) (_ scaled, ok bool) {
	metric, open := cmp.Or(metricNames[o.Metric], o.Metric), math.Inf(1)
	change := func(from, to float64) (scaled, bool) {
		axis := figure.Axis{Label: metric + ", change against the baseline", Format: func(v float64) string { return tidy(units.Change(v)) }}
		return scaled{figure.Ruler{Axis: axis, Neutral: new(0.0)}, from, to, func(ratio float64) float64 { return ratio - 1 }}, true
	}
	multiple := func(label string, log bool) figure.Ruler {
		return figure.Ruler{Axis: figure.Axis{Label: label, Log: log, Format: func(v float64) string { return tidy(times(v)) }}, Neutral: new(1.0)}
	}
	switch o.Form {
	case store.ClaimChange, store.ClaimBestChange:
		return change(o.Size, o.Size)
	case store.ClaimLower, store.ClaimNotHigher:
		return change(-open, 0)
	case store.ClaimHigher:
		return change(0, open)
	case store.ClaimTie:
		return change(0, 0)
	case store.ClaimSpeedup:
		return scaled{multiple("Speed-up over the baseline", true), *o.Min, *o.Max, func(ratio float64) float64 { return 1 / ratio }}, true
	case store.ClaimRange:
		ruler := figure.Ruler{Axis: figure.Axis{Label: metric, Format: axisFormat(o.Metric)}}
		if len(o.Pairs) > 0 && o.Pairs[0].Against != nil {
			ruler = multiple(metric+", as a multiple of the baseline's", false)
		}
		most := min(lo.FromPtrOr(o.Max, open), lo.FromPtrOr(o.Below, open))
		return scaled{ruler, lo.FromPtrOr(o.Min, -open), most, func(v float64) float64 { return v }}, true
	}
	return scaled{}, false
}

// drawnClaim is the claim that stands for a finding in the figure: one that gives a size, if any does.
func (row boardRow) drawnClaim() (judge.Outcome, bool) {
	claims := lo.Filter(slices.Concat(row.deciding(), row.claims()), func(o judge.Outcome, i int) bool {
		_, drawable := scaleOf(o)
		return drawable && isPapers(o, i)
	})
	return lo.FindOrElse(claims, lo.FirstOrEmpty(claims), judge.Outcome.GivesSize), len(claims) > 0
}

// contrast draws the papers' figures against ours: those of the headlines, or of all findings if no headline has one.
func (b board) contrast() figure.Contrast {
	drawing := figure.Contrast{
		Stated: "paper", Sources: lo.Map(b.beds, func(t testbed, _ int) string { return t.name }), Scales: rulers(b.headlines()),
		Note: "A point is a median, with its 95% interval if it has one. A claim about several cases is drawn at its weakest. " +
			"Where the paper gives only a direction, that side is shaded. A finding may rest on more claims than the one drawn.",
	}
	if len(drawing.Scales) == 0 {
		drawing.Scales = rulers(b.rows)
	}
	return drawing
}

// rulers leaves out an axis on which nothing was measured.
func rulers(rows []boardRow) []figure.Ruler {
	var all []figure.Ruler
	measured := map[string]bool{}
	for _, row := range rows {
		claim, found := row.drawnClaim()
		if !found {
			continue
		}
		scale, _ := scaleOf(claim)
		gap := figure.Gap{Label: row.ID + " " + cmp.Or(claim.Says, row.Says), From: scale.from, To: scale.to}
		for _, f := range row.on {
			o, _ := lo.Find(f.Claims, func(o judge.Outcome) bool {
				return o.Name() == claim.Name() && o.Stated == claim.Stated && isPapers(o, 0)
			})
			gap.Measured = append(gap.Measured, scale.point(o))
			measured[scale.ruler.Label] = measured[scale.ruler.Label] || o.Estimate != nil
		}
		i := slices.IndexFunc(all, func(r figure.Ruler) bool { return r.Label == scale.ruler.Label })
		if i < 0 {
			i, all = len(all), append(all, scale.ruler)
		}
		all[i].Rows = append(all[i].Rows, gap)
	}
	return lo.Filter(all, func(r figure.Ruler, _ int) bool { return measured[r.Label] })
}

func (s scaled) point(o judge.Outcome) figure.Point {
	if o.Estimate == nil {
		return figure.Point{Missing: cmp.Or(o.Measured, "not run")}
	}
	p := figure.Point{X: s.place(o.Estimate.Median)}
	if o.Estimate.HasInterval() {
		a, b := s.place(*o.Estimate.Low), s.place(*o.Estimate.High)
		p.Low, p.High = min(a, b), max(a, b)
	}
	return p
}
