package process

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// A Resident is a program that stays to answer requests, one line of its input each.
// Like any other, it stops with this program and ends with it.
type Resident struct {
	requests *os.File
	answered chan struct{}
	cancel   context.CancelFunc
	// ended is closed once result and err are set.
	ended  chan struct{}
	result Result
	err    error
}

// StartResident starts a program that prints the line done after each request.
func StartResident(spec Spec, done string) (*Resident, error) {
	input, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	answers, output, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, input.Close(), requests.Close())
	}
	ctx, cancel := context.WithCancel(context.Background())
	r := &Resident{requests: requests, answered: make(chan struct{}, 1), cancel: cancel, ended: make(chan struct{})}
	spec.StdinFile, spec.Stdout = input, Route{File: output}
	go func() {
		for lines := bufio.NewReader(answers); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			if line == done+"\n" {
				r.answered <- struct{}{}
			}
		}
	}()
	go func() {
		r.result, r.err = Run(ctx, spec)
		for _, pipe := range []*os.File{input, requests, answers, output} {
			pipe.Close()
		}
		close(r.ended)
	}()
	return r, nil
}

// Ask sends a request and waits for its answer. After an error the program is gone, and log is the end of what it wrote.
func (r *Resident) Ask(ctx context.Context, request []byte, timeout time.Duration) (log string, err error) {
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	if timeout > 0 {
		defer expire(timeout, cancel).Stop()
	}
	spare := context.AfterFunc(limited, r.cancel)
	defer spare()
	_, _ = r.requests.Write(append(request, '\n')) // If the program is gone, its end says why.
	select {
	case <-r.answered:
		if spare() {
			return "", nil
		}
	case <-r.ended:
	}
	<-r.ended
	if limited.Err() != nil {
		return r.result.Log, cmp.Or(ctx.Err(), fmt.Errorf("%w after %v", ErrTimeout, timeout))
	}
	return r.result.Log, cmp.Or(r.err, errors.New("it ended without an answer"))
}

// Ended reports whether the program is gone.
func (r *Resident) Ended() bool {
	select {
	case <-r.ended:
		return true
	default:
		return false
	}
}

// Close ends the program and waits until it is gone.
func (r *Resident) Close() {
	r.cancel()
	<-r.ended
}
