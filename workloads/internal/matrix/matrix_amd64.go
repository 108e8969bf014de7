package matrix

import "golang.org/x/sys/cpu"

// vectorColumns is how many leading columns the assembly can handle.
func vectorColumns(width, rows int) int {
	if !cpu.X86.HasAVX || rows == 0 {
		return 0
	}
	return width &^ 3
}

func scatterVector(sums, rows []float64, width int, index []int64) int {
	columns := vectorColumns(width, len(index))
	if columns > 0 {
		scatterAVX(&sums[0], &rows[0], width, columns, &index[0], len(index))
	}
	return columns
}

func gatherVector(sum, rows []float64, index []uint32, scale []float64) int {
	columns := vectorColumns(len(sum), len(index))
	if columns > 0 {
		gatherAVX(&sum[0], &rows[0], len(sum), columns, &index[0], &scale[0], len(index))
	}
	return columns
}

//go:noescape
func scatterAVX(sums, rows *float64, width, columns int, index *int64, count int)

//go:noescape
func gatherAVX(sum, rows *float64, width, columns int, index *uint32, scale *float64, count int)
