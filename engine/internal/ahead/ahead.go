// Package ahead lets a task's disk reads begin before the task does.
package ahead

// Reads are those begun for one task, each under a key that names its bytes.
// The zero value has none. It belongs to one goroutine at a time.
type Reads struct {
	begun map[any]*read
	bytes int64
}

type read struct {
	done  chan struct{}
	value any
	err   error
}

// Bytes returns the size of all reads begun.
func (r *Reads) Bytes() int64 { return r.bytes }

// Begin calls f in the background, unless a read of key has begun already.
func Begin[T any](r *Reads, key any, bytes int64, f func() (T, error)) {
	if r.begun[key] != nil {
		return
	}
	if r.begun == nil {
		r.begun = map[any]*read{}
	}
	begun := &read{done: make(chan struct{})}
	r.begun[key] = begun
	r.bytes += bytes
	go func() {
		defer close(begun.done)
		begun.value, begun.err = f()
	}()
}

// Take waits for the read of key and hands it over, once. If there is none, it calls f.
func Take[T any](r *Reads, key any, f func() (T, error)) (T, error) {
	begun := r.begun[key]
	if begun == nil {
		return f()
	}
	delete(r.begun, key)
	<-begun.done
	return begun.value.(T), begun.err
}

// Discard waits for the reads that nobody took, forgets them and returns their number.
func (r *Reads) Discard() int64 {
	untaken := len(r.begun)
	for _, begun := range r.begun {
		<-begun.done
	}
	*r = Reads{}
	return int64(untaken)
}
