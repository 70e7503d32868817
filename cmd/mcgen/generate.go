package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mcgen-dev/mcgen/gen"
	"github.com/mcgen-dev/mcgen/gen/load"
	"github.com/mcgen-dev/mcgen/gen/toolchain"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/runtime/cli"
)

const generateUsage = `mcgen turns a Bayesian model, written in Go, into Go code that samples it.

Usage:
  mcgen FILE.go... [flags]        write FILE_gen.go for the models in each file
  mcgen run FILE.go... [flags]    sample a model and print a summary
  mcgen build FILE.go... [flags]  build a stand-alone sampler
  mcgen summary PATH... [flags]   summarise and check saved draws
  mcgen report PATH... [flags]    plot saved draws in an HTML page
  mcgen predict FILE.go [flags]   predict from saved draws
  mcgen compare DIR... [flags]    rank fits by cross-validation
  mcgen init DIR                  make a module with a model that runs

Examples:
  mcgen model.go
  mcgen run model.go --data data.json --out draws
  mcgen build model.go -o sampler

Each command has its own --help. The exit status is 1 for a fault in the model,
the data or the run, and 2 for a wrong call.
`

func generate(ctx context.Context, args []string) error {
	set := pflag.NewFlagSet("mcgen", pflag.ContinueOnError)
	check := set.Bool("check", false, "write nothing, and fail if the generated code is stale")
	pass := set.String("dump", "", "write nothing, and print the IR after `PASS`: "+strings.Join(gen.Passes(), ", "))
	asJSON := set.Bool("json", false, "write each model as FILE.json, which every command takes in place of FILE.go")
	version := set.Bool("version", false, "print mcgen's version")
	if helped, err := cli.Parse(set, args, generateUsage, os.Stdout); helped || err != nil {
		return err
	}
	switch dumping := set.Changed("dump"); {
	case *version:
		fmt.Println("mcgen", toolchain.Version(), runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH)
		return nil
	case dumping && *check:
		return cli.UsageError("--check and --dump exclude each other")
	case dumping && *asJSON:
		return cli.UsageError("--json and --dump exclude each other")
	case dumping && !slices.Contains(gen.Passes(), *pass):
		return cli.UsageError(fmt.Sprintf("there is no pass %q; the passes are %s", *pass, strings.Join(gen.Passes(), ", ")))
	case set.NArg() > 0 && filepath.Ext(set.Arg(0)) == "":
		return cli.UsageError(fmt.Sprintf("%q is neither a Go file nor a command; mcgen --help lists the commands", set.Arg(0)))
	}

	pkg, err := open(ctx, set.Args())
	if err != nil {
		return err
	}
	models, err := pkg.Run(ctx, pkg.Models, os.Stderr)
	if err != nil {
		return err
	}
	if *pass != "" {
		return dump(models, *pass)
	}
	outputs := staleOutputs
	if *asJSON {
		outputs = staleJSON
	}
	stale, err := outputs(pkg, models, set.Args())
	if err = errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	var faults []error
	for _, out := range stale {
		if *check {
			faults = append(faults, fmt.Errorf("%s is %s; run mcgen %s", out.path, out.state, out.modelPath))
		} else {
			faults = append(faults, writeAtomically(out.path, out.source, 0o666))
		}
	}
	return errors.Join(faults...)
}

// open loads the model files that a command's arguments name.
func open(ctx context.Context, paths []string) (*load.Package, error) {
	if len(paths) == 0 {
		return nil, cli.UsageError("name the file that declares the model, such as model.go")
	}
	if len(paths) == 1 && filepath.Ext(paths[0]) == ".json" {
		return load.OpenJSON(ctx, paths[0])
	}
	for _, path := range paths {
		if filepath.Ext(path) != ".go" {
			return nil, cli.UsageError(fmt.Sprintf("%s is not a Go file; name the file that declares the model, and give data with run --data", path))
		}
	}
	return load.Open(ctx, paths...)
}

func dump(models []*ir.Model, pass string) error {
	for _, model := range models {
		text, err := gen.Dump(model, pass)
		if err != nil {
			return err
		}
		fmt.Println(strings.TrimRight(text, "\n"))
	}
	return nil
}

// An output is the code generated from one model file.
type output struct {
	modelPath, path string
	source          []byte
	state           string // of the file at path: "missing" or "stale"
}

// staleOutputs generates everything before anything is written, so that a fault
// in one file leaves every previous output in place.
func staleOutputs(pkg *load.Package, models []*ir.Model, paths []string) ([]output, error) {
	var stale []output
	faults := []error{pkg.Orphans()}
	for _, modelPath := range paths {
		file := filepath.Base(modelPath)
		var own []*ir.Model
		for i, model := range pkg.Models {
			if model.File == file {
				own = append(own, models[i])
			}
		}
		if own == nil {
			continue
		}
		source, err := guardedSource(gen.Package{Name: pkg.Name, File: file, Declared: pkg.Declared}, own...)
		if err != nil {
			faults = append(faults, err)
			continue
		}
		out := output{modelPath: modelPath, path: load.OutputPath(modelPath), source: source, state: "stale"}
		switch previous, err := os.ReadFile(out.path); {
		case errors.Is(err, fs.ErrNotExist):
			out.state = "missing"
		case err != nil:
			faults = append(faults, err)
		case !load.IsGenerated(previous) && len(bytes.TrimSpace(previous)) > 0:
			faults = append(faults, fmt.Errorf("%s was not generated by mcgen, so it is left as it is; rename it or %s", out.path, modelPath))
		case current(previous, source):
			continue
		}
		stale = append(stale, out)
	}
	return stale, errors.Join(faults...)
}
