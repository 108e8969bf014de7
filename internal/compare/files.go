package compare

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/sparkrepro/repro/internal/benchfile"
	"github.com/sparkrepro/repro/internal/lists"
	"github.com/sparkrepro/repro/internal/record"
)

// factKeys are the keys of a benchmark file that are warned about when the sides differ.
var factKeys = []string{"cpu", "goos", "goarch", "profile"}

// chatter matches the keys that are really logs, counters of a loop, or time stamps.
var chatter = regexp.MustCompile(`^(warn(ing)?|err(or)?|info|debug|trace|notice|log|go|run|round|iter(ation)?|pass|attempt|seed)$|time$|date$|stamp$`)

// FromFiles returns the sets of two benchmark files. Their keys, such as commit or note, keep nothing
// apart, except a key under which both files ran the same benchmarks in the same several ways.
func FromFiles(before, after *benchfile.File) (*Set, *Set) {
	inOld, inNew := varyingKeys(before), varyingKeys(after)
	var split []string
	for _, key := range slices.Sorted(maps.Keys(inOld)) {
		shared := lists.Filter(inOld[key], func(v string) bool { return slices.Contains(inNew[key], v) })
		if len(shared) > 1 && swept(before, key) && swept(after, key) {
			split = append(split, key)
		}
	}
	for _, key := range []string{"goarch", "goos"} {
		if len(inOld[key])+len(inNew[key]) > 0 {
			split = lists.AppendNew(split, key)
		}
	}
	return fromFile(before, inOld, split), fromFile(after, inNew, split)
}

// swept tells a setting from a log or a label that happens to repeat in both files: wherever it changes,
// it was set from the benchmark's first sample, and it holds for several samples.
func swept(f *benchfile.File, key string) bool {
	samples := map[ID]map[string]int{}
	for _, result := range f.Results {
		id := ID{Package: result.Config["pkg"], Name: result.Name}
		if samples[id] == nil {
			samples[id] = map[string]int{}
		}
		samples[id][result.Config[key]]++
	}
	for _, byValue := range samples {
		if len(byValue) > 1 && (byValue[""] > 0 || slices.Contains(slices.Collect(maps.Values(byValue)), 1)) {
			return false
		}
	}
	return true
}

// FromFile returns the set of one benchmark file.
func FromFile(f *benchfile.File) *Set { return fromFile(f, varyingKeys(f), nil) }

func fromFile(f *benchfile.File, varying map[string][]string, split []string) *Set {
	s := &Set{Warnings: slices.Clone(f.Warnings)}
	if extra := len(s.Warnings) - mostLineWarnings; extra > 0 {
		s.Warnings = append(s.Warnings[:mostLineWarnings], fmt.Sprintf("%s: %d more lines could not be used", f.Name, extra))
	}
	facts := map[string][]string{}
	for _, result := range f.Results {
		var config []string
		for _, key := range split {
			config = append(config, key+": "+result.Config[key])
		}
		id := ID{result.Config["pkg"], strings.Join(config, ", "), result.Name}
		for _, v := range result.Values {
			unit := f.Unit(v.Unit)
			s.Add(id, Metric{v.Unit, unit.Better, unit.Exact, secondaryInFile(result, v.Unit), []float64{v.Value}})
		}
		for _, key := range factKeys {
			if value := result.Config[key]; value != "" {
				facts[key] = lists.AppendNew(facts[key], value)
			}
		}
	}
	for key, values := range facts {
		s.SetFact(key, strings.Join(slices.Sorted(slices.Values(values)), " and "))
	}
	for _, key := range slices.Sorted(maps.Keys(varying)) {
		if !slices.Contains(split, key) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s: samples under different values of %q (%s) are pooled", f.Name, key, some(varying[key])))
		}
	}
	for _, name := range f.Failed {
		s.Failures = append(s.Failures, Failure{Name: name})
	}
	return s
}

const mostLineWarnings = 5

// secondaryInFile recognises the harness's own metrics in a bench.txt.
func secondaryInFile(result benchfile.Result, unit string) bool {
	if slices.Contains([]string{record.CPUSeconds, record.PeakRSS, record.OSRead, record.OSWrite}, unit) {
		return true
	}
	ours := result.Config["profile"] != "" && result.Config["pkg"] == "" && !strings.Contains(result.Name, "/benchmark=")
	return ours && unit != record.Seconds && (slices.Contains(record.Units, unit) || strings.HasSuffix(unit, "-sec/op"))
}

// varyingKeys returns the values of each key that changes between the samples of one benchmark.
func varyingKeys(f *benchfile.File) map[string][]string {
	varying := map[string][]string{}
	last := map[ID]map[string]string{}
	for _, result := range f.Results {
		id := ID{Package: result.Config["pkg"], Name: result.Name}
		for key, earlier := range last[id] {
			if value := result.Config[key]; value != earlier && value != "" && !chatter.MatchString(key) {
				varying[key] = lists.AppendNew(varying[key], earlier, value)
			}
		}
		last[id] = result.Config
	}
	return varying
}
