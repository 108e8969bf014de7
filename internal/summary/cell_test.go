package summary

import (
	"testing"

	"github.com/sparkrepro/repro/internal/record"
)

func sample(round int, rows ...record.Row) record.Sample {
	return record.Sample{Round: round, Status: record.OK, Rows: rows, Exact: record.Counts}
}

func row(label, unit string, value float64) record.Row {
	return record.Row{Label: label, Metrics: map[string]float64{unit: value}}
}

func cellsOf(command []string, samples ...record.Sample) []Cell {
	return Cells(record.Experiment{Command: command, Cells: []record.Cell{{Name: "A"}}}, map[string][]record.Sample{"A": samples})
}

func TestOneFailedSampleLeavesACellWithoutFigures(t *testing.T) {
	got := cellsOf(nil, sample(1, row("", record.Seconds, 1)), record.Sample{Round: 2, Status: record.Failed, Reason: "wrong answer"})[0]
	if got.Status != record.Failed || got.Reason != "wrong answer" || got.Metrics != nil {
		t.Errorf("%+v", got)
	}
}

func TestAnExactCountThatVariesFailsItsCell(t *testing.T) {
	first, second := sample(1, row("", record.Drops, 7)), sample(2, row("", record.Drops, 8))
	first.Answer.Digest, second.Answer.Digest = "same", "same"
	if got := cellsOf(nil, first, second)[0]; got.Status != record.Failed {
		t.Errorf("%+v", got)
	}
}

func TestPrintedBenchmarks(t *testing.T) {
	process, encode, decode := row("", record.Seconds, 2), row("Encode", record.Seconds, 0.5), row("Decode", record.Seconds, 0.25)
	one := cellsOf([]string{"x"}, sample(1, process, encode))
	if len(one) != 1 || one[0].Metrics[record.Seconds].Median != 0.5 || one[0].Metrics["process-sec/op"].Median != 2 {
		t.Errorf("one benchmark: %+v", one)
	}
	two := cellsOf([]string{"x"}, sample(1, process, encode, decode))
	if len(two) != 3 || two[0].Metrics[record.Seconds].Median != 2 || two[2].Params[BenchmarkParam] != "Decode" || two[2].Metrics[record.Seconds].Median != 0.25 {
		t.Errorf("two benchmarks: %+v", two)
	}
}
