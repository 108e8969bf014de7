package experiment

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/experiment/param"
	"github.com/sparkrepro/repro/internal/experiment/yamltree"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/internal/text/suggest"
)

const (
	mostCells = 10_000
	// mostCellBytes bounds the parameters of all cells together, each counted with a map entry's overhead.
	mostCellBytes, entryBytes = 16 << 20, 64
)

// axis is a parameter with one value, or with several to sweep.
type axis struct {
	name   string
	values []string
	// secret is set if the values of a --set must not be printed.
	secret bool
}

func findAxis(axes []axis, name string) (axis, bool) {
	return lo.Find(axes, func(a axis) bool { return a.name == name })
}

// space is the parameter sets of an experiment: params, under each case, crossed with the sweep.
type space struct {
	table *param.Table
	data  *dataSets
	// dataDir is where the paths of data start. It is empty for those of --set.
	dataDir string
	// fields are those of params, cases and sweep, as typed.
	fields yamltree.Fields
	// runs is false in a table of facts, which has no cells.
	runs bool
	// specs are the parameters of each workload that the file uses. It is empty for a command.
	specs []*param.Specs
	// job declares the parameters of a user's own Spark job. It is nil for any other experiment.
	job    *param.BackendSpec
	params store.Params
	cases  []store.Params
	sweep  []axis
	// vary holds the assumptions.
	vary []axis
	// order lists the parameters of cases and sweep as the file does.
	order []string
	// thinned holds the values that a smaller profile or a slower backend keeps of sweep and vary, by its name.
	thinned map[string]store.Filter
	// onBackend holds the values that replace those of params on a backend, and pinned names those that --set replaces in turn.
	onBackend map[string]store.Params
	pinned    []string
}

func (s *space) use(workloads ...string) {
	s.specs = lo.Uniq(lo.Map(workloads, func(name string, _ int) *param.Specs { return s.table.Of(name) }))
}

// names lists every parameter that a cell can have.
func (s *space) names() []string {
	names := slices.Concat(s.order, slices.Collect(maps.Keys(s.params)))
	for _, specs := range s.specs {
		names = append(names, specs.Names()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// speller checks a value against each workload that has the parameter, and returns its one spelling.
func (s *space) speller(name string) func(string) (string, error) {
	return func(text string) (value string, err error) {
		if spec, has := findJobSpec(s.job, name); has {
			return spec.Read(text, new(param.Values))
		}
		value = text
		for _, specs := range s.specs {
			if spec, has := specs.Find(name); spec.IsData {
				return s.data.digest(s.dataDir, text), nil
			} else if has && err == nil {
				value, err = spec.Read(text, new(param.Values))
			}
		}
		return value, err
	}
}

// checkName rejects a parameter that no cell can have.
func (s *space) checkName(name string) error {
	if _, has := findJobSpec(s.job, name); has {
		return nil
	}
	for _, specs := range s.specs {
		if _, has := specs.Find(name); has {
			return nil
		}
	}
	if names := s.names(); !slices.Contains(names, name) {
		return suggest.Unknown("parameter", name, names)
	}
	return nil
}

// expand returns the cells with their defaults filled in. A parameter that a cell's workload lacks is left out of it.
// Given has each as it was before.
func (s *space) expand() (cells, given []store.Params, err error) {
	if !s.runs {
		return nil, nil, nil
	}
	if err := s.checkSize(); err != nil {
		return nil, nil, err
	}
	cells = []store.Params{lo.Assign(s.params)}
	if len(s.cases) > 0 {
		cells = lo.Map(s.cases, func(one store.Params, _ int) store.Params { return lo.Assign(s.params, one) })
	}
	for _, axis := range s.sweep {
		cells = cross(cells, axis)
	}
	if len(s.specs) == 0 {
		return cells, cells, nil
	}
	var complete []store.Params
	seen := map[string]bool{}
	for _, typed := range cells {
		for _, cell := range s.withDefaults(s.forBackend(typed, s.pinned)) {
			if key := identity(cell); !seen[key] {
				seen[key], complete = true, append(complete, cell)
				given = append(given, lo.Assign(typed, lo.PickByKeys(cell, []string{param.Call})))
			}
		}
	}
	return complete, given, nil
}

// checkSize refuses a space that is too large before any of it is made.
func (s *space) checkSize() error {
	cells, caseBytes := max(1, len(s.cases)), 0
	for _, one := range s.cases {
		caseBytes = max(caseBytes, bytesOf(one))
	}
	cellBytes := bytesOf(s.params) + caseBytes
	for _, swept := range s.sweep {
		if cells *= len(swept.values); cells > mostCells {
			return fmt.Errorf("the sweep makes over %d cells, which is the limit; thin it, or split the experiment", mostCells)
		}
		cellBytes += entryBytes + len(swept.name) + len(slices.MaxFunc(swept.values, func(a, b string) int { return len(a) - len(b) }))
	}
	if cells*cellBytes > mostCellBytes {
		return fmt.Errorf("the parameters of %d cells take over %d MiB, which is the limit; use fewer or shorter ones", cells, mostCellBytes>>20)
	}
	return nil
}

func bytesOf(params store.Params) (size int) {
	for name, value := range params {
		size += entryBytes + len(name) + len(value)
	}
	return size
}

// cross reuses each cell for the axis's last value, so that a single value copies nothing.
func cross(cells []store.Params, axis axis) []store.Params {
	var crossed []store.Params
	for _, cell := range cells {
		last := len(axis.values) - 1
		for _, value := range axis.values[:last] {
			crossed = append(crossed, lo.Assign(cell, store.Params{axis.name: value}))
		}
		cell[axis.name] = axis.values[last]
		crossed = append(crossed, cell)
	}
	return crossed
}

// forBackend gives a workload's cell the values that the file has for its backend, except for the pinned ones.
func (s *space) forBackend(cell store.Params, pinned []string) store.Params {
	if len(s.onBackend) == 0 {
		return cell
	}
	backend := s.table.Of(cell[param.Workload]).WithDefaults(cell)[param.Backend]
	return lo.Assign(cell, lo.OmitByKeys(s.onBackend[backend], pinned))
}

// withDefaults returns one cell, or one for each call if the workload makes several and none was picked.
func (s *space) withDefaults(given store.Params) []store.Params {
	specs := s.table.Of(given[param.Workload])
	workload, cell := specs.Workload, specs.WithDefaults(given)
	if _, picked := given[param.Call]; picked || workload.Calls == 0 {
		return []store.Params{cell}
	}
	calls := lo.Times(workload.Calls, func(call int) string { return strconv.Itoa(call + 1) })
	return cross([]store.Params{cell}, axis{name: param.Call, values: calls})
}

// identity is equal for equal parameter sets, since maps print in key order.
func identity(params store.Params) string { return fmt.Sprintf("%q", map[string]string(params)) }

// valuesOf lists the values that a parameter takes in the cells, in order.
func valuesOf(cells []store.Params, name string) []string {
	return lo.Uniq(lo.FilterMap(cells, func(cell store.Params, _ int) (string, bool) { return cell[name], lo.HasKey(cell, name) }))
}

// varied picks the fewest of the names, in their order, that tell the cells apart.
// A size that merely follows from the workload is left out.
func varied(cells []store.Params, names []string) []string {
	var chosen []string
	labels := make([]string, len(cells))
	groups := 1
	for _, name := range names {
		split := map[string]bool{}
		for i, cell := range cells {
			labels[i] += strconv.Quote(cell[name])
			split[labels[i]] = true
		}
		if len(split) > groups {
			chosen, groups = append(chosen, name), len(split)
		}
	}
	return chosen
}
