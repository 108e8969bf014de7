package shuffle

import (
	"bytes"
	"io"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/sparkrepro/repro/engine/internal/disk"
)

func TestSegmentsArriveInMapOrderHoweverTheyAreGathered(t *testing.T) {
	dir, err := disk.NewDir(t.TempDir(), true)
	if err != nil {
		t.Fatal(err)
	}
	defer dir.Close()
	rapid.Check(t, func(t *rapid.T) {
		reducers := rapid.IntRange(1, 4).Draw(t, "reducers")
		sizes := rapid.SliceOfN(rapid.SliceOfN(rapid.Int64Range(0, 300), reducers, reducers), 1, 12).Draw(t, "sizes")
		segment := func(m, r int) []byte { return bytes.Repeat([]byte{byte(m*4 + r)}, int(sizes[m][r])) }
		x := New(dir.NewFile("test"), len(sizes), reducers)
		defer x.Remove()
		x.runSize = rapid.SampledFrom([]int64{400, 1, 1500, runSize}).Draw(t, "run size")

		var mappers sync.WaitGroup
		for m := range slices.Backward(sizes) {
			mappers.Go(func() {
				if err := x.Add(m, sizes[m], func(r int, w io.Writer) error { _, err := w.Write(segment(m, r)); return err }); err != nil {
					t.Error(err)
				}
			})
		}
		mappers.Wait()
		if x.waitingBytes >= x.runSize {
			t.Errorf("%d bytes wait in memory", x.waitingBytes)
		}
		if err := x.Flush(); err != nil {
			t.Fatal(err)
		}

		for r := range reducers {
			var want [][]byte
			for m := range sizes {
				if sizes[m][r] > 0 {
					want = append(want, segment(m, r))
				}
			}
			if got, err := x.Read(r); err != nil || !slices.EqualFunc(got, want, bytes.Equal) {
				t.Fatalf("reducer %d got %v, %v; want %v", r, got, err, want)
			}
			got, err := x.ReadJoined(r)
			if err != nil || !bytes.Equal(got, slices.Concat(want...)) || x.Size(r) != int64(len(got)) {
				t.Fatalf("reducer %d of size %d got %v, %v; want %v joined", r, x.Size(r), got, err, want)
			}
		}
	})
}
