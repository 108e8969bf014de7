//go:build !amd64 || purego

package cpukernel

func sum(words []int32) int64  { return sumPortable(words) }
func read(words []int32) int32 { return readPortable(words) }
