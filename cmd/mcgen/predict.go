package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/mcgen-dev/mcgen/gen/load"
	"github.com/mcgen-dev/mcgen/gen/toolchain"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/runtime/cli"
	"github.com/mcgen-dev/mcgen/runtime/inputs"
	"github.com/mcgen-dev/mcgen/runtime/report"
)

const predictUsage = `Predict the fitted rows, or new ones, from saved draws. New data may leave out the
responses, and name groups that the fit has not seen. Without a model file, the
model that is stored with the draws is used.

Usage:
  mcgen predict [FILE.go...] --fit DIR [flags]

Examples:
  mcgen predict model.go --fit draws
  mcgen predict model.go --fit draws --data new.csv --level 0.9
`

func predict(ctx context.Context, args []string) error {
	set := pflag.NewFlagSet("mcgen predict", pflag.ContinueOnError)
	name := set.String("model", "", "`NAME` of the model (default: the one that was fitted)")
	flags := cli.AddPredictFlags(set)
	if helped, err := cli.Parse(set, args, predictUsage, os.Stdout); helped || err != nil {
		return err
	}
	if err := flags.Validate(); err != nil {
		return err
	}
	var binary string
	var err error
	switch {
	case set.NArg() > 0:
		binary, err = samplerLike(ctx, set.Args(), *name, flags.Fit)
	case *name != "":
		err = cli.UsageError("--model needs the file that declares the model")
	default:
		binary, err = storedSampler(ctx, flags.Fit)
	}
	if err != nil {
		return err
	}
	return become(binary, append([]string{"mcgen predict"}, flags.Args()...))
}

// samplerLike builds the model in the files, having checked that it is the one fitted in dir.
func samplerLike(ctx context.Context, paths []string, name, dir string) (string, error) {
	fitted, err := storedModel(dir)
	if err != nil {
		return "", err
	}
	chosen := name
	if name == "" && fitted != nil {
		chosen = fitted.Name
	}
	pkg, model, err := openOne(ctx, paths, chosen)
	if _, wrongCall := errors.AsType[cli.UsageError](err); wrongCall && chosen != name && filepath.Ext(paths[0]) != "" {
		return "", fmt.Errorf("%s holds draws of another model, %s: %s", dir, chosen, err.Error())
	} else if err != nil {
		return "", err
	}
	models, err := pkg.Run(ctx, []load.Model{model}, os.Stderr)
	switch {
	case err != nil:
		return "", err
	case fitted != nil && fitted.Name != model.Name:
		return "", fmt.Errorf("%s holds draws of another model, %s, not of %s", dir, fitted.Name, model.Name)
	case fitted != nil && !fitted.SameDensity(models[0]):
		return "", fmt.Errorf("%s holds draws of another model: the priors or likelihoods of %s have changed since the fit; "+
			"fit again, or leave out %s to use the model as it was", dir, model.Name, model.File)
	}
	return buildSampler(ctx, pkg.Toolchain, model.File, models[0], false)
}

// storedModel returns nil if the sampler that wrote dir had no JSON form to store.
func storedModel(dir string) (*ir.Model, error) {
	src, err := inputs.Model(dir)
	if src == nil {
		return nil, err
	}
	return load.ParseJSON(filepath.Join(dir, inputs.Folder), src)
}

var errNoStoredModel = errors.New("it was written by a program of your own, which stores no model; fit with mcgen run")

// storedSampler builds the model that was fitted in dir.
func storedSampler(ctx context.Context, dir string) (string, error) {
	model, err := storedModel(dir)
	if err != nil {
		return "", err
	}
	if model == nil {
		return "", fmt.Errorf("%s: %w", dir, errNoStoredModel)
	}
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	tools, err := toolchain.For(ctx, here)
	if err != nil {
		return "", err
	}
	recipe, err := json.Marshal(model)
	if err != nil {
		return "", err
	}
	return tools.Remember(recipe, func() (string, error) { return buildSampler(ctx, tools, "model.go", model, false) })
}

// ask has the sampler of the model fitted in dir do a job on it, and returns what it prints. Its warnings are passed on.
func ask(ctx context.Context, job, dir string) ([]byte, error) {
	binary, err := storedSampler(ctx, dir)
	if err != nil {
		return nil, err
	}
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, binary, job, dir)
	cmd.Stderr = &said
	answer, err := cmd.Output()
	if err != nil && said.Len() > 0 {
		return nil, errors.New(string(bytes.TrimSpace(said.Bytes())))
	}
	fmt.Fprint(os.Stderr, said.String())
	return answer, err
}

// predictiveChecks simulates from the draws if they are one output folder. A report is still worth having without them.
func predictiveChecks(ctx context.Context, paths []string) (options report.Options) {
	if _, err := inputs.Model(paths[0]); len(paths) > 1 || errors.Is(err, inputs.ErrAbsent) {
		return options
	}
	answer, err := ask(ctx, cli.ReplicateJob, paths[0])
	if err == nil {
		options.Observations, options.Predicted, err = cli.ReadReplicates(answer)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "note: the report has no predictive checks:", err)
	}
	return options
}
