package claim

import (
	"testing"

	"github.com/sparkrepro/repro/internal/record"
	"github.com/sparkrepro/repro/internal/summary"
)

func TestInexactSwitchesNeedSixSamplesThatAgree(t *testing.T) {
	for runs, want := range map[string]record.Verdict{
		"rrrrrr": record.Reproduced, "wwwwww": record.NotReproduced, "rrrrrw": record.Inconclusive, "rrrrr": record.Inconclusive,
	} {
		var samples []record.Sample
		for i, letter := range runs {
			bypass := map[rune]record.EventKind{'r': record.ReadBypassOn, 'w': record.WriteBypassOn}[letter]
			samples = append(samples, record.Sample{
				Round: i + 1, Status: record.OK, Rows: []record.Row{{Metrics: map[string]float64{record.Switches: 1}}},
				Cache: &record.Cache{Switches: []record.EventKind{bypass}},
			})
		}
		cells := summary.Cells(record.Experiment{Cells: []record.Cell{{Name: "a"}}}, map[string][]record.Sample{"a": samples})
		outcome := Judge(record.Claim{Form: record.ClaimEndsOn, EndsOn: "read-bypass", Pairs: []record.Pair{{}}}, cells, nil)
		if outcome.Verdict != want || outcome.Exact {
			t.Errorf("%s: got %s (exact: %v), want %s", runs, outcome.Verdict, outcome.Exact, want)
		}
	}
}
