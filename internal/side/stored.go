package side

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/sparkrepro/repro/internal/benchfile"
	"github.com/sparkrepro/repro/internal/compare"
	"github.com/sparkrepro/repro/internal/record"
	"github.com/sparkrepro/repro/internal/textfile"
)

func readFile(path string) (*benchfile.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(textfile.NewReader(file))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	parsed := benchfile.Parse(path, string(text))
	if len(parsed.Results) == 0 && bytes.IndexByte(text, 0) >= 0 {
		return nil, fmt.Errorf("%s has no benchmark results: it is not text; if it is compressed, unpack it first", path)
	}
	return parsed, parsed.NoResults()
}

// read returns a stored side's samples, and its manifest if it has one.
func (s Side) read() (*compare.Set, *record.Manifest, error) {
	if s.kind == benchmarkFile {
		file, err := readFile(s.path)
		if err != nil {
			return nil, nil, err
		}
		return compare.FromFile(file), nil, nil
	}
	run, err := record.Open(s.path)
	if err != nil {
		return nil, nil, err
	}
	set := fromRun(run)
	if len(set.Benchmarks)+len(set.Failures) == 0 {
		return nil, nil, fmt.Errorf("%s has no results: none of its cells was measured; `repro report %[1]s` says why", s.path)
	}
	return set, &run.Manifest, nil
}

func fromRun(run *record.Run) *compare.Set {
	set := &compare.Set{}
	describe(set, run.Manifest.Host, run.Manifest.Profile)
	samples := run.ByCell()
	for _, experiment := range run.Manifest.Experiments {
		for _, cell := range experiment.Cells {
			own := samples[cell.Name]
			delete(samples, cell.Name) // Cells share samples, which must count once.
			if failed := slices.IndexFunc(own, func(s record.Sample) bool { return s.Status == record.Failed }); failed >= 0 {
				own = own[failed : failed+1]
			}
			for _, sample := range own {
				addSample(set, sample)
			}
		}
	}
	return set
}

// describe records the facts that a bench.txt has too, under the same names.
func describe(set *compare.Set, host record.Host, profile string) {
	for name, value := range map[string]string{"goos": host.OS, "goarch": host.Arch, "cpu": host.CPU, "profile": profile} {
		set.SetFact(name, value)
	}
}

var directions = map[string]benchfile.Direction{"lower": benchfile.Lower, "higher": benchfile.Higher}

func addSample(set *compare.Set, sample record.Sample) {
	switch sample.Status {
	case record.Failed:
		set.Failures = append(set.Failures, compare.Failure{Name: sample.Cell, Reason: sample.Reason})
	case record.NotRun:
		set.Merge(&compare.Set{Warnings: []string{"some cells were not run: " + sample.Reason}})
	}
	workload := sample.Answer.Digest != ""
	// A program that times itself, as go test does, may well run longer when it has become faster.
	timesItself := !workload && slices.ContainsFunc(sample.Rows, func(row record.Row) bool {
		_, timed := row.Metrics[record.Seconds]
		return timed && row.Label != ""
	})
	for _, row := range sample.Rows {
		printed := !workload && row.Label != ""
		for _, unit := range slices.SortedFunc(maps.Keys(row.Metrics), record.CompareUnits) {
			b := set.Add(compare.ID{Name: sample.RowName(row)}, compare.Metric{
				Unit: unit, Better: directions[sample.Direction(unit)], Exact: slices.Contains(sample.Exact, unit),
				Secondary: !printed && (unit != record.Seconds || timesItself), Values: []float64{row.Metrics[unit]},
			})
			if workload {
				b.Answer = &sample.Answer
			}
			if sample.Cache != nil {
				b.MemoryLimit = sample.Cache.LimitBytes
			}
		}
	}
}
