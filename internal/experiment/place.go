package experiment

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/experiment/param"
	"github.com/sparkrepro/repro/internal/store"
)

// resolveClaim moves a claim from the cells of the file to those of the run.
func (r *resolver) resolveClaim(written writtenClaim) store.Claim {
	claim := written.Claim
	claim.Pairs, claim.Binding, claim.Expect = nil, true, store.Reproduced
	if claim.Form == store.ClaimNotRun {
		claim.Expect = store.NotJudged
		return claim
	}
	pairs := lo.Reject(written.Pairs, func(pair store.Pair, _ int) bool { return r.thinnedOut(pair) })
	claim.Thinned = len(pairs) > 0 && len(pairs) < len(written.Pairs)
	if written.along != "" {
		pairs = r.steps(pairs, written.along)
	}
	placed := r.place(pairs, written.named, nil)
	switch {
	case len(pairs) == 0:
		claim.Skip = fmt.Sprintf("The %s profile leaves out the cells that this claim is about, and --profile paper has them.", r.profile)
	case len(placed.pairs) == 0:
		claim.Skip = "--set removed cells that this claim is about."
	case collapsed(placed.pairs):
		claim.Skip = fmt.Sprintf("The %s profile shrinks the cells that this claim compares to one size.", r.profile)
	default:
		claim.Pairs = placed.pairs
	}
	if claim.Skip != "" && claim.Form == store.ClaimRange {
		claim.Ratio = written.along != "" || (len(written.Pairs) > 0 && written.Pairs[0].Against != nil)
	}
	r.expect(written, placed, &claim)
	if claim.DirectionOnly = r.directionOnly(claim.Form, claim.Pairs); claim.DirectionOnly && claim.Kind == store.PaperClaim {
		claim.Kind = store.ProxyClaim // A win over another baseline is not the paper's speed-up.
	}
	if claim.Form == store.ClaimSpeedup {
		claim.BaselineOn = r.baselineOn
	}
	r.resolveVariants(written, pairs, &claim)
	return claim
}

// expect applies what the file says of the run's backend. It says nothing of cells that --set changed otherwise.
func (r *resolver) expect(written writtenClaim, placed placement, claim *store.Claim) {
	backends := written.home
	if len(placed.backends) > 0 {
		backends = placed.backends
	}
	// A claim about several backends gets the weakest of their verdicts.
	expected := lo.Map(backends, func(backend string, _ int) store.Verdict {
		return lo.ValueOr(written.expect, backend, store.Reproduced)
	})
	claim.Expect = lo.FindOrElse(store.WeakestFirst, store.Reproduced, func(verdict store.Verdict) bool { return slices.Contains(expected, verdict) })
	given := lo.Every(lo.Keys(written.expect), backends)
	claim.Binding = !placed.changed && (len(placed.backends) == 0 || given)
	if claim.Skip != "" {
		asked, set := findAxis(r.overridden, param.Backend)
		claim.Backends = lo.Ternary(set && r.command == nil && !slices.Contains(written.named, param.Backend), asked.values, written.home)
	} else if causes := lo.PickByKeys(written.causes, backends); !placed.changed && len(backends) == 1 {
		claim.Cause = causes[backends[0]]
	} else if !placed.changed && len(causes) > 0 {
		claim.Causes = causes
		if all := lo.Uniq(lo.Values(causes)); len(all) == 1 && len(causes) == len(backends) {
			claim.Cause = all[0]
		}
	}
}

func collapsed(pairs []store.Pair) bool {
	return slices.ContainsFunc(pairs, func(pair store.Pair) bool { return pair.Against != nil && pair.Of == *pair.Against })
}

func (r *resolver) directionOnly(form store.ClaimForm, pairs []store.Pair) bool {
	return form == store.ClaimSpeedup && r.baselineOn != "" && r.command == nil && len(pairs) > 0 && r.cellAt(*pairs[0].Against)[param.Backend] != r.baselineOn
}

