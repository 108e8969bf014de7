package experiment

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/experiment/param"
	"github.com/sparkrepro/repro/internal/store"
)

// Resolve scales and sweeps the definitions for one run, and ties their claims to the cells.
// They must come from one catalog.
func Resolve(definitions []*Definition, options Options) (experiments []store.Experiment, err error) {
	if len(definitions) == 0 {
		return nil, nil
	}
	settings, err := parseSettings(definitions[0].table, options.Set)
	if err != nil {
		return nil, err
	}
	findings, err := indexFindings(definitions)
	if err != nil {
		return nil, err
	}
	var all []*resolver
	for _, d := range definitions {
		r := &resolver{Definition: *d, profile: options.Profile, used: store.Filter{}, index: map[string]int{}, extraIndex: map[string]int{}}
		r.fileDir, r.dataDir = d.dataDir, ""
		if err := r.adjust(settings); err != nil {
			return nil, err
		}
		experiment, err := r.resolve()
		if err != nil {
			return nil, err
		}
		findings.link(d, &experiment)
		experiment.TimeoutSeconds = cmp.Or(options.Timeout, d.timeout, options.Profile.timeout()).Seconds()
		all, experiments = append(all, r), append(experiments, experiment)
	}
	return experiments, checkSettings(settings, all)
}

// A resolver is one run's copy of a definition. The profile and --set change its space, and not its written cells.
type resolver struct {
	Definition
	profile Profile
	fileDir string
	// applied are the settings that this experiment has a parameter for, in their one spelling.
	// overridden are those of them that replace a value, rather than select among cases.
	applied, overridden []axis
	// kept holds the values that the profile keeps of the sweep.
	// used holds, for each applied setting, the values that the experiment has a use for.
	kept, used store.Filter
	// emptied says which setting matched none of the cases, if one did.
	emptied error
	// foreign is the backend of the first cell that does not run on the engine, or else the zero value.
	foreign param.BackendSpec
	// objects is set if some cell has records=objects, which has sizes of its own.
	objects bool
	// planned are the run's cells, and index finds one by its identity.
	planned []store.Params
	index   map[string]int
	// extra are the cells that only vary needs. Their indexes go on from those of planned.
	extra      []store.Params
	extraIndex map[string]int
	// compared lists what the file itself sweeps. No claim takes those values as given.
	compared []string
}

func (r *resolver) resolve() (store.Experiment, error) {
	experiment := store.Experiment{
		Name: r.Name, Title: r.Title, Source: r.Source, Rerun: r.rerun(), Build: r.build, Command: r.command, Setup: r.setup,
	}
	unscaled, _, err := r.expand()
	if err != nil {
		return experiment, r.root.Errorf("%w", err)
	}
	if err := r.checkData(unscaled); err != nil {
		return experiment, err
	}
	if others := lo.Without(valuesOf(unscaled, param.Backend), param.Engine); r.command == nil && len(others) > 0 {
		r.foreign = *r.table.Backend(others[0])
	}
	r.objects = slices.Contains(valuesOf(unscaled, param.Records), param.Objects)
	for _, cell := range unscaled {
		if cell = r.scale(cell, r.overridden); !lo.HasKey(r.index, identity(cell)) {
			r.index[identity(cell)] = len(r.planned)
			r.planned = append(r.planned, cell)
		}
	}
	if experiment.Cells, err = r.publicCells(r.planned); err != nil {
		return experiment, err
	}
	experiment.Varied = varied(r.planned, slices.Concat([]string{param.Workload}, r.order, []string{param.Call}))
	experiment.Notes = r.unusedNotes(lo.Union(experiment.Varied, lo.Map(r.vary, func(a axis, _ int) string { return a.name })))
	if r.foreign.Note != nil {
		experiment.Notes = append(experiment.Notes, r.foreign.Note(r.planned))
	}
	experiment.Notes = append(experiment.Notes, r.notes...)
	experiment.Show = r.resolveShows(experiment.Varied)
	for _, claim := range r.claims {
		experiment.Claims = append(experiment.Claims, r.resolveClaim(claim))
	}
	if err := r.checkData(r.extra); err != nil {
		return experiment, err
	}
	if len(r.extra) > 0 {
		var all []store.Cell
		if all, err = r.publicCells(slices.Concat(r.planned, r.extra)); err == nil {
			experiment.ExtraCells = all[len(r.planned):]
		}
	}
	return experiment, err
}

// scale shrinks a cell to the profile, except for the values that were set.
func (r *resolver) scale(cell store.Params, set []axis) store.Params {
	if r.command != nil {
		return cell
	}
	specs := r.table.Of(cell[param.Workload])
	divisor := r.profile.divisor(specs.Workload.Shrink) / max(1, r.foreign.Growth)
	if own := specs.Workload.Objects; r.objects && own != nil {
		divisor = r.profile.divisor(own.Shrink)
	}
	if own := r.table.Backend(cell[param.Backend]); r.profile == Quick && own != nil && own.AtQuick != nil {
		cell = lo.Assign(own.AtQuick(cell), cell)
	}
	return specs.FitReservation(lo.Assign(specs.Shrink(cell, divisor), lo.PickBy(cell, func(name, _ string) bool { return isSet(set, name) })))
}

// publicCells names the run's cells, and keeps secrets out of their names and parameters.
func (r *resolver) publicCells(all []store.Params) (cells []store.Cell, err error) {
	seen := map[string]bool{}
	for _, params := range all {
		if r.command != nil && r.job == nil {
			cells = append(cells, store.Cell{Name: store.BenchmarkName(r.Name, params), Params: params})
			continue
		}
		cell := store.Cell{Params: lo.MapValues(params, func(value, name string) string { return r.table.Conceal(name, value) })}
		if secrets := lo.OmitBy(params, func(name, value string) bool { return cell.Params[name] == value }); len(secrets) > 0 {
			cell.Secrets = secrets
		}
		if seen[identity(cell.Params)] {
			return nil, r.root.Errorf("some cells differ only in a secret, which is never stored, so nothing could tell them apart; give it one value")
		}
		if cell.Name, err = r.cellName(params, cell.Params); err != nil {
			return nil, err
		}
		seen[identity(cell.Params)], cells = true, append(cells, cell)
	}
	return cells, nil
}

// cellName leaves most defaults out, so that a new parameter does not rename the benchmarks of stored runs.
func (r *resolver) cellName(params, public store.Params) (string, error) {
	if r.job != nil {
		defaults := lo.OmitByKeys(jobDefaults(r.job), []string{param.Method, param.Memory})
		return store.BenchmarkName(r.Name, lo.OmitBy(public, func(name, value string) bool { return value != "" && defaults[name] == value })), nil
	}
	// --set may have put a value under a workload that it was not written for.
	values, err := r.table.Parse(params)
	if err != nil {
		return "", r.root.Errorf("at the %s profile: %w", r.profile, err)
	}
	return store.BenchmarkName(params[param.Workload], lo.OmitByKeys(values.Specs.Stated(public), []string{param.Workload, param.Call})), nil
}

var plainWord = regexp.MustCompile(`^[\w%+,./:=@-]+$`)

func (r *resolver) rerun() string {
	words := []string{"repro", "run", r.argument, "--profile", string(r.profile)}
	for _, setting := range r.applied {
		words = append(words, "--set", setting.String())
	}
	return ShellWords(words)
}

// ShellWords writes arguments as a shell would need them typed.
func ShellWords(words []string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
