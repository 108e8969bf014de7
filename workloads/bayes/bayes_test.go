package bayes

import (
	"math"
	"slices"
	"testing"

	"github.com/sparkrepro/repro/workloads/internal/expect"
	"github.com/sparkrepro/repro/workloads/internal/jobtest"
)

func TestConforms(t *testing.T) {
	jobtest.New(t, Workload, "pages=120", "classes=4", "partitions=4").Conform(t)
}

func TestPassesAreHiBenchs(t *testing.T) {
	jobtest.New(t, Workload, "pages=100", "partitions=2").WantAccesses(t,
		"|", "vectors", "vectors examples", "examples", "examples", "examples examples")
}

// Word 0 is 4 of the 10 words and word 7 the rest. The training pages have
// counts (3, 1) for label 0 and (0, 4) for label 1.
func TestSmallModelWorkedOut(t *testing.T) {
	pages := "0 2 0 0\n" + "0 2 0 7\n" + "0 0\n" + "1 4 7 7 7 7\n" + "1 2 7 0\n"
	answer := jobtest.FromText(t, Workload, []string{pages}, "pages=100", "classes=2").Verified(t)
	w00, w07 := math.Log((1.2+1)/(1.8+2)), math.Log((0.6+1)/(1.8+2))
	w10, w17 := math.Log((0+1)/(2.4+2)), math.Log((2.4+1)/(2.4+2))
	want := []float64{math.Log(4.0 / 6), math.Log(2.0 / 6), w00 + w07, w10 + w17, w00 + w10, 0, 0, 0, 0, 0, 0, w07 + w17}
	if err := expect.Floats("float", answer.Floats, want, 0); err != nil {
		t.Error(err)
	}
	if want := []int64{4, 1, 0, 0}; !slices.Equal(answer.Ints, want) {
		t.Errorf("got %v, want %v: the one test page is mistaken for label 0", answer.Ints, want)
	}
}

func TestLearnsTheGeneratedClasses(t *testing.T) {
	answer := jobtest.New(t, Workload, "pages=1000", "classes=10", "partitions=4").Verified(t)
	if training, testing, correct := answer.Ints[0], answer.Ints[1], answer.Ints[2]; training != 800 || testing != 200 || correct < 190 {
		t.Errorf("%d of %d correct after %d training pages, want at least 190 of 200 after 800", correct, testing, training)
	}
}

func TestAnyShapePassesTheCheck(t *testing.T) {
	for input := range jobtest.Random(t, Workload, jobtest.Ranges{"pages": {100, 150}, "classes": {2, 120}, "partitions": {1, 30}}) {
		input.Verified(t)
	}
}

func TestFootprint(t *testing.T) {
	jobtest.New(t, Workload, "pages=4000", "classes=2", "partitions=4").WantFootprint(t)
}
