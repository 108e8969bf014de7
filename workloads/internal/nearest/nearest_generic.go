//go:build !amd64

package nearest

func (c *Centres) findVector([]float64, []int64, []float64) int { return 0 }
