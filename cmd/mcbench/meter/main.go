// Meter serves mcbench's study of features, and prints what it measures as two numbers:
// nanoseconds of CPU time, and bytes of peak resident memory.
//
//	meter run PROGRAM [ARG...]   a program, whose output is dropped
//	meter CALL DIR               one call of the Go API, on the data and draws in DIR
//
// It is a small process of its own, since a child's peak memory starts at its parent's.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/stopwatch"
	"github.com/mcgen-dev/mcgen/examples/polynomial"
	"github.com/mcgen-dev/mcgen/examples/radon"
	"github.com/mcgen-dev/mcgen/runtime/compare"
	"github.com/mcgen-dev/mcgen/runtime/dataset"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/report"
)

func main() {
	if err := measure(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "meter:", err)
		os.Exit(1)
	}
}

func measure(args []string) error {
	if len(args) < 2 {
		return errors.New("give run and a program, or a call and a folder")
	}
	if args[0] == "run" {
		cmd := exec.Command(args[1], args[2:]...)
		cmd.Stderr = os.Stderr
		if err := cmd.Run(); err != nil {
			return err
		}
		fmt.Println(int64(cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()), peakOf(cmd.ProcessState))
		return nil
	}
	call, err := prepare(args[0], args[1])
	if err != nil {
		return err
	}
	runtime.GC()
	start := stopwatch.Process()
	if err := call(); err != nil {
		return err
	}
	elapsed := stopwatch.Process() - start
	peak, err := stopwatch.PeakBytes()
	fmt.Println(int64(elapsed), peak)
	return err
}

// prepare does what comes before the named call, which is all that is timed.
func prepare(name, dir string) (call func() error, err error) {
	var data radon.RadonData
	switch name {
	case "csv", "json":
		return func() error { return dataset.Read(&data, filepath.Join(dir, "data."+name)) }, nil
	case "moves":
		return prepareMoves(dir)
	}
	if err := dataset.Read(&data, filepath.Join(dir, "data.csv")); err != nil {
		return nil, err
	}
	if name == "bind" {
		return func() error { return failure(radon.NewRadon(data)) }, nil
	}
	model, err := radon.NewRadon(data)
	if err != nil {
		return nil, err
	}
	options := mcmc.Options{Seed: 1}
	if options.Sampler.Set(name) == nil {
		return func() error { return failure(mcmc.Sample(context.Background(), model, options)) }, nil
	}
	fit, err := mcmc.Sample(context.Background(), model, options)
	if err != nil {
		return nil, err
	}
	return afterFit(name, model, fit)
}

func prepareMoves(dir string) (func() error, error) {
	var data polynomial.PolynomialData
	if err := dataset.Read(&data, filepath.Join(dir, "data.json")); err != nil {
		return nil, err
	}
	model, err := polynomial.NewPolynomial(data)
	return func() error { return failure(mcmc.Sample(context.Background(), model, mcmc.Options{Seed: 1})) }, err
}

func afterFit(name string, model *radon.RadonModel, fit *mcmc.Fit[radon.RadonDraw]) (func() error, error) {
	switch name {
	case "predict":
		return func() error {
			draws, err := model.Predict(fit, 1)
			if err != nil {
				return err
			}
			return failure(fmt.Fprint(io.Discard, draws.Summary()))
		}, nil
	case "loo":
		return func() error {
			logLik, err := model.LogLik(fit)
			if err != nil {
				return err
			}
			return failure(compare.LOO(logLik))
		}, nil
	case "summary":
		return func() error { return failure(fmt.Fprint(io.Discard, fit.Summary(), fit.Check())) }, nil
	case "report":
		return func() error { return report.Write(io.Discard, fit.Trace, report.Options{}) }, nil
	}
	return nil, fmt.Errorf("there is no call %q", name)
}

func failure[T any](_ T, err error) error { return err }