// thinnedOut reports whether the profile leaves out a cell of the pair, and --set did not ask for it again.
func (r *resolver) thinnedOut(pair store.Pair) bool {
	for name, kept := range r.kept {
		for _, index := range pair.Cells() {
			value, has := r.cells[index][name]
			if !has || slices.Contains(kept, value) || isSet(r.vary, name) {
				continue
			}
			if setting, _ := findAxis(r.applied, name); !slices.Contains(setting.values, value) {
				return true
			}
		}
	}
	return false
}

// A placement is where some of the file's pairs are among the run's cells. It is empty if one is nowhere.
type placement struct {
	pairs []store.Pair
	// backends are those that --set moved them to, and changed is set if it replaced any other value.
	backends []string
	changed  bool
}

// place finds pairs in the run, with the fixed values of --set in place of their own.
func (r *resolver) place(pairs []store.Pair, named []string, fixed store.Params) (p placement) {
	for _, pair := range pairs {
		sets, changed := r.replacements(pair, named, fixed)
		if len(sets) == 0 {
			return placement{}
		}
		for _, set := range sets {
			found, _ := r.find(pair, set)
			p.pairs, p.changed = append(p.pairs, found), p.changed || changed
			if backend := set[param.Backend]; backend != "" && r.command == nil && !slices.Contains(p.backends, backend) {
				p.backends = append(p.backends, backend)
			}
		}
	}
	return p
}

// replacements lists the values of --set under which the run has a pair's cells. A value that the claim takes
// as given stays if the run has it. Changed is set if more than the backend had to be replaced.
func (r *resolver) replacements(pair store.Pair, named []string, fixed store.Params) (sets []store.Params, changed bool) {
	found := func(set store.Params, _ int) bool {
		_, ok := r.find(pair, set)
		return ok
	}
	if found(fixed, 0) {
		return []store.Params{fixed}, false
	}
	free := lo.Filter(r.overridden, func(setting axis, _ int) bool {
		return !lo.HasKey(fixed, setting.name) && !slices.Contains(named, setting.name) && setting.name != param.Workload && !slices.Contains(r.compared, setting.name)
	})
	replace := func(sets []store.Params, setting axis) []store.Params {
		return lo.FlatMap(sets, func(set store.Params, _ int) []store.Params {
			if lo.EveryBy(pair.Cells(), func(cell int) bool { return slices.Contains(setting.values, r.moved(cell, set, nil)[setting.name]) }) {
				return []store.Params{set}
			}
			return cross([]store.Params{set}, setting)
		})
	}
	sets = []store.Params{lo.Assign(fixed)}
	// The backend comes first, since it decides which other parameters a cell has.
	if backend, set := findAxis(free, param.Backend); set && r.command == nil {
		if sets = replace(sets, backend); lo.EveryBy(sets, func(set store.Params) bool { return found(set, 0) }) {
			return sets, false
		}
		free = lo.Reject(free, func(setting axis, _ int) bool { return setting.name == param.Backend })
	}
	for _, setting := range free {
		sets = replace(sets, setting)
	}
	return lo.UniqBy(lo.Filter(sets, found), func(set store.Params) string {
		moved, _ := r.find(pair, set)
		return fmt.Sprint(moved.Cells())
	}), true
}

func (r *resolver) find(pair store.Pair, set store.Params) (found store.Pair, ok bool) {
	ok = true
	found = pair.Moved(func(written int) int {
		index, planned := r.index[identity(r.moved(written, set, nil))]
		ok = ok && planned
		return index
	})
	return found, ok
}

// moved is one of the file's cells at the run's size, with some values from --set and some from vary.
func (r *resolver) moved(written int, set, assumed store.Params) store.Params {
	cell := lo.Assign(r.given[written], set, assumed)
	if r.command != nil {
		return cell
	}
	unscaled := lo.Filter(r.overridden, func(setting axis, _ int) bool { return lo.HasKey(set, setting.name) })
	return r.scale(r.table.Of(cell[param.Workload]).WithDefaults(r.forBackend(cell, lo.Keys(set, assumed))), unscaled)
}
