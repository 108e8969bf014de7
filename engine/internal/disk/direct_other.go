//go:build !linux && !darwin

package disk

import (
	"errors"
	"os"
)

func openDirect(string, int) (*os.File, error) { return nil, errors.ErrUnsupported }

func alignment(*os.File) int64 { return pageSize }

func livesInMemory(*os.File) bool { return false }
