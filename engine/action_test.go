package engine

import (
	"errors"
	"testing"
)

func TestAggregateMergesInPartitionOrder(t *testing.T) {
	e := startEngine(t, Options{Tasks: 2})
	lastStarted := make(chan struct{})
	var merged []int
	noError(Aggregate(t.Context(), FromSlice(e.Context, upTo(4), 4), func(p int, _ []int64) (int, error) {
		switch p {
		case 0:
			<-lastStarted
		case 3:
			close(lastStarted)
		}
		return p, nil
	}, func(p int) { merged = append(merged, p) }))
	equal(t, "order", merged, []int{0, 1, 2, 3})
}

func TestActionsOnEmptyPartitions(t *testing.T) {
	e := startEngine(t, Options{Method: MethodDiskOnly})
	sparse, empty := FromSlice(e.Context, []int64{3, 4}, 5), FromSlice[int64](e.Context, nil, 2)
	noError(errors.Join(sparse.Cache(), empty.Cache()))
	equal(t, "sum", must(sparse.Reduce(t.Context(), add)), 7)
	equal(t, "records", must(sparse.Collect(t.Context())), []int64{3, 4})
	equal(t, "count", must(SortByKey(byRemainder(empty, 2), 3).Count(t.Context())), 0)
	if _, err := empty.Reduce(t.Context(), add); !errors.Is(err, ErrEmpty) {
		t.Errorf("got %v, want ErrEmpty", err)
	}
	_, err := sparse.CollectPartition(t.Context(), 5)
	errorSays(t, err, "0 to 4, not 5")
}

func TestCollectedSliceIsTheCallers(t *testing.T) {
	e := startEngine(t, Options{})
	d := FromSlice(e.Context, upTo(3), 1)
	must(d.Collect(t.Context()))[0] = 9
	must(d.CollectPartition(t.Context(), 0))[1] = 9
	equal(t, "records", must(d.Collect(t.Context())), upTo(3))
}
