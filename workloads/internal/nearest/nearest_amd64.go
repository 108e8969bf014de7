package nearest

import "golang.org/x/sys/cpu"

// findVector handles as many whole tiles of points as it can, and returns how
// many points that was.
func (c *Centres) findVector(points []float64, index []int64, score []float64) int {
	tiles := len(index) / tilePoints
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || c.dims < 2 || tiles == 0 || len(c.table) == 0 {
		return 0
	}
	var onStack [64 * tilePoints]float64
	columns := onStack[:]
	if len(columns) < c.dims*tilePoints {
		columns = make([]float64, c.dims*tilePoints)
	}
	centres := len(c.table) / (c.dims + 1)
	findAVX2(&points[0], tiles, c.dims, &c.table[0], centres, &columns[0], &index[0], &score[0])
	return tiles * tilePoints
}

// findAVX2 transposes each tile into columns, which has room for one, and
// scores it against every group of the table. It needs dims >= 2.
//
//go:noescape
func findAVX2(points *float64, tiles, dims int, table *float64, centres int, columns *float64, index *int64, score *float64)
