package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/mcgen-dev/mcgen/gen/toolchain"
)

// An importGraph maps each package to its imports, tests aside. The module's
// own packages are named by their folder, after a "./".
type importGraph map[string][]string

func loadImports(t *testing.T) importGraph {
	t.Helper()
	roots, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps, Dir: checkout(t)}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	short := func(path string) string { return strings.Replace(path, toolchain.ModulePath, ".", 1) }
	graph := make(importGraph)
	for pkg := range packages.Postorder(roots) {
		var imports []string
		for path := range pkg.Imports {
			imports = append(imports, short(path))
		}
		graph[short(pkg.PkgPath)] = imports
	}
	if len(graph["./cmd/mcgen"]) == 0 {
		t.Fatal("the module's packages were not found")
	}
	return graph
}

// linked returns the roots and all that they import, directly or not.
func (g importGraph) linked(roots ...string) []string {
	for i := 0; i < len(roots); i++ {
		for _, path := range g[roots[i]] {
			if !slices.Contains(roots, path) {
				roots = append(roots, path)
			}
		}
	}
	return roots
}

// matches takes patterns as the go command does: "x/..." is x and all below it.
func matches(path string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		tree, isTree := strings.CutSuffix(pattern, "/...")
		return path == tree || isTree && strings.HasPrefix(path, tree+"/")
	})
}

// layers says what may be imported from this module. The first match counts.
var layers = []struct {
	packages  string
	mayImport []string
}{
	{"./ir/mc/...", []string{"./ir/..."}},
	{"./ir/...", []string{"./ir/...", "./runtime/special"}},
	{"./gen/internal/trial/testdata/driver", []string{"./runtime/..."}}, // runs generated code, for tests
	{"./gen/...", []string{"./gen/...", "./ir/...", "./templates"}},
	{"./runtime/...", []string{"./runtime/..."}},
	{"./templates", nil},
	{"./docs", nil},
	{"./cmd/...", []string{"./..."}},
	{"./examples/...", []string{"./ir/mc", "./runtime/...", "./examples/..."}},
}

func TestImports(t *testing.T) {
	graph := loadImports(t)

	t.Run("each folder keeps to its layer", func(t *testing.T) {
		for pkg, imports := range graph {
			if matches(pkg, "./...") {
				checkLayer(t, pkg, imports)
			}
		}
	})

	t.Run("samplers link no generator, and libraries no user interface", func(t *testing.T) {
		generator := []string{"github.com/dave/jennifer/...", "golang.org/x/tools/...", "gonum.org/v1/plot/..."}
		userInterface := []string{"./runtime/cli", "./runtime/dataset", "./runtime/report", "github.com/spf13/pflag", "golang.org/x/text/...", "golang.org/x/term"}
		for root, banned := range map[string][]string{
			"./runtime/cli":    generator,
			"./runtime/mcmc":   slices.Concat(generator, userInterface),
			"./examples/radon": slices.Concat(generator, userInterface),
		} {
			for _, path := range graph.linked(root) {
				if matches(path, banned...) {
					t.Errorf("%s links %s", root, path)
				}
			}
		}
	})

	t.Run("vendoring the command vendors all that a model can need", func(t *testing.T) {
		linked := graph.linked("./cmd/mcgen")
		for pkg := range graph {
			if matches(pkg, "./runtime/...", "./ir/mc") && !strings.Contains(pkg, "/internal/") && !slices.Contains(linked, pkg) {
				t.Errorf("add %s to cmd/mcgen/vendored.go", pkg)
			}
		}
	})
}

func checkLayer(t *testing.T, pkg string, imports []string) {
	t.Helper()
	for _, layer := range layers {
		if !matches(pkg, layer.packages) {
			continue
		}
		for _, path := range imports {
			if matches(path, "./...") && !matches(path, layer.mayImport...) {
				t.Errorf("%s imports %s, but may import only %v", pkg, path, layer.mayImport)
			}
		}
		return
	}
	t.Errorf("%s is in no layer", pkg)
}

func TestFoldersWithoutAPackage(t *testing.T) {
	for _, dir := range []string{".", "runtime"} {
		entries, err := os.ReadDir(filepath.Join(checkout(t), dir))
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".go" {
				t.Errorf("%s belongs in a subfolder", filepath.Join(dir, entry.Name()))
			}
		}
	}
}
