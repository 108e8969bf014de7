package main

import (
	"cmp"

	"github.com/sparkrepro/repro/internal/runner"
)

// version is set by the Makefile.
var version = "dev"

func versionLine() string {
	commit, modified := runner.Commit()
	if modified {
		commit += " with changes"
	}
	return version + ", commit " + cmp.Or(commit, "unknown")
}
