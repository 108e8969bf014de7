package trace_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/engine/trace"
)

// Record a job once, with no memory limit, and ask what each method would cost with half of the memory.
func Example() {
	var recorded trace.Trace
	c, err := engine.New(engine.Options{Tasks: 1, Trace: &recorded, ScratchDir: os.TempDir()})
	if err != nil {
		log.Fatal(err)
	}
	a, b := engine.FromSlice(c, make([]int64, 1000), 10), engine.FromSlice(c, make([]int64, 1000), 10)
	if err := errors.Join(a.Cache(), b.Cache()); err != nil {
		log.Fatal(err)
	}
	for range 5 {
		if _, err := engine.Zip(a, b).Count(context.Background()); err != nil {
			log.Fatal(err)
		}
	}
	if err := c.Close(); err != nil {
		log.Fatal(err)
	}

	for _, method := range []string{"memory-and-disk", "score"} {
		result, err := recorded.Replay(trace.Options{Method: method, Memory: 8000})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(method, result.DiskBytes())
	}
	// Output:
	// memory-and-disk 80000
	// score 40000
}
