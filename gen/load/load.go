// Package load finds the models in Go source files and runs them to get their IR.
//
// A model's package need not compile, for other code in it may use generated
// names that are missing or stale. So the package is copied with every
// declaration that the models do not need blanked out, which keeps each line
// and column in place, and the copy is compiled as a program that saves the IR.
package load

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/gen/toolchain"
	"github.com/mcgen-dev/mcgen/ir"
)

const mcPath = toolchain.ModulePath + "/ir/mc"

// A Package is a Go package that declares models.
type Package struct {
	Name      string
	Dir       string               // absolute
	Models    []Model              // of the files that were named, in order
	Declared  []string             // package-level names outside generated files, sorted
	Toolchain *toolchain.Toolchain // resolves imports as this package does

	fset  *token.FileSet
	files []*file // those that would be compiled, by name
	graph *graph

	loaded *ir.Model // set by OpenJSON
}

// A Model is an exported func(*mc.Model).
type Model struct {
	Name string
	File string // base name
}

// Open parses the named files, and the rest of their package, without running
// anything. Generated and test files among them are passed over, so that *.go
// will do.
func Open(ctx context.Context, paths ...string) (*Package, error) {
	dir, names, err := oneFolder(paths)
	if err != nil {
		return nil, err
	}
	p := &Package{Dir: dir, fset: token.NewFileSet()}
	if err := p.parseNamed(names); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.Join(err, p.Orphans())
	} else if err != nil {
		return nil, err
	}
	if p.Toolchain, err = toolchain.For(ctx, dir); err != nil {
		return nil, err
	}
	if err := p.parseSiblings(); err != nil {
		return nil, err
	}
	p.graph = newGraph(p.fset, p.files)
	for _, d := range p.graph.decls {
		if d.isModel && d.file.named {
			p.Models = append(p.Models, Model{Name: d.names[0], File: d.file.name})
		}
	}
	if len(p.Models) == 0 {
		return nil, errors.Join(fmt.Errorf("%s: no model found; a model is an exported function such as\n\tfunc Radon(m *mc.Model) { … }\n\twith mc imported from %q",
			strings.Join(names, ", "), mcPath), p.Orphans())
	}
	return p, nil
}

// oneFolder splits paths into their common folder and their distinct base names.
func oneFolder(paths []string) (dir string, names []string, err error) {
	if len(paths) == 0 {
		return "", nil, errors.New("no model file was named")
	}
	for i, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return "", nil, err
		}
		if i > 0 && filepath.Dir(absolute) != dir {
			return "", nil, fmt.Errorf("%s and %s are in different folders; run mcgen once for each package", paths[0], path)
		}
		dir, names = filepath.Dir(absolute), append(names, filepath.Base(absolute))
	}
	slices.Sort(names)
	return dir, slices.Compact(names), nil
}
