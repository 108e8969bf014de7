//go:build !amd64

package matrix

func scatterVector(_, _ []float64, _ int, _ []int64) int { return 0 }

func gatherVector(_, _ []float64, _ []uint32, _ []float64) int { return 0 }
