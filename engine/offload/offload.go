// Package offload runs a dataset's sum or sort on a [Device]: the host's cores, or a card.
//
// A call collects the dataset into one array, uploads that and runs a kernel. The array cache
// spares later calls the collect, and an array that is still resident on the device spares them
// the upload too. Unpersisting a dataset removes it from both. Work that the device cannot do is
// an error, and never moves to another device.
package offload

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"time"
)

// DefaultCacheBytes is the array cache's limit unless [Options] set another.
const DefaultCacheBytes = 4 << 30

// Residency says which arrays stay on the device between calls.
type Residency int

const (
	// KeepLast keeps the last array that was uploaded, until another is.
	KeepLast Residency = iota
	// KeepAll keeps as many arrays as fit, the results of sorts among them, and evicts the
	// least recently used.
	KeepAll
)

// Options configure an [Offloader]. The zero value is ready to use.
type Options struct {
	// Device defaults to [CPU] with all threads. It stays the caller's to close.
	Device    Device
	Residency Residency
	// CacheBytes limits the array cache, which evicts the least recently used array and does
	// not take a larger one. Zero means [DefaultCacheBytes].
	CacheBytes int64
	// DeviceBytes limits the use of the device's memory. Zero means all of it.
	DeviceBytes int64
}

// A Report says what one call did. A phase that the call skipped is zero.
type Report struct {
	// Kernel is by the device's clock, so it leaves out allocating and launching.
	Collect, Upload, Kernel, Download, Rebuild time.Duration

	Collects                                 int // 1 if the dataset was computed, else 0
	Uploads                                  int // more than 1 for a sum in chunks
	CollectBytes, UploadBytes, DownloadBytes int64
}

// An Offloader is a device with its array cache. It is safe for concurrent use. Calls take turns,
// so a dataset's own functions must not make one.
type Offloader struct {
	device                  Device
	residency               Residency
	cacheBytes, deviceBytes int64

	turn chan struct{} // held for a whole call

	// mu is not held during a collect, whose tasks may unpersist a dataset.
	mu       sync.Mutex
	closed   bool
	arrays   lru[[]int32]
	resident lru[Buffer]
	watched  map[key]bool // the datasets whose Unpersist will call forget
}

// New returns an offloader, which must be closed before its device is.
func New(opts Options) (*Offloader, error) {
	switch {
	case opts.CacheBytes < 0 || opts.DeviceBytes < 0:
		return nil, fmt.Errorf("offload: CacheBytes (%d) and DeviceBytes (%d) must not be negative", opts.CacheBytes, opts.DeviceBytes)
	case opts.Residency != KeepLast && opts.Residency != KeepAll:
		return nil, fmt.Errorf("offload: Residency is %d; use KeepLast or KeepAll", opts.Residency)
	case opts.Device == nil:
		opts.Device = CPU(0)
	}
	o := &Offloader{
		device:      opts.Device,
		residency:   opts.Residency,
		cacheBytes:  cmp.Or(opts.CacheBytes, DefaultCacheBytes),
		deviceBytes: min(cmp.Or(opts.DeviceBytes, opts.Device.Memory()), opts.Device.Memory()),
		turn:        make(chan struct{}, 1),
		resident:    lru[Buffer]{release: Buffer.Free},
		watched:     map[key]bool{},
	}
	return o, nil
}

// ErrClosed is the error of a call on a closed [Offloader].
var ErrClosed = errors.New("the offloader is closed")

// Close empties the array cache and frees the resident arrays. The results of sorts stay usable.
func (o *Offloader) Close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	var errs []error
	for k := range o.watched {
		errs = append(errs, o.forget(k))
	}
	return errors.Join(errs...)
}

// watch has the dataset's next Unpersist forget it.
func (o *Offloader) watch(k key, dataset interface{ OnUnpersist(func()) }) {
	if o.watched[k] {
		return
	}
	o.watched[k] = true
	dataset.OnUnpersist(func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		_ = o.forget(k) // A device that cannot free is broken, and its next call says so.
	})
}

func (o *Offloader) forget(k key) error {
	delete(o.watched, k)
	return errors.Join(o.arrays.remove(k), o.resident.remove(k))
}

// cache adds an array to the array cache, if it can ever fit.
func (o *Offloader) cache(k key, words []int32) {
	if bytes := bytesIn(words); bytes <= o.cacheBytes {
		_ = o.arrays.shrink(o.cacheBytes-bytes, key{}) // Only a release can fail.
		o.arrays.add(k, words, bytes)
	}
}
