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
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/modfile"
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
	if t.workDir, err = t.ownSource(ctx); err != nil {
		return nil, err
	}
	return t, nil
}

// ownSource finds the source that this program was built from.
func (t *Toolchain) ownSource(ctx context.Context) (string, error) {
	_, thisFile, _, _ := runtime.Caller(0)
	root := filepath.Join(thisFile, "..", "..", "..")
	goMod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err == nil && filepath.IsAbs(root) && modfile.ModulePath(goMod) == ModulePath {
		return root, nil
	}
	const lost = "the model is in no Go module, and the source that mcgen was built from is gone; " +
		"install mcgen again, or put the model in a module that requires " + ModulePath
	if !strings.HasPrefix(Version(), "v") {
		return "", errors.New(lost)
	}
	var module struct{ Dir string }
	out, err := t.run(ctx, nil, "mod", "download", "-json", ModulePath+"@"+Version())
	if err != nil || json.Unmarshal(out, &module) != nil {
		return "", errors.New(lost)
	}
	return module.Dir, nil
}

// Version is the version of mcgen's module in this program, or "(devel)".
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == ModulePath && module.Replace == nil && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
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
