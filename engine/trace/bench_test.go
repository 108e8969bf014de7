package trace

import (
	"bytes"
	"fmt"
	"math/rand/v2"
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

// shaped returns a trace of two datasets, and memory for about half of them.
func shaped(shape family, blocks int) (*Trace, int64) {
	a := &author{Rand: rand.New(rand.NewPCG(1, 1)), partitions: blocks / 2, tasks: 4}
	a.datasetOf(1000)
	a.datasetOf(1000)
	shape.write(a)
	return &a.trace, int64(blocks) * 500
}

// BenchmarkReplay times 100,000 blocks, and reports as growth how many times
// longer they take than 10,000, measured in turns.
func BenchmarkReplay(b *testing.B) {
	for _, shape := range shapes {
		small, smallMemory := shaped(shape, 10_000)
		large, largeMemory := shaped(shape, 100_000)
		for _, method := range rivals {
			b.Run(fmt.Sprintf("shape=%s/method=%s", shape.name, method), func(b *testing.B) {
				var smallTime, largeTime time.Duration
				for b.Loop() {
					start := time.Now()
					replayed(small, method, smallMemory)
					middle := time.Now()
					replayed(large, method, largeMemory)
					smallTime, largeTime = smallTime+middle.Sub(start), largeTime+time.Since(middle)
				}
				b.ReportMetric(float64(b.N*len(large.rows))/largeTime.Seconds(), "rows/s")
				b.ReportMetric(float64(largeTime)/float64(smallTime), "growth")
			})
		}
	}
}

func BenchmarkRead(b *testing.B) {
	trace, _ := shaped(shapes[0], 100_000)
	var file bytes.Buffer
	must(trace.Write(&file))
	for b.Loop() {
		_, err := Read(bytes.NewReader(file.Bytes()), "zip.csv")
		must(err)
	}
	b.ReportMetric(float64(b.N*len(trace.rows))/b.Elapsed().Seconds(), "rows/s")
}
