package engine

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// TaskError says where a job failed.
type TaskError struct {
	Dataset   int
	Name      string // of the dataset
	Partition int
	Err       error
	Stack     []byte // set if user code panicked
}

func (e *TaskError) Error() string {
	return fmt.Sprintf("dataset %d (%s), partition %d: %v", e.Dataset, e.Name, e.Partition, e.Err)
}

// Unwrap returns the cause.
func (e *TaskError) Unwrap() error { return e.Err }

// blame names n in err, unless an ancestor is named already.
func (n *node) blame(partition int, err error) error {
	if _, named := errors.AsType[*TaskError](err); named || err == nil {
		return err
	}
	return &TaskError{Dataset: n.id, Name: n.name(), Partition: partition, Err: err}
}

// guard, when deferred, turns a panic or a plain error into a TaskError.
func (n *node) guard(partition int, err *error) {
	value := recover()
	if value == nil {
		*err = n.blame(partition, *err)
		return
	}
	cause, ok := value.(error)
	if !ok {
		cause = fmt.Errorf("%v", value)
	}
	*err = &TaskError{
		Dataset: n.id, Name: n.name(), Partition: partition,
		Err: fmt.Errorf("panic: %w", cause), Stack: debug.Stack(),
	}
}
