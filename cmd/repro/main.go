// Command repro reproduces two papers on a small Spark-like engine, and compares builds.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the program at once.
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}
