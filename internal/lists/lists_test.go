package lists

import (
	"slices"
	"testing"
)

func TestFilterLeavesItsInput(t *testing.T) {
	all := []int{1, 2, 3, 4}
	even := Filter(all, func(n int) bool { return n%2 == 0 })
	if !slices.Equal(even, []int{2, 4}) || !slices.Equal(all, []int{1, 2, 3, 4}) {
		t.Errorf("got %v, and left %v", even, all)
	}
}

func TestAppendNewSkipsRepeats(t *testing.T) {
	if got := AppendNew([]int{2, 1}, 3, 1, 3, 0); !slices.Equal(got, []int{2, 1, 3, 0}) {
		t.Errorf("got %v", got)
	}
}
