// Command baram is the server, the worker and the command-line client.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // A machine or image may have no time zones of its own.

	"github.com/baram-dev/baram/cmd/baram/app"
	"github.com/baram-dev/baram/cmd/baram/cli"
)

// The Makefile sets these.
var version, commit string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	build := app.NewBuild(version, commit)
	root := cli.New(build.String())
	root.AddCommand(runAttemptCommand(), runAsCommand(), workerCommand(build.Version), serveCommand(build))
	code := cli.Execute(ctx, root, os.Args[1:])
	stop()
	os.Exit(code)
}
