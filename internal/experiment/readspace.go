package experiment

import (
	"cmp"
	"slices"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/experiment/param"
	"github.com/sparkrepro/repro/internal/experiment/yamltree"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/internal/text/suggest"
)

// sections are the parts of a file that give parameters values, as typed.
type sections struct {
	params, sweep yamltree.Fields
	cases         []yamltree.Fields
}

func (d *Definition) readSpace(fields yamltree.Fields) {
	s, typed := &d.space, readSections(fields)
	if d.command == nil {
		s.readWorkloads(typed)
	}
	if s.runs = d.command != nil || len(s.specs) > 0; !s.runs {
		if fields.Get("show") == nil || fields.Get("vary") != nil || len(typed.params)+len(typed.sweep)+len(typed.cases) > 0 {
			d.root.Failf("the experiment has nothing to run; add workload (one of %v) or command", s.table.Workloads)
		}
		return
	}
	if d.root.Err() == nil {
		s.fill(typed)
	}
	if d.root.Err() != nil {
		return
	}
	var err error
	d.cells, d.given, err = s.expand()
	cmp.Or(fields.Get("sweep"), fields.Get("cases"), d.root).Check(err)
	d.readVary(fields)
	s.readProfiles(fields.Get("profiles"))
	d.checkTemplates(fields)
}

func readSections(fields yamltree.Fields) (typed sections) {
	for _, field := range fields {
		switch field.Name {
		case param.Workload:
			typed.params = append(typed.params, field)
		case "params":
			typed.params = append(typed.params, field.Value.Map("params")...)
		case "sweep":
			typed.sweep = field.Value.Map("sweep")
		case "cases":
			for _, item := range field.Value.List("cases") {
				typed.cases = append(typed.cases, item.Map("a case"))
			}
		}
	}
	// Only a case may replace a value, and only one of params. Any other would be replaced silently.
	for i, field := range typed.params {
		if typed.params[:i].Get(field.Name) != nil {
			field.Key.Failf("%s is given twice; remove one", field.Name)
		}
	}
	for _, field := range slices.Concat(typed.params, slices.Concat(typed.cases...)) {
		if typed.sweep.Get(field.Name) != nil {
			field.Key.Failf("%s is also under sweep, which would replace this value; remove one", field.Name)
		}
	}
	return typed
}

// readWorkloads comes before the other parameters, since the workloads decide which exist.
func (s *space) readWorkloads(typed sections) {
	var names []string
	for _, fields := range append([]yamltree.Fields{typed.params, typed.sweep}, typed.cases...) {
		names = append(names, readList(fields, param.Workload, oneOf(param.Workload, s.table.Workloads...))...)
	}
	s.use(names...)
	for _, one := range typed.cases {
		if len(names) > 0 && len(one) > 0 && slices.Concat(one, typed.params, typed.sweep).Get(param.Workload) == nil {
			one[0].Key.Failf("this case has no workload; add one to it, or to the top of the file")
		}
	}
}

func (s *space) fill(typed sections) {
	s.fields = slices.Concat(typed.params, slices.Concat(typed.cases...), typed.sweep)
	s.params = lo.Assign(jobDefaults(s.job), s.readValues(typed.params))
	for _, fields := range typed.cases {
		own := *s
		if len(s.specs) > 0 && fields.Get(param.Workload).IsScalar() {
			own.use(read(fields, param.Workload, s.speller(param.Workload)))
		}
		s.cases = append(s.cases, own.readValues(fields))
	}
	for _, field := range typed.sweep {
		s.admit(field)
		s.sweep = append(s.sweep, axis{name: field.Name, values: readDistinct(field, s.speller(field.Name))})
	}
	s.order = lo.Uniq(lo.Map(append(slices.Concat(typed.cases...), typed.sweep...), func(field yamltree.Field, _ int) string { return field.Name }))
}

func (s *space) readValues(fields yamltree.Fields) store.Params {
	values := store.Params{}
	for _, field := range fields {
		if s.admit(field); field.Value.IsList() {
			field.Value.Failf("%s needs a single value here; a list of them goes under sweep", field.Name)
		}
		values[field.Name] = yamltree.Value(field.Value, field.Name, s.speller(field.Name))
	}
	return values
}

// admit checks the name of a parameter that the file gives a value. A command's are its own to choose.
func (s *space) admit(field yamltree.Field) {
	switch {
	case field.Key.Err() != nil: // Finding the nearest name is slow, and only the first mistake counts.
	case len(s.specs) > 0:
		field.Key.Check((&space{specs: s.specs}).checkName(field.Name))
	case field.Name == store.BenchmarkParam || field.Name == param.Call:
		field.Key.Failf("the parameter name %s is reserved; choose another", field.Name)
	default:
		yamltree.Value(field.Key, "a key", parseName)
	}
}

// readProfiles reads the values that each smaller profile, and each backend but the engine, keeps of sweep, cases and vary.
func (s *space) readProfiles(node *yamltree.Node) {
	keys := append([]string{string(Smoke), string(Quick)}, lo.Without(s.table.BackendNames(), param.Engine)...)
	axes := slices.Concat(s.sweep, s.vary)
	for _, name := range s.order {
		if values := valuesOf(s.cases, name); len(values) > 1 && !isSet(axes, name) {
			axes = append(axes, axis{name: name, values: values})
		}
	}
	s.thinned, s.onBackend = map[string]store.Filter{}, map[string]store.Params{}
	for _, profile := range node.Map("profiles", keys...) {
		for _, field := range profile.Value.Map(profile.Name) {
			swept, found := findAxis(axes, field.Name)
			if !found && s.takesOnBackend(profile.Name, field.Name) {
				s.onBackend[profile.Name] = lo.Assign(s.onBackend[profile.Name], s.readValues(yamltree.Fields{field}))
				continue
			}
			if !found {
				names := lo.Map(axes, func(a axis, _ int) string { return a.name })
				field.Key.Failf("a profile lists the values that it keeps of the sweep, or of vary: %w", suggest.Unknown("swept parameter", field.Name, names))
				return
			}
			if isSet(s.vary, field.Name) && field.Value.IsEmptyList() {
				s.thinned[profile.Name] = lo.Assign(s.thinned[profile.Name], store.Filter{field.Name: nil})
				continue
			}
			kept := lo.Uniq(yamltree.Values(field.Value, field.Name, s.among(field.Name, swept.values)))
			s.thinned[profile.Name] = lo.Assign(s.thinned[profile.Name], store.Filter{field.Name: kept})
		}
	}
}

// takesOnBackend reports whether an entry of profiles is a backend's, and may give a parameter a value of its own.
func (s *space) takesOnBackend(backend, name string) bool {
	chooses := slices.Contains(slices.Concat(s.order, []string{param.Workload, param.Backend, param.Call}), name)
	return len(s.specs) > 0 && s.table.Backend(backend) != nil && s.checkName(name) == nil && !chooses
}
