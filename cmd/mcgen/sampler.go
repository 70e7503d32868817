package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mcgen-dev/mcgen/gen"
	"github.com/mcgen-dev/mcgen/gen/load"
	"github.com/mcgen-dev/mcgen/gen/toolchain"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/runtime/cli"
	"github.com/mcgen-dev/mcgen/templates"
)

const runUsage = `Generate, build and sample a model, and print a summary. The model's folder is
left untouched, and the sampler is built again only when the model changes.

Usage:
  mcgen run FILE.go... [flags]

Examples:
  mcgen run model.go --data data.json
  mcgen run model.go --data data.json --seed 1 --out draws
  mcgen run model.go --model Pooled --data x.json --data y.json --sampler hmc
`

const buildUsage = `Build a static program that samples one model. It takes the flags of mcgen run
and needs neither Go nor mcgen. GOOS and GOARCH choose its platform.

Usage:
  mcgen build FILE.go... [flags]

Example:
  mcgen build model.go -o sampler
  ./sampler --data data.json --out draws
`

const modelFlagUsage = "`NAME` of the model, if the files declare several"

func run(ctx context.Context, args []string) error {
	set := pflag.NewFlagSet("mcgen run", pflag.ContinueOnError)
	name := set.String("model", "", modelFlagUsage)
	flags := cli.AddFlags(set)
	if helped, err := cli.Parse(set, args, runUsage, os.Stdout); helped || err != nil {
		return err
	}
	if err := flags.Validate(); err != nil {
		return err
	}
	pkg, model, err := openOne(ctx, set.Args(), *name)
	if err != nil {
		return err
	}
	binary, err := compileSampler(ctx, pkg, model, false)
	if err != nil {
		return err
	}
	return become(binary, append([]string{"mcgen run"}, flags.Args()...))
}

func build(ctx context.Context, args []string) error {
	set := pflag.NewFlagSet("mcgen build", pflag.ContinueOnError)
	name := set.String("model", "", modelFlagUsage)
	path := set.StringP("output", "o", "", "write the sampler to `FILE` (default: the model's name in lower case)")
	if helped, err := cli.Parse(set, args, buildUsage, os.Stdout); helped || err != nil {
		return err
	}
	pkg, model, err := openOne(ctx, set.Args(), *name)
	if err != nil {
		return err
	}
	if *path == "" {
		*path = strings.ToLower(model.Name)
	}
	if filepath.Ext(*path) == "" { // Windows runs no program without its suffix
		*path += pkg.Toolchain.ExecutableSuffix()
	}
	if !replaceable(*path, templates.SamplerMark()) {
		return fmt.Errorf("%s exists and is not a sampler that mcgen built, so it is left as it is; choose another name with -o", *path)
	}
	binary, err := compileSampler(ctx, pkg, model, true)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(binary)
	if err != nil {
		return err
	}
	return writeAtomically(*path, content, 0o777)
}

// openOne finds the model of that name or, given no name, the only one.
func openOne(ctx context.Context, paths []string, name string) (*load.Package, load.Model, error) {
	pkg, err := open(ctx, paths)
	if err != nil {
		return nil, load.Model{}, err
	}
	var names []string
	for _, model := range pkg.Models {
		names = append(names, model.Name)
	}
	names = slices.Compact(names) // the compiler reports one that is declared twice
	switch i := slices.IndexFunc(pkg.Models, func(m load.Model) bool { return m.Name == name }); {
	case i >= 0:
		return pkg, pkg.Models[i], nil
	case name != "":
		return nil, load.Model{}, cli.UsageError(fmt.Sprintf("there is no model %q; the models are %s", name, strings.Join(names, ", ")))
	case len(names) > 1:
		return nil, load.Model{}, cli.UsageError("choose a model with --model: " + strings.Join(names, ", "))
	}
	return pkg, pkg.Models[0], nil
}

// compileSampler returns the path of a cached binary. It is built from generated
// code alone, so none of the user's own code is in it.
func compileSampler(ctx context.Context, pkg *load.Package, model load.Model, forExport bool) (string, error) {
	models, err := pkg.Run(ctx, []load.Model{model}, os.Stderr)
	if err != nil {
		return "", err
	}
	return buildSampler(ctx, pkg.Toolchain, model.File, models[0], forExport)
}

// buildSampler is compileSampler for a model that is loaded from the named file.
func buildSampler(ctx context.Context, tools *toolchain.Toolchain, file string, model *ir.Model, forExport bool) (string, error) {
	encoded, err := json.Marshal(model)
	if err != nil {
		return "", err
	}
	generated, err := guardedSource(gen.Package{Name: "main", File: file, Declared: []string{"cli", "main", templates.Marker}}, model)
	if err != nil {
		return "", err
	}
	checkout, err := toolchain.CheckoutDigest()
	if err != nil {
		return "", err
	}
	main, err := templates.Sampler(model.Name, encoded, checkout)
	if err != nil {
		return "", err
	}
	generated = append(fmt.Appendf(nil, "//line %s:1:1\n", strings.ReplaceAll(load.OutputPath(file), "\n", " ")), generated...)
	binary, err := tools.Build(ctx, toolchain.Program{Sources: [][]byte{generated, main}, Static: true, ForExport: forExport})
	if _, refused := errors.AsType[toolchain.Refusal](err); refused {
		return "", fmt.Errorf("cannot build the sampler for %s:\n%w\n"+
			"go.mod must require the same version of mcgen as this command, with its dependencies: add it as a tool, run go mod tidy, and use `go tool mcgen`",
			model.Name, err)
	}
	return binary, err
}
