package disk

import (
	"os"
	"path/filepath"
	"testing"
)

func TestNewDirRemovesOnlyAbandonedFolders(t *testing.T) {
	parent := t.TempDir()
	live, abandoned := newDir(t, parent, true), newDir(t, parent, true)
	// A killed process loses its lock in just this way.
	if err := abandoned.owner.Unlock(); err != nil {
		t.Fatal(err)
	}
	unlocked, users := filepath.Join(parent, dirPrefix+"starting"), filepath.Join(parent, "photos")
	for _, path := range []string{unlocked, filepath.Join(users, lockName)} {
		if err := os.MkdirAll(path, 0o700); err != nil {
			t.Fatal(err)
		}
	}

	newDir(t, parent, true)
	for path, want := range map[string]bool{live.path: true, abandoned.path: false, unlocked: true, users: true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: want it kept to be %v, got %v", path, want, err)
		}
	}
}
