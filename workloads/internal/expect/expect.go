// Package expect compares an answer with what a check worked out.
package expect

import (
	"fmt"
	"math"

	"github.com/sparkrepro/repro/workloads"
)

// Tolerance is the relative error allowed to sums taken in another order.
const Tolerance = 1e-9

// Shape reports an answer that does not hold this many integers and floats.
func Shape(answer workloads.Answer, ints, floats int) error {
	if len(answer.Ints) != ints || len(answer.Floats) != floats {
		return fmt.Errorf("the answer has %d integers and %d floats, want %d and %d",
			len(answer.Ints), len(answer.Floats), ints, floats)
	}
	return nil
}

// Ints reports the first of want that got does not equal. What names an
// element, and is followed by its index.
func Ints(what string, got, want []int64) error {
	for i := range want {
		if got[i] != want[i] {
			return fmt.Errorf("%s %d is %d, want %d", what, i, got[i], want[i])
		}
	}
	return nil
}

// Floats is like Ints, within Tolerance. Values smaller than floor are allowed
// the error of floor, since cancellation leaves them few exact digits.
func Floats(what string, got, want []float64, floor float64) error {
	for i := range want {
		if math.IsNaN(got[i]-want[i]) || math.Abs(got[i]-want[i]) > Tolerance*max(math.Abs(want[i]), floor) {
			return fmt.Errorf("%s %d is %v, want %v", what, i, got[i], want[i])
		}
	}
	return nil
}
