package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/mcgen-dev/mcgen/gen/toolchain"
	"github.com/mcgen-dev/mcgen/runtime/cli"
	"github.com/mcgen-dev/mcgen/templates"
)

const initUsage = `Make a Go module with a model, its data and a program that samples it. The module
uses the same mcgen as this command. The folder must be new or empty.

Usage:
  mcgen init DIR

Example:
  mcgen init study
`

func initialize(ctx context.Context, args []string) error {
	set := pflag.NewFlagSet("mcgen init", pflag.ContinueOnError)
	if helped, err := cli.Parse(set, args, initUsage, os.Stdout); helped || err != nil {
		return err
	}
	if set.NArg() != 1 || set.Arg(0) == "" {
		return cli.UsageError("name one folder to make the module in")
	}
	dir := set.Arg(0)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if entry.Name() != ".git" {
			return fmt.Errorf("%s already holds %s, so it is left as it is; name a new or empty folder", dir, entry.Name())
		}
	}
	files, err := projectFiles(ctx, dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, content := range files {
		if err := writeAtomically(filepath.Join(dir, name), content, 0o666); err != nil {
			return err
		}
	}
	if err := generate(ctx, []string{"--", filepath.Join(dir, "model.go")}); err != nil {
		return fmt.Errorf("the module is in %s, but its code could not be generated; mend this and run go generate there:\n%w", dir, err)
	}
	fmt.Printf("Made a module in %s. There, try either of:\n  go run .\n  go tool mcgen run model.go --data data.csv\nAfter editing model.go, run go generate.\n", dir)
	return nil
}

// projectFiles takes mcgen's own requirements and sums, so that the module needs no download.
func projectFiles(ctx context.Context, dir string) (map[string][]byte, error) {
	source, err := toolchain.OwnSource(ctx)
	if err != nil {
		return nil, err
	}
	files, err := templates.Project()
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		if files[name], err = os.ReadFile(filepath.Join(source.Dir, name)); err != nil {
			return nil, err
		}
	}
	own, err := modfile.Parse("go.mod", files["go.mod"], nil)
	if err != nil {
		return nil, err
	}
	goMod := new(modfile.File)
	err = errors.Join(goMod.AddModuleStmt(modulePath(dir)), goMod.AddGoStmt(own.Go.Version), goMod.AddTool(toolchain.ModulePath+"/cmd/mcgen"))
	if source.Sum == "" {
		source.Version, err = "v0.0.0", errors.Join(err, goMod.AddReplace(toolchain.ModulePath, "", source.Dir, ""))
	} else {
		files["go.sum"] = fmt.Appendf(files["go.sum"], "%s %s %s\n%[1]s %[2]s/go.mod %[4]s\n", toolchain.ModulePath, source.Version, source.Sum, source.GoModSum)
	}
	if err != nil {
		return nil, err
	}
	required := []*modfile.Require{{Mod: module.Version{Path: toolchain.ModulePath, Version: source.Version}}}
	for _, library := range own.Require {
		required = append(required, &modfile.Require{Mod: library.Mod, Indirect: true})
	}
	goMod.SetRequireSeparateIndirect(required)
	files["go.mod"], err = goMod.Format()
	return files, err
}

func modulePath(dir string) string {
	absolute, err := filepath.Abs(dir)
	if path := "example.com/" + filepath.Base(absolute); err == nil && module.CheckPath(path) == nil {
		return path
	}
	return "example.com/model"
}
