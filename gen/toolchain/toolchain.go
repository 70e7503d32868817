// Package toolchain compiles small programs with the go command, against the
// module that holds a model, and keeps the binaries for next time.
package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

// ModulePath is the import path of mcgen's own module.
const ModulePath = "github.com/mcgen-dev/mcgen"

// A Toolchain runs the go command so that imports resolve as they do in one folder.
type Toolchain struct {
	workDir  string
	env      []string
	settings settings
}

// settings are the go command's own, as `go env` reports them.
type settings struct {
	GOMOD, GOFLAGS       string
	GOROOT, GOCACHE      string
	GOOS, GOARCH, GOEXE  string
	GOHOSTOS, GOHOSTARCH string
}

// For returns the toolchain for the absolute folder dir. If dir is in no
// module, imports resolve as they do in mcgen's own source.
func For(ctx context.Context, dir string) (*Toolchain, error) {
	t := &Toolchain{workDir: dir, env: []string{"GO111MODULE=on"}}
	out, err := t.run(ctx, nil, "env", "-json", "GOMOD", "GOFLAGS", "GOROOT", "GOCACHE", "GOOS", "GOARCH", "GOEXE", "GOHOSTOS", "GOHOSTARCH")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(out, &t.settings); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	if t.settings.GOMOD != os.DevNull {
		return t, nil
	}
	// The last -mod wins, and mcgen's go.mod is not ours to change.
	t.env = append(t.env, "GOWORK=off", "GOFLAGS="+t.settings.GOFLAGS+" -mod=readonly")
	source, err := OwnSource(ctx)
	if err != nil {
		return nil, fmt.Errorf("the model is in no Go module, and %w", err)
	}
	t.workDir = source.Dir
	return t, nil
}

// BuildTags returns the tags that GOFLAGS sets.
func (t *Toolchain) BuildTags() []string {
	var tags []string
	for flag := range strings.FieldsSeq(t.settings.GOFLAGS) {
		if list, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			tags = strings.Split(list, ",")
		}
	}
	return tags
}

// ExecutableSuffix is ".exe" when GOOS is windows.
func (t *Toolchain) ExecutableSuffix() string { return t.settings.GOEXE }

// Find returns the name and files of each package, compiling nothing.
// A package that cannot be found has no name.
func (t *Toolchain) Find(ctx context.Context, importPaths []string) (map[string]*packages.Package, error) {
	patterns := make([]string, len(importPaths))
	for i, path := range importPaths {
		patterns[i] = "pattern=" + path
	}
	list, err := packages.Load(&packages.Config{
		Context: ctx,
		Mode:    packages.NeedName | packages.NeedFiles,
		Dir:     t.workDir,
		Env:     t.environ(t.hostEnv()),
	}, patterns...)
	if err != nil {
		// Keep what the go command said, without the wrapping that go/packages adds.
		if _, said, ok := strings.Cut(err.Error(), "stderr: "); ok {
			return nil, errors.New(strings.TrimSpace(said))
		}
		return nil, err
	}
	found := make(map[string]*packages.Package, len(list))
	for _, pkg := range list {
		found[pkg.PkgPath] = pkg
	}
	return found, nil
}

// IsStandard reports whether a package from Find is in the standard library.
func (t *Toolchain) IsStandard(pkg *packages.Package) bool {
	return pkg.Dir == filepath.Join(t.settings.GOROOT, "src", pkg.PkgPath)
}

func (t *Toolchain) hostEnv() []string {
	return []string{"GOOS=" + t.settings.GOHOSTOS, "GOARCH=" + t.settings.GOHOSTARCH}
}

func (t *Toolchain) environ(extra []string) []string {
	return append(append(os.Environ(), t.env...), extra...)
}

// A Refusal is what the go command printed when it failed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func (t *Toolchain) run(ctx context.Context, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = t.workDir
	cmd.Env = append(t.environ(env), "PWD="+t.workDir)
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return nil, Refusal(bytes.TrimSpace(exit.Stderr))
	}
	if err != nil {
		return nil, fmt.Errorf("mcgen needs the go command (https://go.dev/dl) to compile a model: %w", err)
	}
	return out, nil
}
