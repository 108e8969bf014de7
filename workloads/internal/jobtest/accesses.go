package jobtest

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/engine/trace"
)

// WantAccesses runs the job with no memory limit, and compares what each of
// its engine jobs does to partition 0 with one string of want. In it, a
// dataset's name is a read or write of its block, -name is an unpersist and |
// starts a new stage.
func (in Input) WantAccesses(t *testing.T, want ...string) {
	t.Helper()
	var recorded trace.Trace
	in.run(t, engine.Options{Tasks: 1, Trace: &recorded})
	var file bytes.Buffer
	if err := recorded.Write(&file); err != nil {
		t.Fatal(err)
	}
	table, err := csv.NewReader(&file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var jobs []string
	add := func(word string) { jobs[len(jobs)-1] = strings.TrimSpace(jobs[len(jobs)-1] + " " + word) }
	for _, row := range table {
		_, dataset, _ := strings.Cut(row[1], "-") // The engine puts an id before the name.
		switch op, partition := row[0], row[2]; {
		case op == "job":
			jobs = append(jobs, "")
		case op == "stage":
			add("|")
		case op == "unpersist":
			add("-" + dataset)
		case op == "get" && partition == "0":
			add(dataset)
		}
	}
	if !slices.Equal(jobs, want) {
		t.Errorf("got jobs\n\t%s\nwant\n\t%s", strings.Join(jobs, "\n\t"), strings.Join(want, "\n\t"))
	}
}
