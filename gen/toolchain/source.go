package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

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
	if root := ownCheckout(); root != "" {
		return Source{Dir: root}, nil
	}
	module := ownModule()
	if module.Version == "" {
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

// ownCheckout is "" if this program was built from a downloaded or vendored module, or its source is gone.
func ownCheckout() string {
	_, thisFile, _, _ := runtime.Caller(0)
	root := filepath.Join(thisFile, "..", "..", "..")
	goMod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	// A checkout's version comes from git, and has no sum.
	if err != nil || !filepath.IsAbs(root) || modfile.ModulePath(goMod) != ModulePath || ownModule().Sum != "" {
		return ""
	}
	return root
}

// CheckoutDigest changes with the code that makes a sampler, in the checkout that
// this program was built from. It is "" if there is no such checkout.
func CheckoutDigest() (string, error) {
	root := ownCheckout()
	if root == "" {
		return "", nil
	}
	return codeDigest(os.DirFS(root))
}

func codeDigest(checkout fs.FS) (string, error) {
	hash, buffer := crc32.NewIEEE(), new(bytes.Buffer)
	add := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case !entry.Type().IsRegular(), strings.HasSuffix(name, "_test.go"), path.Ext(name) != ".go" && path.Ext(name) != ".s":
			return nil
		}
		file, err := checkout.Open(name)
		if err != nil {
			return err
		}
		buffer.Reset()
		_, err = buffer.ReadFrom(file)
		hash.Write(buffer.Bytes())
		return errors.Join(err, file.Close())
	}
	for _, dir := range []string{"gen", "ir", "runtime"} {
		if err := fs.WalkDir(checkout, dir, add); err != nil {
			return "", fmt.Errorf("cannot read mcgen's checkout: %w", err)
		}
	}
	return fmt.Sprintf("%08x", hash.Sum32()), nil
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
