package engine

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/sparkrepro/repro/engine/internal/cache"
)

// testEngine is a context with its scratch folder and the events that it sent.
type testEngine struct {
	*Context
	scratch string
	events  []Event
}

func startEngine(t testing.TB, options Options) *testEngine {
	t.Helper()
	e := &testEngine{scratch: t.TempDir()}
	options.ScratchDir = e.scratch
	options.OnEvent = func(event Event) { e.events = append(e.events, event) }
	e.Context = must(New(options))
	t.Cleanup(func() {
		if pins := e.pins(); pins != 0 {
			t.Errorf("%d pins are left", pins)
		}
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	return e
}

// files lists the scratch files whose names start with prefix.
func (e *testEngine) files(prefix string) []string {
	return must(filepath.Glob(filepath.Join(e.scratch, "*", prefix+"*")))
}

func (c *Context) pins() int64 { return c.store.Counts().Pins }

func (c *Context) contents() (memory, disk []*cache.Block) {
	c.store.WithCache(func(blocks *cache.Cache) { memory, disk = blocks.Contents() })
	return memory, disk
}

func must[T any](value T, err error) T {
	noError(err)
	return value
}

func noError(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func errorSays(t testing.TB, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got error %v, want one that says %q", err, phrase)
		}
	}
}

func upTo(n int) []int64 {
	numbers := make([]int64, n)
	for i := range numbers {
		numbers[i] = int64(i)
	}
	return numbers
}

// byRemainder keys each number by its remainder.
func byRemainder(d *Dataset[int64], divisor int64) *Dataset[Pair[int64, int64]] {
	return Map(d, func(n int64) Pair[int64, int64] { return Pair[int64, int64]{n % divisor, n} })
}

func add(a, b int64) int64 { return a + b }
