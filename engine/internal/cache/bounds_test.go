package cache

import (
	"cmp"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

// TestTracesMatchBounds checks disk bytes and drop counts against those of a
// separate simulator. CACHE_TRACES=DIR checks another folder of traces.
func TestTracesMatchBounds(t *testing.T) {
	dir := cmp.Or(os.Getenv("CACHE_TRACES"), "testdata")
	bounds := readCSV(t, filepath.Join(dir, "bounds.csv"))
	if len(bounds) < 2 {
		t.Fatal("bounds.csv has no rows")
	}
	for _, row := range bounds[1:] {
		column := func(name string) int64 { return number(t, row[slices.Index(bounds[0], name)]) }
		trace := readCSV(t, filepath.Join(dir, row[0]+".csv"))[1:]
		for _, method := range []string{"memory-and-disk", "disk-only", "write-bypass", "read-bypass", "both-bypass", "dynamic"} {
			got := replayRows(t, newCache(t, method, column("capacity")), trace)
			if bytes := got.DiskReadBytes + got.DiskWriteBytes; bytes != column(method) {
				t.Errorf("%s at %s, %s: %d disk bytes, want %d", row[0], row[1], method, bytes, column(method))
			}
			writes, reads := column("baseline-write-drops"), column("baseline-read-drops")
			if method == "memory-and-disk" && (got.WriteDrops != writes || got.ReadDrops != reads) {
				t.Errorf("%s at %s: %d write and %d read drops, want %d and %d",
					row[0], row[1], got.WriteDrops, got.ReadDrops, writes, reads)
			}
		}
	}
}

func newCache(t testing.TB, name string, capacity int64) *Cache {
	t.Helper()
	method, ok := FindMethod(name)
	if !ok {
		t.Fatalf("no method %q", name)
	}
	return New(Config{Capacity: capacity, Method: method})
}

// replayRows skips jobs and stages, which none of the paper's methods looks at.
func replayRows(t *testing.T, c *Cache, rows [][]string) Counts {
	datasets := map[string]int{}
	open := map[ID]*Block{}
	for _, row := range rows {
		if _, ok := datasets[row[1]]; !ok {
			datasets[row[1]] = len(datasets)
		}
		id := ID{Dataset: datasets[row[1]]}
		switch row[0] {
		case "get":
			id.Partition = int(number(t, row[2]))
			open[id] = getBlock(c, id, number(t, row[3]))
		case "release":
			id.Partition = int(number(t, row[2]))
			c.Release(open[id])
		case "unpersist":
			c.Unpersist(id.Dataset)
		}
	}
	return c.Counts()
}

// getBlock reads a block, or writes it at the method's level if it is absent.
func getBlock(c *Cache, id ID, size int64) *Block {
	b := c.Block(id)
	if b.Stored() {
		c.Read(b)
	} else {
		c.Write(b, size, c.config.Method.Level)
	}
	return b
}

func readCSV(t *testing.T, path string) [][]string {
	t.Helper()
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	rows, err := csv.NewReader(f).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func number(t *testing.T, text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}
