package offload_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/engine/offload"
)

func Example() {
	ctx := context.Background()
	c, err := engine.New(engine.Options{ScratchDir: os.TempDir()})
	if err != nil {
		log.Panic(err)
	}
	defer c.Close()
	o, err := offload.New(offload.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer o.Close()

	numbers := engine.FromSlice(c, []int32{2_000_000_000, 2_000_000_000, 5}, 2)
	for range 2 {
		sum, report, err := o.Sum(ctx, numbers)
		fmt.Println(sum, report.Collects, report.UploadBytes, err)
	}

	pairs := engine.FromSlice(c, []offload.Pair{{Key: 3, Value: 1}, {Key: -7, Value: 2}}, 2)
	sorted, _, err := o.SortByKey(ctx, pairs)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(sorted.Collect(ctx))
	// Output:
	// 4000000005 1 12 <nil>
	// 4000000005 0 0 <nil>
	// [{-7 2} {3 1}] <nil>
}
