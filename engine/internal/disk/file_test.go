package disk

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
)

func newDir(t *testing.T, parent string, direct bool) *Dir {
	t.Helper()
	d, err := NewDir(parent, direct)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	return d
}

func randomBytes(size int64) []byte {
	b := alignedBuffer(size, pageSize)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(b)
	return b
}

func appendBlocks(f *File, blocks ...[]byte) ([]Extent, error) {
	var sizes []int64
	for _, block := range blocks {
		sizes = append(sizes, int64(len(block)))
	}
	return f.Append(sizes, func(i int, w io.Writer) error {
		_, err := w.Write(blocks[i])
		return err
	})
}

func TestExtentsReadBack(t *testing.T) {
	large := randomBytes(2*bufferSize + 77)
	for _, direct := range []bool{true, false} {
		f := newDir(t, t.TempDir(), direct).NewFile("test")
		var writers sync.WaitGroup
		for _, blocks := range [][][]byte{
			{nil},
			{large},     // aligned, so written from where it lies
			{large[1:]}, // through the buffer
			{randomBytes(1), nil, randomBytes(511), randomBytes(512), randomBytes(4097), large[:bufferSize], randomBytes(9)},
		} {
			writers.Go(func() {
				extents, err := appendBlocks(f, blocks...)
				if err != nil {
					t.Error(err)
				}
				for i, extent := range extents {
					if got, err := f.Read(extent); err != nil || !bytes.Equal(got, blocks[i]) {
						t.Errorf("direct %v: a block of %d bytes came back as %d others: %v", direct, len(blocks[i]), len(got), err)
					}
				}
			})
		}
		writers.Wait()
	}
}

func TestDamageFailsOnlyItsOwnExtent(t *testing.T) {
	f := newDir(t, t.TempDir(), true).NewFile("test")
	extents, err := appendBlocks(f, randomBytes(100), randomBytes(5000))
	if err != nil {
		t.Fatal(err)
	}
	good, err := os.ReadFile(f.path)
	if err != nil {
		t.Fatal(err)
	}
	second := extents[1].offset
	for offset, victim := range map[int64]int{0: 0, 99: 0, second - 1: 0, second: 1, second + 4999: 1} {
		bad := bytes.Clone(good)
		bad[offset] ^= 1
		if err := os.WriteFile(f.path, bad, 0o600); err != nil {
			t.Fatal(err)
		}
		for i, extent := range extents {
			if data, err := f.Read(extent); (err != nil) != (i == victim) || err != nil && data != nil {
				t.Errorf("with byte %d damaged, extent %d gave %d bytes and error %v", offset, i, len(data), err)
			}
		}
	}
}
