// Package matrix adds rows of flat, row-major matrices. The assembly and
// portable kernels do the same operations in the same order, so they agree to
// the bit.
package matrix

// Scatter adds each row of rows to the row of sums that index names.
func Scatter(sums, rows []float64, width int, index []int64) {
	mustName(index, len(sums)/width)
	rows = rows[:len(index)*width]
	if done := scatterVector(sums, rows, width, index); done < width {
		scatterPortable(sums, rows, width, index, done)
	}
}

// Gather adds to sum each row that index names, times its scale. Rows are as wide as sum.
func Gather(sum, rows []float64, index []uint32, scale []float64) {
	mustName(index, len(rows)/len(sum))
	scale = scale[:len(index)]
	if done := gatherVector(sum, rows, index, scale); done < len(sum) {
		gatherPortable(sum, rows, index, scale, done)
	}
}

// mustName stands in for the bounds checks that assembly lacks.
func mustName[T int64 | uint32](index []T, rows int) {
	for _, i := range index {
		if uint64(i) >= uint64(rows) {
			panic("matrix: row index out of range")
		}
	}
}

func scatterPortable(sums, rows []float64, width int, index []int64, fromColumn int) {
	for i, to := range index {
		row := rows[i*width+fromColumn : (i+1)*width]
		sum := sums[int(to)*width+fromColumn:][:len(row)]
		for j, x := range row {
			sum[j] += x
		}
	}
}

func gatherPortable(sum, rows []float64, index []uint32, scale []float64, fromColumn int) {
	width, sum := len(sum), sum[fromColumn:]
	for i, from := range index {
		row, factor := rows[int(from)*width+fromColumn:][:len(sum)], scale[i]
		for j, x := range row {
			sum[j] += float64(factor * x) // The conversion stops the compiler from fusing.
		}
	}
}
