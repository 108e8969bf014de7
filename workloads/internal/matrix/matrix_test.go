package matrix

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func floats(t *rapid.T, name string, n int) []float64 {
	return rapid.SliceOfN(rapid.Float64Range(-1e6, 1e6), n, n).Draw(t, name)
}

func TestScatterMatchesPortableKernelToTheBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 21).Draw(t, "width")
		index := rapid.SliceOfN(rapid.Int64Range(0, 2), 0, 8).Draw(t, "index")
		got, rows := floats(t, "sums", 3*width), floats(t, "rows", len(index)*width)
		want := slices.Clone(got)
		Scatter(got, rows, width, index)
		scatterPortable(want, rows, width, index, 0)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestGatherMatchesPortableKernelToTheBit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 21).Draw(t, "width")
		index := rapid.SliceOfN(rapid.Uint32Max(2), 0, 8).Draw(t, "index")
		got, rows, scale := floats(t, "sum", width), floats(t, "rows", 3*width), floats(t, "scale", len(index))
		want := slices.Clone(got)
		Gather(got, rows, index, scale)
		gatherPortable(want, rows, index, scale, 0)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestSmallSumsWorkedOut(t *testing.T) {
	rows := []float64{1, 2, 3, 4, 5, 10, 20, 30, 40, 50}
	sums, sum := make([]float64, 10), []float64{1, 1, 1, 1, 1}
	Scatter(sums, rows, 5, []int64{1, 1})
	Gather(sum, rows, []uint32{1, 0}, []float64{0.5, 2})
	if !slices.Equal(sums, []float64{0, 0, 0, 0, 0, 11, 22, 33, 44, 55}) || !slices.Equal(sum, []float64{8, 15, 22, 29, 36}) {
		t.Errorf("scattered %v and gathered %v", sums, sum)
	}
}

func TestARowOutOfRangePanics(t *testing.T) {
	row := make([]float64, 4)
	for name, call := range map[string]func(){
		"scatter past the end": func() { Scatter(row, row, 4, []int64{1}) },
		"scatter below zero":   func() { Scatter(row, row, 4, []int64{-1}) },
		"gather past the end":  func() { Gather(row, row, []uint32{1}, row) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}
