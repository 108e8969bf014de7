package runner

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sparkrepro/repro/internal/backend"
	"github.com/sparkrepro/repro/internal/record"
)

func TestEachRoundHasEveryTaskInAnOrderOfItsOwn(t *testing.T) {
	var tasks []backend.Task
	for _, name := range "abcdefgh" {
		tasks = append(tasks, backend.Task{Name: string(name)})
	}
	orders := make([]string, 3)
	for i, next := range schedule(tasks, len(orders), orderSeed) {
		if next.round != i/len(tasks)+1 {
			t.Fatalf("sample %d is in round %d", i, next.round)
		}
		orders[next.round-1] += next.task.Name
	}
	for i, order := range orders {
		if string(slices.Sorted(slices.Values([]byte(order)))) != "abcdefgh" || slices.Index(orders, order) != i {
			t.Errorf("the rounds are %q", orders)
		}
	}
}

func TestTimeLeft(t *testing.T) {
	p := newPace(schedule([]backend.Task{{Name: "slow"}, {Name: "fast"}, {Name: "unseen"}}, 3, orderSeed))
	p.finish("slow", 9*time.Second)
	p.finish("fast", time.Second)
	if got, want := p.left(), (2*9+2*1+3*5)*time.Second; got != want {
		t.Errorf("%v left; want %v", got, want)
	}
}

func TestAResumedSeriesContinues(t *testing.T) {
	var out strings.Builder
	clock := runClock{out: &out, offset: 100, hasHeader: true}
	if _, err := clock.Write([]byte("sec,cpu\n1.5,20\n")); err != nil || out.String() != "101.500,20\n" {
		t.Errorf("wrote %q, %v", out.String(), err)
	}
}

func TestThePlanMustFitTheContainer(t *testing.T) {
	host := record.Host{MemoryAvailable: new(int64(128e9)), Limits: &record.Limits{Memory: 4e9}, Scratch: record.Scratch{Free: new(int64(10e9))}}
	for want, needs := range map[string]Estimate{"5.00 GB of memory, and 4.00 GB": {MemoryBytes: 5e9}, "11.0 GB of disk": {DiskBytes: 11e9}} {
		if err := needs.checkFits(host); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v; want %q", err, want)
		}
		if err := needs.checkFits(record.Host{}); err != nil {
			t.Errorf("an unknown host refused the plan: %v", err)
		}
	}
	if err := (Estimate{MemoryBytes: 3e9, DiskBytes: 9e9}).checkFits(host); err != nil {
		t.Error(err)
	}
}
