package trace

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"
)

// Each shape is a trace that touches every block about five times.
var shapes = []family{
	{"zip", func(a *author) { a.repeat(5, stage{0, 1}) }},
	{"lookups", func(a *author) {
		a.job(stage{0, 1})
		for range a.partitions {
			a.jobOn(a.pickPartitions(4), stage{0, 1})
		}
	}},
}

func (a *author) pickPartitions(n int) (partitions []int) {
	for range n {
		partitions = append(partitions, a.IntN(a.partitions))
	}
	return partitions
}

type load struct {
	trace  *Trace
	file   string
	memory int64
}

// shaped returns a trace of two datasets, and memory for about half of them.
func shaped(shape family, blocks int) load {
	a := &author{Rand: rand.New(rand.NewPCG(1, 1)), partitions: blocks / 2, tasks: 4}
	a.datasetOf(1000)
	a.datasetOf(1000)
	shape.write(a)
	return load{&a.trace, written(&a.trace), int64(blocks) * 500}
}

func (l load) time(from, method string) time.Duration {
	runtime.GC() // Neither size pays for the other's garbage.
	start := time.Now()
	if from == "file" {
		l.trace = parsed(l.file)
	}
	replayed(l.trace, method, l.memory)
	return time.Since(start)
}

// BenchmarkReplay times 100,000 blocks, and reports as growth how many times
// longer they take than 10,000, measured in turns. From a file, it parses too.
func BenchmarkReplay(b *testing.B) {
	for _, shape := range shapes {
		small, large := shaped(shape, 10_000), shaped(shape, 100_000)
		for _, from := range []string{"memory", "file"} {
			for _, method := range rivals {
				b.Run(fmt.Sprintf("shape=%s/from=%s/method=%s", shape.name, from, method), func(b *testing.B) {
					var smallTime, largeTime time.Duration
					for b.Loop() {
						smallTime += small.time(from, method)
						largeTime += large.time(from, method)
					}
					b.ReportMetric(float64(b.N*len(large.trace.rows))/largeTime.Seconds(), "rows/s")
					b.ReportMetric(float64(largeTime)/float64(smallTime), "growth")
				})
			}
		}
	}
}
