// Mcgen turns a Bayesian model, written with package mc, into Go code, and
// samples its posterior. Run `mcgen --help` for its usage.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/mcgen-dev/mcgen/runtime/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	program, command, args := "mcgen", generate, os.Args[1:]
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:], "--help")
	}
	if len(args) > 0 {
		switch args[0] {
		case "run":
			program, command, args = "mcgen run", run, args[1:]
		case "build":
			program, command, args = "mcgen build", build, args[1:]
		case "summary":
			program, command, args = "mcgen summary", summary, args[1:]
		case "report":
			program, command, args = "mcgen report", writeReport, args[1:]
		case "init":
			program, command, args = "mcgen init", initialize, args[1:]
		case "predict":
			program, command, args = "mcgen predict", predict, args[1:]
		case "compare":
			program, command, args = "mcgen compare", compareFits, args[1:]
		}
	}
	err := patiently(ctx, func() error { return command(ctx, args) })
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	stop()
	os.Exit(cli.Report(os.Stderr, program, err))
}

// patiently gives an interrupted command time to tidy up. One that takes longer
// is computing, as in a pass of the compiler, and is abandoned.
func patiently(ctx context.Context, command func() error) error {
	done := make(chan error, 2)
	go func() { done <- command() }()
	defer context.AfterFunc(ctx, func() {
		time.Sleep(3 * time.Second)
		done <- ctx.Err()
	})()
	return <-done
}
