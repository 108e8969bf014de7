package judge

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/experiment/param"
	"github.com/sparkrepro/repro/internal/store"
)

// A Finding is one of a paper's results with its verdict on one testbed.
type Finding struct {
	store.Finding
	// Backend is that of the cells which its claims are about, whatever they are set against.
	Backend string
	Verdict store.Verdict
	// Firm is set if the verdict holds wherever in their intervals the figures lie.
	Firm bool
	// Claims are all that bear on it. Deciding are those of the kind paper that have its verdict, the most telling first.
	Claims, Deciding []Outcome
	// Measured is the first deciding figure with its interval, and Why the evidence in a few sentences.
	Measured, Why string
	Varied        []Varied
}

// decisiveFirst ranks the verdicts of a finding's claims. One that fails settles it, whatever else is unknown.
var decisiveFirst = []store.Verdict{store.NotReproduced, store.NotJudged, store.Inconclusive, store.Partly, store.Reproduced}

func conjunction(verdicts []store.Verdict) store.Verdict {
	return lo.FindOrElse(decisiveFirst, store.NotJudged, func(verdict store.Verdict) bool { return slices.Contains(verdicts, verdict) })
}

func findings(experiments []Experiment) (all []Finding) {
	type key struct{ source, id, backend string }
	found, named := map[key]*Finding{}, map[key]bool{}
	on := func(stated store.Finding, backend string) *Finding {
		at := key{stated.Source, stated.ID, backend}
		if found[at] == nil {
			found[at] = &Finding{Finding: stated, Backend: backend}
		}
		found[at].Missing = lo.Union(found[at].Missing, stated.Missing)
		return found[at]
	}
	assumed := map[string]map[string]struct{}{}
	for _, e := range experiments {
		stated := lo.KeyBy(e.Findings, func(f store.Finding) string { return f.ID })
		assumed[e.Name] = lo.Keyify(lo.Map(e.assumptions(), func(params store.Params, _ int) string { return label(params) }))
		for _, outcome := range e.Claims {
			if finding, bears := stated[outcome.Finding]; bears {
				named[key{source: finding.Source, id: finding.ID}] = true
				for backend, own := range e.ByTestbed(outcome) {
					f := on(finding, backend)
					f.Claims = append(f.Claims, own)
				}
			}
		}
	}
	for _, e := range experiments {
		for _, finding := range e.Findings {
			if !named[key{source: finding.Source, id: finding.ID}] {
				lo.ForEach(e.backends(), func(backend string, _ int) { on(finding, backend) })
			}
		}
	}
	for _, finding := range found {
		finding.decide()
		finding.vary(assumed)
		all = append(all, *finding)
	}
	slices.SortFunc(all, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), CompareIDs(a.ID, b.ID), cmp.Compare(a.Backend, b.Backend))
	})
	return all
}

var digits = regexp.MustCompile(`\d+`)

// CompareIDs orders names as people do, with C2 before C10.
func CompareIDs(a, b string) int {
	padded := func(id string) string {
		return digits.ReplaceAllStringFunc(id, func(number string) string { return strings.Repeat("0", max(0, 20-len(number))) + number })
	}
	return cmp.Or(cmp.Compare(padded(a), padded(b)), cmp.Compare(a, b))
}

func (e *Experiment) backends() []string {
	if len(e.Cells) == 0 {
		return []string{cmp.Or(e.BackendOf(nil), param.Engine)}
	}
	return lo.Uniq(lo.Map(e.Cells, func(cell Cell, _ int) string { return e.BackendOf(cell.Params) }))
}

// ByTestbed judges a claim apart on each backend that the run has its cells on.
func (e *Experiment) ByTestbed(outcome Outcome) map[string]Outcome {
	backendOf := func(pair store.Pair) string { return e.BackendOf(e.indexed[pair.Of].Params) }
	pairs := lo.GroupBy(outcome.Pairs, backendOf)
	moved, assumed := lo.FilterReject(outcome.Variants, func(v store.Variant, _ int) bool {
		return len(e.Command) == 0 && lo.HasKey(v.Params, store.BackendParam)
	})
	otherBaseline := map[string]bool{}
	for _, variant := range moved {
		added := lo.OmitByKeys(lo.GroupBy(variant.Pairs, backendOf), lo.Keys(pairs))
		for backend, own := range added {
			pairs[backend], otherBaseline[backend] = own, variant.DirectionOnly
		}
	}
	if len(pairs) == 0 {
		backends := lo.Ternary(outcome.Backends != nil, outcome.Backends, e.backends())
		return lo.SliceToMap(backends, func(backend string) (string, Outcome) { return backend, outcome })
	}
	return lo.MapValues(pairs, func(own []store.Pair, backend string) Outcome {
		if len(pairs) == 1 && len(moved) == 0 {
			return outcome
		}
		claim := outcome.Claim
		claim.Pairs, claim.Skip, claim.Cause = own, "", claim.Causes[backend]
		if otherBaseline[backend] { // A win over another baseline is not the paper's speed-up.
			claim.DirectionOnly, claim.Kind = true, lo.Ternary(claim.Kind == store.PaperClaim, store.ProxyClaim, claim.Kind)
		}
		claim.Variants = lo.FilterMap(assumed, func(v store.Variant, _ int) (store.Variant, bool) {
			v.Pairs = lo.Filter(v.Pairs, func(pair store.Pair, _ int) bool { return backendOf(pair) == backend })
			return v, len(v.Pairs) > 0
		})
		return e.judge(claim)
	})
}

