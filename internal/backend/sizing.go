package backend

import "context"

// CachedBytes returns what a memory share of the task is a share of, or zero if this build cannot run the task.
func (e *Engine) CachedBytes(ctx context.Context, task Task) int64 {
	found, _ := e.reference(ctx, task) // Measure reports the error.
	return found.Sizing.CachedBytes
}
