package engine

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/sparkrepro/repro/engine/internal/cache"
	"github.com/sparkrepro/repro/engine/trace"
)

var levelNames = map[Level]Method{
	MemoryOnly: MethodMemoryOnly, MemoryAndDisk: MethodMemoryAndDisk, DiskOnly: MethodDiskOnly,
}

// A recorder adds each call on the cache to a trace. The store's lock guards it.
type recorder struct {
	trace    *trace.Trace
	names    map[int]string // by dataset ID, as of its latest persist
	persists map[int]int
	written  map[*cache.Block]writtenBlock // A pin can outlast its dataset's name.
	err      error
}

type writtenBlock struct {
	dataset string
	size    int64
}

func newRecorder(t *trace.Trace, c *cache.Cache) *recorder {
	if t == nil {
		return nil
	}
	r := &recorder{trace: t, names: map[int]string{}, persists: map[int]int{}, written: map[*cache.Block]writtenBlock{}}
	c.OnOp = func(op cache.Op) { r.err = cmp.Or(r.err, r.record(op)) }
	return r
}

var notPlain = regexp.MustCompile(`[^\pL\pN]+`)

// persisted names a dataset in the trace: d3-points, or d3.2-points when it is
// persisted for the second time. level is zero if the method chooses it.
func (r *recorder) persisted(id int, name string, level Level) {
	number := fmt.Sprint(id)
	if r.persists[id]++; r.persists[id] > 1 {
		number = fmt.Sprintf("%d.%d", id, r.persists[id])
	}
	r.names[id] = "d" + number + "-" + notPlain.ReplaceAllString(strings.ToLower(name), "-")
	if level != 0 {
		r.err = cmp.Or(r.err, r.trace.SetLevel(r.names[id], string(levelNames[level])))
	}
}

func (r *recorder) record(op cache.Op) error {
	dataset, partition := r.written[op.Block].dataset, op.ID.Partition
	switch op.Kind {
	case cache.OpJob:
		return r.job(op.Plan)
	case cache.OpStage:
		r.trace.Stage()
	case cache.OpWrite:
		return r.write(op)
	case cache.OpRead:
		return r.trace.Get(dataset, partition, op.Size)
	case cache.OpRetry:
		return r.trace.Retry(dataset, partition)
	case cache.OpRelease:
		return r.trace.Release(dataset, partition)
	case cache.OpLose:
		return r.trace.Lose(dataset, partition)
	case cache.OpUnpersist:
		return r.trace.Unpersist(r.names[op.ID.Dataset])
	}
	return nil
}

func (r *recorder) job(plan cache.Plan) (err error) {
	r.trace.Job()
	for _, stage := range plan {
		err = cmp.Or(err, r.trace.Plan())
		for _, id := range stage {
			err = cmp.Or(err, r.trace.Expect(r.names[id.Dataset], id.Partition))
		}
	}
	return err
}

func (r *recorder) write(op cache.Op) (err error) {
	dataset := r.names[op.ID.Dataset]
	if before, ok := r.written[op.Block]; ok && before.size != op.Size {
		err = r.trace.Lose(dataset, op.ID.Partition) // Only a lost block may change its size.
	}
	r.written[op.Block] = writtenBlock{dataset, op.Size}
	return cmp.Or(err, r.trace.Get(dataset, op.ID.Partition, op.Size))
}

// stopRecording leaves the trace to its owner, and says whether it is whole.
func (c *Context) stopRecording() (err error) {
	if c.recorder != nil {
		c.store.WithCache(func(blocks *cache.Cache) {
			blocks.OnOp = nil
			if c.recorder.err != nil {
				err = fmt.Errorf("record the trace: %w", c.recorder.err)
			}
		})
	}
	return err
}
