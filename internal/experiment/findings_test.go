package experiment

import (
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sparkrepro/repro/internal/store"
)

const findingsFile = `name: mine
workload: kmeans
params: {tasks: 1, records: objects}
sweep:
  memory: [24%, 48%, 96%]
  method: [memory-and-disk, read-bypass, both-bypass]
vary: {partitions: [16, 80]}
findings:
  - {id: F1, says: It is faster., paper: -33%, headline: true}
claims:
  - id: faster
    finding: F1
    of: {method: read-bypass, memory: 48%}
    against: {method: memory-and-disk}
    change: -33%
    expect: {engine: partly, spark: not-reproduced}
    because: {engine: Arrays., spark: Objects.}
    shown-by: {spark: cause-objects}
  - id: steps
    kind: proxy
    of: {method: read-bypass}
    along: memory
    direction: lower
    expect: not-reproduced
    because: Small blocks.
  - id: chosen
    over: {memory: 48%}
    against: {method: [memory-and-disk, read-bypass, both-bypass]}
    direction: lower
    select:
      by: read-drop-share
      at: {method: memory-and-disk}
      bands:
        - {at-least: 70%, of: {method: read-bypass}}
        - {at-least: 20%, of: {method: both-bypass}}
        - {of: {method: memory-and-disk}}
`

func TestMistakesInFindingsNameTheLineAndTheFix(t *testing.T) {
	for _, c := range [][4]string{
		{"kind: proxy", "kind: proxi", "20", `did you mean "proxy"`},
		{"{id: F1, ", "{", "9", "no id"},
		{"headline: true}", "headline: true}\n  - {id: f1}", "10", "another finding"},
		{"headline: true", "headline: sure", "9", "true"},
		{"finding: F1", "finding: F11", "12", `did you mean "F1"`},
		{"finding: F1", "finding: [F1, F2]", "12", "single value"},
		{"{partitions: [16, 80]}", "{partition: [16]}", "7", `did you mean "partitions"`},
		{"{partitions: [16, 80]}", "{memory: [10%]}", "7", "also under sweep"},
		{"{partitions: [16, 80]}", "{backend: [spark]}", "7", "no assumption"},
		{"[16, 80]", "[16, many]", "7", "many"},
		{"[16, 80]", "[16, 16]", "7", "twice"},
		{"[16, 80]", "[]", "7", "empty"},
		{"[16, 80]}", "[16, 80]}\nprofiles: {quick: {partitions: [32]}}", "8", "16, 80"},
		{"[16, 80]}", "[16, 80]}\nprofiles: {quick: {memory: []}}", "8", "empty"},
		{"[16, 80]}", "[16, 80]}\nprofiles: {quick: {tasks: 2}}", "8", "values that it keeps"},
		{"{engine: partly", "{engin: partly", "16", `did you mean "engine"`},
		{", spark: Objects.}", "}", "18", "add because"},
		{"along: memory", "along: tasks", "22", "under sweep"},
		{"along: memory", "along: method", "22", "no step"},
		{"along: memory", "along: memory\n    against: {method: both-bypass}", "22", "remove against"},
		{"along: memory\n    direction: lower", "against-metric: drops/op\n    at-most: 1", "19", "add against"},
		{"      by: read-drop-share\n", "", "31", "select needs by"},
		{"at-least: 20%", "at-least: 80%", "35", "highest"},
		{"{of: {method: memory-and-disk}}", "{at-least: 0, of: {method: memory-and-disk}}", "36", "the last takes the rest"},
		{"over: {memory: 48%}", "of: {memory: 48%, method: read-bypass}", "34", "remove it there"},
		{"20%, of: {method: both-bypass}", "20%", "35", "selects nothing"},
	} {
		_, err := resolveText(strings.Replace(findingsFile, c[0], c[1], 1), Quick)
		if err == nil || !strings.HasPrefix(err.Error(), "mine.yaml:"+c[2]+": ") || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%q for %q: %v\nwant line %s and %s", c[1], c[0], err, c[2], c[3])
		}
	}
}

func TestAClaimIsAPapersIfItNamesAFindingOrItsFileAPaper(t *testing.T) {
	for heading, want := range map[string][]store.ClaimKind{
		"":                     {store.PaperClaim, store.ProxyClaim, store.CheckClaim},
		"source: {paper: x}\n": {store.PaperClaim, store.ProxyClaim, store.PaperClaim},
	} {
		for i, claim := range mustResolve(t, heading+findingsFile, Quick).Claims {
			if claim.Kind != want[i] {
				t.Errorf("%q: %s is of the kind %s", heading, claim.ID, claim.Kind)
			}
		}
	}
}

