// Command baram is the server, the worker and the command-line client.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // A machine or image may have no time zones of its own.

	"github.com/baram-dev/baram/internal/app"
	"github.com/baram-dev/baram/internal/cli"
)

// The Makefile sets these.
var version, commit = "dev", ""

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	root := cli.New(version)
	root.AddCommand(serveCommand(app.Build{Version: version, Commit: commit}))
	code := cli.Execute(ctx, root, os.Args[1:])
	stop()
	os.Exit(code)
}
