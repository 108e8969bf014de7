package cudakernels

import (
	"fmt"
	"runtime"
	"unsafe"
)

// These match kernels.cu.
const (
	blockThreads = 256
	warpThreads  = 32
	tilePairs    = 4096
	digitBits    = 8
	digits       = 1 << digitBits
	maxPairs     = 1 << 31
)

// kernelParams gives each kernel's number of parameters.
var kernelParams = map[string]int{
	"sum":                 3,
	"bitonic_sort_tiles":  3,
	"bitonic_step":        4,
	"bitonic_merge_tiles": 2,
	"radix_count":         5,
	"radix_scan":          3,
	"radix_scatter":       7,
}

func (d *Device) loadKernels() error {
	var module handle
	if err := d.driver.check("cuModuleLoadData", d.driver.moduleLoadData(&module, ptx)); err != nil {
		return err
	}
	d.onClose("cuModuleUnload", func() status { return d.driver.moduleUnload(module) })
	for name := range kernelParams {
		var kernel handle
		if err := d.driver.check("cuModuleGetFunction "+name, d.driver.moduleGetFunction(&kernel, module, name)); err != nil {
			return err
		}
		d.kernels[name] = kernel
	}
	return nil
}

// A launch is one run of a kernel. Each argument, a pointer or a number, takes 64 bits; on a
// little-endian host a 32-bit parameter finds its value at the same address.
type launch struct {
	kernel string
	blocks int
	args   []uint64
}

// queue starts the launches, which run in order, and does not wait for them.
func (d *Device) queue(launches ...launch) error {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	for _, l := range launches {
		if len(l.args) != kernelParams[l.kernel] {
			return fmt.Errorf("kernel %s takes %d arguments, not %d", l.kernel, kernelParams[l.kernel], len(l.args))
		}
		// The driver copies the arguments before it returns.
		pinner.Pin(&l.args[0])
		params := make([]unsafe.Pointer, len(l.args))
		for i := range params {
			params[i] = unsafe.Pointer(&l.args[i])
		}
		s := d.driver.launchKernel(d.kernels[l.kernel], uint32(l.blocks), 1, 1, blockThreads, 1, 1, 0, defaultStream, &params[0], nil)
		if s != 0 {
			return d.driver.check("cuLaunchKernel "+l.kernel, s)
		}
	}
	return nil
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
