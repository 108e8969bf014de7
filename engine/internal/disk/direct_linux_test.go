package disk

import (
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestDirectReadsReachTheDevice(t *testing.T) {
	const size, reads = 100_000, 20
	deviceBytes := func() int64 {
		var usage unix.Rusage
		if err := unix.Getrusage(unix.RUSAGE_THREAD, &usage); err != nil {
			t.Fatal(err)
		}
		return usage.Inblock * 512
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	d := newDir(t, t.TempDir(), true)
	var fs unix.Statfs_t
	if err := unix.Statfs(d.path, &fs); err != nil || fs.Type != unix.EXT4_SUPER_MAGIC && fs.Type != unix.XFS_SUPER_MAGIC || !d.Direct() {
		t.Skip("needs a temporary folder on ext4 or XFS, where the kernel counts direct reads")
	}
	f := d.NewFile("test")
	extents, err := appendBlocks(f, randomBytes(size))
	if err != nil {
		t.Fatal(err)
	}
	before := deviceBytes()
	for range reads {
		if _, err := f.Read(extents[0]); err != nil {
			t.Fatal(err)
		}
	}
	if got := deviceBytes() - before; got < size*reads {
		t.Errorf("the kernel read %d bytes for the %d asked", got, size*reads)
	}
}

func TestScratchInMemoryIsNotDirect(t *testing.T) {
	var fs unix.Statfs_t
	if unix.Statfs("/dev/shm", &fs) != nil || fs.Type != unix.TMPFS_MAGIC || unix.Access("/dev/shm", unix.W_OK) != nil {
		t.Skip("needs a tmpfs at /dev/shm")
	}
	if newDir(t, "/dev/shm", true).Direct() {
		t.Error("tmpfs passed for a disk")
	}
}

func TestRefusedDirectIOFallsBack(t *testing.T) {
	d := newDir(t, t.TempDir(), true)
	f, err := d.open(os.DevNull, os.O_RDONLY)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if d.Direct() {
		t.Error("the refusal was not noted")
	}
}
