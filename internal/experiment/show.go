package experiment

import (
	"errors"
	"slices"

	"github.com/sparkrepro/repro/internal/record"
	"github.com/sparkrepro/repro/internal/suggest"
	"github.com/sparkrepro/repro/internal/summary"
	"github.com/sparkrepro/repro/internal/yamltree"
)

var (
	showForms = []string{
		string(record.ShowBars), string(record.ShowLines), string(record.ShowStack), string(record.ShowTable),
		string(record.ShowTimeline), string(record.ShowDataflow), string(record.ShowChoices), string(record.ShowFacts),
	}
	showKeys = append([]string{"title", "x", "series", "panels", "where", "relative-to", "log-x", "log-y"}, showForms...)
	factKeys = []string{"label", "paper", "here", "where"}
)

func (d *Definition) readShow(fields yamltree.Fields) error {
	if fields.Get("show") == nil {
		return nil
	}
	items, err := fields.Get("show").List("show")
	if err != nil {
		return err
	}
	for _, item := range items {
		show, err := d.readOneShow(item)
		if err != nil {
			return err
		}
		d.show = append(d.show, show)
	}
	return nil
}

// formOf returns the one key of the fields that is among the forms.
func formOf(node *yamltree.Node, fields yamltree.Fields, forms []string) (string, error) {
	form := ""
	for _, field := range fields {
		if !slices.Contains(forms, field.Name) {
			continue
		}
		if form != "" {
			return "", field.Key.Errorf("%s cannot go with %s; give each an entry of its own", field.Name, form)
		}
		form = field.Name
	}
	if form == "" {
		return "", node.Errorf("this entry needs one of the keys %v", forms)
	}
	return form, nil
}

func (d *Definition) readOneShow(node *yamltree.Node) (show record.Show, err error) {
	fields, err := node.Map("an entry of show", showKeys...)
	if err != nil {
		return show, err
	}
	form, err := formOf(node, fields, showForms)
	if err != nil {
		return show, err
	}
	if show.Form = record.ShowForm(form); !d.space.runs && show.Form != record.ShowFacts {
		return show, node.Errorf("%s needs measurements; add workload or command", form)
	}
	if show.Where, err = d.readFilter(fields, "where"); err != nil {
		return show, err
	}
	return show, errors.Join(
		read(fields, "title", &show.Title, parseProse),
		read(fields, "x", &show.X, d.parseAxis),
		read(fields, "series", &show.Series, d.parseAxis),
		read(fields, "panels", &show.Panels, d.parseAxis),
		read(fields, "log-x", &show.LogX, parseSwitch),
		read(fields, "log-y", &show.LogY, parseSwitch),
		d.readRelativeTo(fields, &show),
		d.readSubject(fields, &show))
}

func (d *Definition) parseAxis(name string) (string, error) {
	if d.command != nil && name == summary.BenchmarkParam {
		return name, nil
	}
	return name, d.space.checkName(name)
}

func (d *Definition) readRelativeTo(fields yamltree.Fields, show *record.Show) error {
	base, err := d.readFilter(fields, "relative-to")
	for name, values := range base {
		if len(values) > 1 {
			return fields.Get("relative-to").Errorf("relative-to needs a single value of %s", name)
		}
		show.RelativeTo = overlay(show.RelativeTo, record.Params{name: values[0]})
	}
	return err
}

// readSubject reads the value of the form's own key.
func (d *Definition) readSubject(fields yamltree.Fields, show *record.Show) error {
	key := string(show.Form)
	var word string
	switch show.Form {
	case record.ShowFacts:
		return d.readFacts(fields.Get(key), show)
	case record.ShowTimeline, record.ShowDataflow, record.ShowChoices:
		if d.command != nil {
			return fields.Get(key).Errorf("%s shows the engine's cache, so it needs a workload", key)
		}
	case record.ShowTable:
		if read(fields, key, &word, parseVerbatim) == nil && word == "all" {
			return nil
		}
	}
	switch show.Form {
	case record.ShowTimeline:
		return read(fields, key, &word, oneOf("timeline", []string{"drops"}))
	case record.ShowDataflow:
		return read(fields, key, &word, oneOf("dataflow", []string{"lineage"}))
	case record.ShowBars, record.ShowLines:
		show.Metrics = []string{""}
		return read(fields, key, &show.Metrics[0], d.parseMetric)
	}
	return readList(fields, key, &show.Metrics, d.parseMetric)
}

func (d *Definition) readFacts(node *yamltree.Node, show *record.Show) error {
	items, err := node.List("facts")
	if err != nil {
		return err
	}
	known := slices.Concat(record.NamedFacts, d.space.names(), d.metricNames())
	for _, item := range items {
		fields, err := item.Map("a fact", factKeys...)
		if err != nil {
			return err
		}
		if fields.Get("label") == nil {
			return item.Errorf("this fact has no label; add one")
		}
		var fact record.Fact
		if fact.Where, err = d.readFilter(fields, "where"); err != nil {
			return err
		}
		if err := errors.Join(
			read(fields, "label", &fact.Label, parseProse),
			read(fields, "paper", &fact.Paper, parseProse),
			read(fields, "here", &fact.Here, func(text string) (string, error) { return suggest.Choose("fact", text, known) }),
		); err != nil {
			return err
		}
		show.Facts = append(show.Facts, fact)
	}
	return nil
}

// defaultShow is for a file that says only what to run.
func defaultShow(varied []string) []record.Show {
	table := record.Show{Form: record.ShowTable}
	bars := record.Show{Form: record.ShowBars, Metrics: []string{record.Seconds}}
	for i, axis := range []*string{&bars.X, &bars.Series} {
		if i < len(varied) {
			*axis = varied[i]
		}
	}
	return []record.Show{table, bars}
}
