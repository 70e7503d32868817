// Package cli is the command line of a sampler: the program that `mcgen run`
// starts and `mcgen build` writes. A main package of your own can call Main too.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/mcgen-dev/mcgen/runtime/dataset"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Main samples a model as the program's arguments say, and exits. Its argument
// is a generated constructor, such as NewRadon.
func Main[Data, Draw any, Model mcmc.Model[Draw]](bind func(Data) (Model, error)) {
	MainWithJSON[Data, Draw]("", "", bind)
}

// MainWithJSON is Main for a program that knows its model's JSON form, which it stores with the draws.
// If mcgen was built from a checkout, a digest of that stands in for its version.
func MainWithJSON[Data, Draw any, Model mcmc.Model[Draw]](modelJSON, checkout string, bind func(Data) (Model, error)) {
	program := filepath.Base(os.Args[0])
	c := command{stdout: os.Stdout, stderr: os.Stderr, modelJSON: modelJSON, checkout: checkout}
	os.Exit(Report(os.Stderr, program, c.run(context.Background(), program, os.Args[1:], binderFor(bind))))
}

// A posterior is a bound model without its own types, which keeps the rest of
// this package from being compiled again with each model.
type posterior struct {
	target.Model
	data   any // a pointer to the generated struct
	sample func(context.Context, mcmc.Options) (*mcmc.Trace, error)

	forNewData func(paths []string) (target.Described, error)
}

// A binder decodes data files and binds them to a model. The prior needs no responses.
type binder func(files []dataset.File, forPrior bool) (posterior, error)

func binderFor[Data, Draw any, Model mcmc.Model[Draw]](bind func(Data) (Model, error)) binder {
	return func(files []dataset.File, forPrior bool) (posterior, error) {
		var data Data
		if err := dataset.Decode(&data, files...); err != nil {
			return posterior{}, err
		}
		construct := bind
		if generated, ok := any(*new(Model)).(interface{ ForPrior(Data) (Model, error) }); ok && forPrior {
			construct = generated.ForPrior
		}
		model, err := construct(data)
		if err != nil {
			return posterior{}, err
		}
		return posterior{model, &data, func(ctx context.Context, options mcmc.Options) (*mcmc.Trace, error) {
			fit, err := mcmc.Sample[Draw](ctx, model, options)
			if fit == nil {
				return nil, err
			}
			return fit.Trace, err
		}, newDataBinder[Data](model)}, nil
	}
}

// A UsageError is a wrong call, as opposed to a fault in the model, the data or the run.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// Report prints a command's error, if any, and returns its exit status:
// 0 for none, 2 for a UsageError and 1 for any other.
func Report(stderr io.Writer, program string, err error) int {
	if err == nil {
		return 0
	}
	if _, ok := errors.AsType[UsageError](err); ok {
		fmt.Fprintf(stderr, "%s: %v\nRun '%[1]s --help' for usage.\n", program, err)
		return 2
	}
	fmt.Fprintln(stderr, err)
	return 1
}

// Parse parses args. If they ask for help it prints usage and the flags, and returns true.
func Parse(set *pflag.FlagSet, args []string, usage string, stdout io.Writer) (helped bool, err error) {
	help := set.BoolP("help", "h", false, "show this help")
	set.SortFlags = false
	set.SetOutput(io.Discard)
	if err := set.Parse(args); err != nil {
		return false, UsageError(err.Error())
	}
	if *help {
		fmt.Fprintf(stdout, "%s\nFlags:\n%s", usage, set.FlagUsages())
	}
	return *help, nil
}
