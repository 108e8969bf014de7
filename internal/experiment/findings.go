package experiment

import (
	"errors"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/experiment/yamltree"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/internal/text/suggest"
)

var findingKeys = []string{"id", "says", "paper", "headline"}

type writtenFinding struct {
	store.Finding
	node *yamltree.Node
}

func (d *Definition) readFindings(fields yamltree.Fields) {
	taken := map[string]bool{}
	for _, item := range fields.Get("findings").List("findings") {
		own := item.Map("a finding", findingKeys...)
		if own.Get("id") == nil {
			item.Failf("this finding has no id; add one such as id: F1")
		}
		finding := store.Finding{
			ID: read(own, "id", parseName), Source: d.Source.Paper,
			Says: read(own, "says", parseProse), Paper: read(own, "paper", parseProse), Headline: read(own, "headline", parseSwitch),
		}
		if taken[strings.ToLower(finding.ID)] {
			item.Failf("another finding has the id %q; choose a new one", finding.ID)
		}
		taken[strings.ToLower(finding.ID)], d.findings = true, append(d.findings, writtenFinding{finding, item})
	}
}

// findingIndex holds the findings that one run's files can name. An id is the same in any letter case.
type findingIndex struct {
	declared map[findingKey]store.Finding
	// missing lists the built-in experiments outside the run that have a claim which decides a finding.
	missing map[findingKey][]string
}

type findingKey struct{ paper, id string }

func (d *Definition) findingKey(id string) findingKey {
	return findingKey{d.Source.Paper, strings.ToLower(id)}
}

func indexFindings(run []*Definition) (findingIndex, error) {
	index := findingIndex{map[findingKey]store.Finding{}, map[findingKey][]string{}}
	for _, d := range run {
		for _, finding := range d.findings {
			other, taken := index.declared[d.findingKey(finding.ID)]
			if taken && (other.Says != finding.Says || other.Paper != finding.Paper || other.Headline != finding.Headline) {
				return index, finding.node.Errorf("another file of this run declares %s differently; declare it once, or give each file its own source: {paper: NAME}", finding.ID)
			}
			index.declared[d.findingKey(finding.ID)] = finding.Finding
		}
	}
	for _, d := range run[0].builtins {
		if d.Source.Paper == "" || slices.Contains(Names(run), d.Name) {
			continue
		}
		for _, finding := range d.findings {
			if key := d.findingKey(finding.ID); !lo.HasKey(index.declared, key) {
				index.declared[key] = finding.Finding
			}
		}
		for _, claim := range d.claims {
			if key := d.findingKey(claim.Finding); claim.Kind == store.PaperClaim && !d.OnRequest {
				index.missing[key] = lo.Union(index.missing[key], []string{d.Name})
			}
		}
	}
	return index, errors.Join(lo.Map(run, func(d *Definition, _ int) error { return index.checkNamed(d) })...)
}

// checkNamed refuses an undeclared id in a file that declares others. If it is a slip,
// the finding that was meant would be judged without that claim.
func (index findingIndex) checkNamed(d *Definition) error {
	claim, undeclared := lo.Find(d.claims, func(claim writtenClaim) bool {
		return claim.Finding != "" && !lo.HasKey(index.declared, d.findingKey(claim.Finding))
	})
	if !undeclared || len(d.findings) == 0 {
		return nil
	}
	ids := lo.FilterMapToSlice(index.declared, func(key findingKey, finding store.Finding) (string, bool) {
		return finding.ID, key.paper == d.Source.Paper
	})
	slices.Sort(ids)
	return claim.findingNode.Errorf("%v; or declare it under findings", suggest.Unknown("finding", claim.Finding, ids))
}

// link gives an experiment the findings that it declares or names, so that its folder needs no other file.
func (index findingIndex) link(d *Definition, experiment *store.Experiment) {
	// A file of the user's own, or one on request, is a test of a finding by itself.
	isPart := !d.OnRequest && slices.Contains(d.builtins, d)
	add := func(id string) string {
		key := d.findingKey(id)
		if !lo.HasKey(index.declared, key) {
			index.declared[key] = store.Finding{ID: id, Source: d.Source.Paper}
		}
		finding := index.declared[key]
		if isPart {
			finding.Missing = index.missing[key]
		}
		experiment.Findings = append(experiment.Findings, finding)
		return finding.ID
	}
	for _, finding := range d.findings {
		add(finding.ID)
	}
	for i, claim := range experiment.Claims {
		if claim.Finding != "" {
			experiment.Claims[i].Finding = add(claim.Finding)
		}
	}
	if experiment.Findings != nil {
		experiment.Findings = lo.UniqBy(experiment.Findings, func(finding store.Finding) string { return finding.ID })
	}
}