func (f *Finding) paperClaims() []Outcome {
	return lo.Filter(f.Claims, func(o Outcome, _ int) bool { return o.Kind == store.PaperClaim })
}

// verdictOf joins the verdicts of the paper claims. Those that the run left out count as not run.
func (f *Finding) verdictOf(verdict func(Outcome) store.Verdict) store.Verdict {
	verdicts := lo.Map(f.paperClaims(), func(o Outcome, _ int) store.Verdict { return verdict(o) })
	if len(f.Missing) > 0 {
		verdicts = append(verdicts, store.NotJudged)
	}
	return conjunction(verdicts)
}

func (f *Finding) decide() {
	f.Verdict = f.verdictOf(func(o Outcome) store.Verdict { return o.Verdict })
	f.Firm = settled(f.Verdict, f.paperClaims(), func(o Outcome) (store.Verdict, bool) { return o.Verdict, o.Firm })
	f.Deciding = lo.Filter(f.paperClaims(), func(o Outcome, _ int) bool { return o.Verdict == f.Verdict })
	// A claim that gives a size has the figure which goes beside the paper's. Failing that, a time says more than a count.
	rank := func(o Outcome) int { return lo.If(o.GivesSize(), 0).ElseIf(o.Metric == store.Seconds, 1).Else(2) }
	// Of undecided claims, the one that took the most rounds is the obstacle.
	tried := func(o Outcome) int { return lo.Ternary(o.Verdict == store.Inconclusive, lo.FromPtr(o.Estimate).N, 0) }
	slices.SortStableFunc(f.Deciding, func(a, b Outcome) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(tried(b), tried(a))) })
	standIn, otherBaseline := lo.Find(f.Claims, func(o Outcome) bool { return o.DirectionOnly })
	switch {
	case len(f.Deciding) > 0:
		f.Measured, f.Why = f.Deciding[0].Deciding, f.Deciding[0].Why
		if (f.Verdict == store.Reproduced || f.Verdict == store.Partly) && slices.ContainsFunc(f.paperClaims(), func(o Outcome) bool { return o.Thinned }) {
			f.Why += " The profile leaves out some of the stated cases, and --profile paper has them all."
		}
	case len(f.Missing) > 0:
		f.Why = "It also rests on " + strings.Join(f.Missing, ", ") + ", which this run left out."
	case otherBaseline && standIn.Verdict == store.NotJudged:
		f.Why = standIn.Why + " It also needs the paper's baseline" + askFor(standIn.BaselineOn)
	case otherBaseline:
		f.Why = "The baseline here is not the paper's" + askFor(standIn.BaselineOn)
	case len(f.Claims) > 0:
		f.Why = "Only proxies and checks bear on it here, and they decide nothing."
	default:
		f.Why = "No claim of this run bears on it."
	}
}

// askFor ends a sentence with the way to get the paper's baseline. An older folder does not name its backend.
func askFor(backend string) string {
	return lo.Ternary(backend == "", ".", "; --set backend="+backend+" runs that.")
}

// vary judges the finding under each assumption of its paper claims. Assumed has the labels of each experiment's.
func (f *Finding) vary(assumed map[string]map[string]struct{}) {
	claims := f.paperClaims()
	varied := lo.SliceToMap(claims, func(o Outcome) (string, map[string]Varied) {
		return o.Name(), lo.KeyBy(o.Varied, func(v Varied) string { return label(v.Params) })
	})
	for _, params := range assumptionsOf(claims) {
		under := func(o Outcome) Varied {
			// A claim that names the parameter stays as it is. One whose experiment does not vary it is unknown.
			same := Varied{Verdict: lo.Ternary(lo.HasKey(assumed[o.Experiment], label(params)), o.Verdict, store.NotJudged), Measured: o.Measured}
			return lo.ValueOr(varied[o.Name()], label(params), same)
		}
		verdict := f.verdictOf(func(o Outcome) store.Verdict { return under(o).Verdict })
		result := Varied{Params: params, Verdict: verdict}
		if deciding, found := lo.Find(slices.Concat(f.Deciding, claims), func(o Outcome) bool { return under(o).Verdict == verdict }); found && verdict != store.NotJudged {
			result.Measured = under(deciding).Measured
		}
		f.Varied = append(f.Varied, result)
	}
}

// Assumptions lists each value under which some claim was judged again, with those of one parameter together.
func (r *Run) Assumptions() []store.Params {
	return assumptionsOf(lo.FlatMap(r.Experiments, func(e Experiment, _ int) []Outcome { return e.Claims }))
}

func (e *Experiment) assumptions() []store.Params { return assumptionsOf(e.Claims) }

func assumptionsOf(claims []Outcome) []store.Params {
	all := lo.UniqBy(lo.FlatMap(claims, func(o Outcome, _ int) []store.Params {
		return lo.Map(o.Varied, func(v Varied, _ int) store.Params { return v.Params })
	}), label)
	return lo.Flatten(lo.PartitionBy(all, func(params store.Params) string { return slices.Sorted(maps.Keys(params))[0] }))
}

// label writes the one value of an assumption as name=value.
func label(params store.Params) string {
	return strings.Join(lo.MapToSlice(params, func(name, value string) string { return name + "=" + value }), " ")
}
