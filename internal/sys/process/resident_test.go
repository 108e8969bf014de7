package process

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"
)

// shellResident runs each request as a command.
func shellResident(t *testing.T) *Resident {
	t.Helper()
	resident, err := StartResident(Spec{Args: []string{"sh", "-c", `while read -r line; do eval "$line"; echo done; done`}}, "done")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(resident.Close)
	return resident
}

func TestAResidentKeepsItsStateAndSaysWhyItEnded(t *testing.T) {
	resident := shellResident(t)
	if _, err := resident.Ask(t.Context(), []byte("code=7; echo not done"), time.Minute); err != nil || resident.Ended() {
		t.Fatal(err)
	}
	for range 2 {
		log, err := resident.Ask(t.Context(), []byte("echo broken >&2; exit $code"), time.Minute)
		if err == nil || !strings.Contains(err.Error(), "exit status 7") || log != "broken" || !resident.Ended() {
			t.Errorf("got %v, with the log %q", err, log)
		}
	}
}

func TestARequestThatIsNeverAnsweredFails(t *testing.T) {
	if _, err := shellResident(t).Ask(t.Context(), []byte("sleep 600"), 20*time.Millisecond); !errors.Is(err, ErrTimeout) {
		t.Errorf("past its limit: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := shellResident(t).Ask(ctx, []byte("sleep 600"), 0); !errors.Is(err, context.Canceled) {
		t.Errorf("interrupted: %v", err)
	}
	if _, err := shellResident(t).Ask(t.Context(), []byte("exit 0"), 0); err == nil {
		t.Error("a program that left without a word gave no error")
	}
}
