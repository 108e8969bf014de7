package backend

import (
	"github.com/sparkrepro/repro/internal/benchfile"
	"github.com/sparkrepro/repro/internal/record"
	"github.com/sparkrepro/repro/internal/stats"
)

// printedRows gives one row for each benchmark. Repeats within a process are not independent samples,
// so their median stands for them.
func printedRows(file *benchfile.File) []record.Row {
	var rows []record.Row
	values := map[string]map[string][]float64{}
	packages := map[string]string{}
	for _, result := range file.Results {
		label := result.Name
		if first, seen := packages[label]; !seen {
			packages[label] = result.Config["pkg"]
		} else if first != result.Config["pkg"] {
			label = result.Config["pkg"] + "." + label
		}
		if values[label] == nil {
			values[label] = map[string][]float64{}
			rows = append(rows, record.Row{Label: label, Metrics: map[string]float64{}})
		}
		for _, value := range result.Values {
			values[label][value.Unit] = append(values[label][value.Unit], value.Value)
		}
	}
	for _, row := range rows {
		for unit, repeats := range values[row.Label] {
			row.Metrics[unit] = stats.Summarize(repeats).Median
		}
	}
	return rows
}
