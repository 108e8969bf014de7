package cudakernels

import (
	"maps"
	"regexp"
	"strings"
	"testing"
)

func TestKernelTableMatchesPTX(t *testing.T) {
	inPTX := map[string]int{}
	for _, entry := range regexp.MustCompile(`\.entry (\w+)\(([^)]*)\)\s*\.maxntid 256,`).FindAllStringSubmatch(ptx, -1) {
		inPTX[entry[1]] = strings.Count(entry[2], ".param")
	}
	if !maps.Equal(inPTX, kernelParams) {
		t.Errorf("kernels.ptx has %v, and launch.go has %v", inPTX, kernelParams)
	}
	if !strings.Contains(ptx, ".version 8.0\n.target sm_70\n") {
		t.Error("kernels.ptx needs another driver or card than Open checks for")
	}
}
