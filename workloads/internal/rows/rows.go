// Package rows writes and reads the workloads' input: a folder with one file
// for each partition, each a sequence of rows of numbers.
//
// A binary file is the numbers alone, as little-endian uint32 or float64. A
// text file has the same numbers in decimal, one row a line. Jobs read through
// Dataset and checks through Reader, which share no parsing code.
package rows

import (
	"fmt"
	"path/filepath"

	"github.com/sparkrepro/repro/workloads"
)

// FormatParam is the parameter that chooses between the two formats.
var FormatParam = workloads.Param{Name: "input", Default: "binary", Choices: []string{"binary", "text"}}

// PartitionsParam is the parameter for the number of files. No profile scales it.
func PartitionsParam(count string) workloads.Param {
	return workloads.Param{Name: "partitions", Default: count, Min: 1, Max: 1024}
}

// Files names one input.
type Files struct {
	Dir        string
	Partitions int
	Text       bool
}

// In returns the input in dir of a workload that declares FormatParam and PartitionsParam.
func In(dir string, args workloads.Args) Files {
	return Files{Dir: dir, Partitions: args.Int("partitions"), Text: args["input"] == "text"}
}

// Path returns the file of a partition.
func (f Files) Path(partition int) string {
	extension := "bin"
	if f.Text {
		extension = "txt"
	}
	return filepath.Join(f.Dir, fmt.Sprintf("part-%05d.%s", partition, extension))
}

// Span returns the range of total items that falls to a partition when they
// are split evenly and in order.
func (f Files) Span(partition, total int) (from, to int) {
	return total * partition / f.Partitions, total * (partition + 1) / f.Partitions
}
