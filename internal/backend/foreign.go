package backend

import (
	"context"
	"fmt"

	"github.com/sparkrepro/repro/internal/param"
	"github.com/sparkrepro/repro/internal/record"
	"github.com/sparkrepro/repro/internal/worker"
	"github.com/sparkrepro/repro/workloads"
)

// Input returns the folder with the task's input, for another backend to read. Its parent's name identifies it.
func (e *Engine) Input(ctx context.Context, task Task) (string, error) {
	input, err := e.generate(ctx, task, param.Stated(param.Keep(task.Params, workloads.Input)))
	if err != nil {
		return "", fmt.Errorf("generating the input: %w", err)
	}
	return input, nil
}

// Check puts another backend's answer through the workload's independent check, and identifies it.
func (e *Engine) Check(ctx context.Context, task Task, answer worker.Answer) (record.Answer, error) {
	input, err := e.Input(ctx, task)
	if err != nil {
		return record.Answer{}, err
	}
	reply, err := e.ask(ctx, worker.Request{
		Action: worker.Check, Params: param.Stated(param.Keep(task.Params, workloads.Algorithm)), Input: input, Answer: &answer,
	}, preparation(task))
	return reply.Sample.Answer, err
}

// NotRun returns the error for a task that needs something absent. The reason should name the fix.
func NotRun(reason string) error { return &notRunError{reason: reason} }
