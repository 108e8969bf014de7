package disk

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
)

// File is a scratch file that only grows. Blocks share a file because
// creating and removing one costs more than writing a small block. It holds no
// descriptor between calls, and is safe for concurrent use.
type File struct {
	dir  *Dir
	path string
	end  atomic.Int64
}

// Extent locates bytes in a File. It holds their checksum, so that bytes from
// the wrong place fail as surely as damaged ones.
type Extent struct {
	offset, size int64
	checksum     uint32 // CRC-32, padding included; Go's CRC-32C is slower on blocks that are not in cache
}

// Size returns the number of bytes that e holds.
func (e Extent) Size() int64 { return e.size }

// NewFile names a new file, which the first Append creates.
func (d *Dir) NewFile(label string) *File {
	return &File{dir: d, path: filepath.Join(d.path, fmt.Sprintf("%s.%d", label, d.files.Add(1)))}
}

// Append adds one extent for each size. fill must write exactly sizes[i] bytes.
func (f *File) Append(sizes []int64, fill func(i int, w io.Writer) error) ([]Extent, error) {
	extents, err := f.append(sizes, fill)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return nil, fmt.Errorf("the disk that holds the scratch folder %s is full; free some space or choose another folder: %w",
			filepath.Dir(f.dir.path), err)
	}
	return extents, err
}

func (f *File) append(sizes []int64, fill func(i int, w io.Writer) error) ([]Extent, error) {
	align := f.dir.align
	var total int64
	for _, size := range sizes {
		total += roundUp(size, align)
	}
	page := f.dir.page()
	total = roundUp(total, page)

	out, err := f.create()
	if err != nil {
		return nil, err
	}
	w := &writer{file: out, page: page, offset: f.end.Add(total) - total, buffer: f.dir.takeBuffer(page)}
	defer f.dir.returnBuffer(w.buffer)
	defer out.Close()

	extents := make([]Extent, len(sizes))
	for i, size := range sizes {
		offset := w.position()
		w.checksum, w.room = 0, size
		if err := fill(i, w); err != nil {
			return nil, err
		}
		if w.room != 0 {
			return nil, errWrongSize
		}
		if err := w.pad(align); err != nil {
			return nil, err
		}
		extents[i] = Extent{offset: offset, size: size, checksum: w.checksum}
	}
	if err := w.pad(page); err != nil {
		return nil, err
	}
	if err := w.flush(); err != nil {
		return nil, err
	}
	return extents, out.Close()
}

// create opens the file for writing, even if a cache cleaner took its folder.
func (f *File) create() (*os.File, error) {
	out, err := f.dir.open(f.path, os.O_WRONLY|os.O_CREATE)
	if !errors.Is(err, fs.ErrNotExist) {
		return out, err
	}
	if err := os.MkdirAll(f.dir.path, 0o700); err != nil {
		return nil, err
	}
	return f.dir.open(f.path, os.O_WRONLY|os.O_CREATE)
}

// Read returns the bytes of e in new memory, aligned for every Go type, or an
// error if they are not the bytes that were written.
func (f *File) Read(e Extent) ([]byte, error) { return f.readInto(nil, e) }

// Lend is Read for bytes that are needed only until use returns, which saves allocating.
func (f *File) Lend(e Extent, use func(data []byte)) error {
	buffer := f.dir.takeBuffer(f.dir.page())
	defer f.dir.returnBuffer(buffer)
	data, err := f.readInto(buffer, e)
	if err == nil {
		use(data)
	}
	return err
}

// readInto uses new memory if buffer is too small.
func (f *File) readInto(buffer []byte, e Extent) ([]byte, error) {
	if e.size == 0 {
		return nil, nil
	}
	in, err := f.dir.open(f.path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	padded := roundUp(e.size, f.dir.align)
	if int64(cap(buffer)) < padded {
		buffer = alignedBuffer(padded, f.dir.align)
	}
	data := buffer[:padded]
	if err := readAtLeast(in, data, e.offset, int64(len(data))); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(data) != e.checksum {
		return nil, fmt.Errorf("%s is damaged: the %d bytes at offset %d fail their checksum", f.path, e.size, e.offset)
	}
	return data[:e.size:e.size], nil
}

// Remove deletes the file. If that fails, closing the Dir tries again.
func (f *File) Remove() { _ = os.Remove(f.path) }