func TestWhatAFileExpectsHoldsOnlyForTheCellsThatItWroteOf(t *testing.T) {
	onSpark := store.Cause{Because: "Objects.", ShownBy: "cause-objects"}
	for set, want := range map[string]struct {
		byBackend, single store.Cause
		expect            store.Verdict // empty if nothing binds
	}{
		"tasks=1":                       {store.Cause{Because: "Arrays."}, store.Cause{Because: "Small blocks."}, store.Partly},
		"seed=1,2":                      {store.Cause{Because: "Arrays."}, store.Cause{Because: "Small blocks."}, store.Partly},
		"backend=spark":                 {byBackend: onSpark, expect: store.NotReproduced},
		"backend=spark tasks=2":         {byBackend: onSpark, expect: store.NotReproduced},
		"backend=spark records=objects": {byBackend: onSpark, expect: store.NotReproduced},
		"backend=spark records=arrays":  {},
		"backend=spark tasks=1":         {},
		"partitions=16":                 {},
		"seed=2,3":                      {},
	} {
		claims := mustResolve(t, findingsFile+"profiles: {spark: {tasks: 2}}", Quick, strings.Fields(set)...).Claims
		got := claims[0]
		if got.Skip != "" || got.Cause != want.byBackend || claims[1].Cause != want.single || got.Binding != (want.expect != "") || got.Binding && got.Expect != want.expect {
			t.Errorf("--set %s: %+v, and then %+v", set, got, claims[1].Cause)
		}
	}
}

func TestStepsJoinTheValuesThatAProfileKeeps(t *testing.T) {
	for profile, want := range map[Profile][]string{Paper: {"48% 24%", "96% 48%"}, Quick: {"96% 24%"}, Smoke: nil} {
		e := mustResolve(t, findingsFile+"profiles: {quick: {memory: [24%, 96%]}, smoke: {memory: [48%]}}", profile)
		var got []string
		for _, pair := range e.Claims[1].Pairs {
			got = append(got, e.Cells[pair.Of].Params["memory"]+" "+e.Cells[*pair.Against].Params["memory"])
		}
		if !slices.Equal(got, want) || profile != Smoke && e.Claims[1].Thinned != (profile == Quick) {
			t.Errorf("%s: the steps are %q", profile, got)
		}
	}
}

func TestEachBandHasItsOwnPairs(t *testing.T) {
	e := mustResolve(t, findingsFile, Quick)
	method := func(cell int) string { return e.Cells[cell].Params["method"] }
	for _, pair := range e.Claims[2].Pairs {
		if method(pair.Of) != []string{"read-bypass", "both-bypass", "memory-and-disk"}[pair.When.Index] || method(pair.When.Cell) != "memory-and-disk" {
			t.Errorf("band %d has %s, measured at %s", pair.When.Index, method(pair.Of), method(pair.When.Cell))
		}
	}
	if claim := e.Claims[2]; len(claim.Pairs) != 6 || !slices.Equal(claim.Select.AtLeast, []float64{0.7, 0.2}) {
		t.Errorf("%+v", claim)
	}
}

func TestAFindingIsSharedByThePapersExperiments(t *testing.T) {
	file := func(name, paper, rest string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("name: " + name + "\nsource: {paper: " + paper + "}\ncommand: [x]\nclaims: [{id: c, finding: f1, at-most: 1}]\n" + rest)}
	}
	catalog := &Catalog{Table: Shipped.Table, Files: []fs.FS{fstest.MapFS{
		"a.yaml": file("a", "p", "findings: [{id: F1, headline: yes}]"), "b.yaml": file("b", "p", ""),
		"c.yaml": file("c", "p", "on-request: true"), "d.yaml": file("d", "q", ""),
		"e.yaml": file("e", "q", "on-request: true\nfindings: [{id: F2}]"), "f.yaml": file("f", "q", "on-request: true\nfindings: [{id: F2, says: Else.}]"),
	}}}
	resolve := func(names string) ([]store.Experiment, error) {
		chosen, err := catalog.Load(strings.Fields(names))
		if err != nil {
			t.Fatal(err)
		}
		return Resolve(chosen, Options{Profile: Quick})
	}
	for names, want := range map[string]store.Finding{
		"b a": {ID: "F1", Source: "p", Headline: true},
		"b":   {ID: "F1", Source: "p", Headline: true, Missing: []string{"a"}},
		"c":   {ID: "F1", Source: "p", Headline: true},
		"d a": {ID: "f1", Source: "q"},
	} {
		if got, err := resolve(names); err != nil || !reflect.DeepEqual(got[0].Findings, []store.Finding{want}) || got[0].Claims[0].Finding != want.ID {
			t.Errorf("%s: %+v, %v", names, got, err)
		}
	}
	if _, err := resolve("e f"); err == nil || !strings.HasPrefix(err.Error(), "f.yaml:6: another file") {
		t.Errorf("two declarations: %v", err)
	}
}

func TestAClaimOnTwoBackendsIsExpectedToGetTheWeakerVerdict(t *testing.T) {
	text := "name: a\nworkload: kmeans\nsweep: {backend: [engine, spark]}\nclaims: [{id: c, at-most: 1, expect: {spark: not-reproduced}}]"
	if got := mustResolve(t, text, Quick).Claims[0]; got.Expect != store.NotReproduced || !got.Binding {
		t.Errorf("%+v", got)
	}
}
