package disk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func openDirect(path string, flag int) (*os.File, error) {
	f, err := os.OpenFile(path, flag, 0o600)
	if err != nil {
		return nil, err
	}
	if _, err := unix.FcntlInt(f.Fd(), unix.F_NOCACHE, 1); err != nil {
		f.Close()
		return nil, errors.ErrUnsupported
	}
	return f, nil
}

func alignment(*os.File) int64 { return pageSize }

func livesInMemory(*os.File) bool { return false }
