package toolchain

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"golang.org/x/mod/modfile"
)

// A Source is a copy of mcgen's module. One that was downloaded has a version and
// the two sums of go.sum; a checkout has only a folder.
type Source struct {
	Dir                    string
	Version, Sum, GoModSum string
}

// OwnSource finds the source that this program was built from.
func OwnSource(ctx context.Context) (Source, error) {
	_, thisFile, _, _ := runtime.Caller(0)
	root := filepath.Join(thisFile, "..", "..", "..")
	goMod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	present := err == nil && filepath.IsAbs(root) && modfile.ModulePath(goMod) == ModulePath

	// A checkout's version comes from git, and one in a vendor folder has no sum.
	module := ownModule()
	switch {
	case present && module.Sum == "":
		return Source{Dir: root}, nil
	case module.Version == "":
		return Source{}, errors.New("the source that mcgen was built from is gone; install mcgen again, without -trimpath")
	}
	// This reads the module cache, and downloads only if that has been emptied.
	t := &Toolchain{workDir: os.TempDir(), env: []string{"GO111MODULE=on", "GOWORK=off"}}
	out, err := t.run(ctx, nil, "mod", "download", "-json", ModulePath+"@"+module.Version)
	if err != nil {
		return Source{}, fmt.Errorf("the source of mcgen %s is gone, and `go mod download` cannot fetch it; install mcgen again", module.Version)
	}
	var source Source
	err = json.Unmarshal(out, &source)
	return source, err
}

// Version is the version of mcgen's module in this program, or "(devel)".
func Version() string { return cmp.Or(ownModule().Version, "(devel)") }

// ownModule is zero if mcgen's version is unknown.
func ownModule() debug.Module {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == ModulePath && module.Replace == nil && module.Version != "(devel)" {
				return *module
			}
		}
	}
	return debug.Module{}
}
