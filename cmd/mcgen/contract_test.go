package main

import (
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/mcgen-dev/mcgen/gen/toolchain"
)

// contract lists what generated code asks of the runtime: whatever the examples'
// code names, and all of the packages whose functions the tables of ops can name.
func contract(t *testing.T) []string {
	t.Helper()
	const runtimePath = toolchain.ModulePath + "/runtime/"
	config := &packages.Config{Mode: packages.LoadSyntax, Dir: checkout(t)}
	loaded, err := packages.Load(config, "./examples/...", "./runtime/vec", "./runtime/special", "./runtime/random")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("the examples do not load: ", err)
	}
	lines := map[string]bool{}
	add := func(object types.Object) {
		if object.Pkg() == nil || !object.Exported() || !strings.HasPrefix(object.Pkg().Path(), runtimePath) {
			return
		}
		line := types.ObjectString(object, (*types.Package).Name)
		if function, ok := object.(*types.Func); ok {
			line = types.ObjectString(function.Origin(), (*types.Package).Name)
		} else if _, isType := object.(*types.TypeName); isType && !types.IsInterface(object.Type()) {
			line = "type " + object.Pkg().Name() + "." + object.Name() // its fields count where they are used
		}
		lines[line] = true
	}
	for _, pkg := range loaded {
		for _, name := range pkg.Types.Scope().Names() {
			add(pkg.Types.Scope().Lookup(name))
		}
		for ident, object := range pkg.TypesInfo.Uses {
			if strings.HasSuffix(pkg.Fset.File(ident.Pos()).Name(), "_gen.go") {
				add(object)
			}
		}
	}
	return slices.Sorted(maps.Keys(lines))
}

// Generated code that does not fit the runtime is told to regenerate only if the version was raised in between.
func TestContractChangesOnlyWithItsVersion(t *testing.T) {
	if os.Getenv("MCGEN_LONG") == "" {
		t.Skip("type-checks every example; set MCGEN_LONG")
	}
	lines := contract(t)
	text := strings.Join(lines, "\n") + "\n"
	version := regexp.MustCompile(`RegenerateWithMcgenIfThisIsUndefined(V\d+)`).FindStringSubmatch(text)
	if version == nil {
		t.Fatal("generated code names no version")
	}
	path := filepath.Join(checkout(t), "testdata", "contract", version[1]+".txt")
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	golden, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.Split(strings.TrimSpace(string(golden)), "\n")
	for _, line := range slices.Concat(recorded, lines) {
		if !slices.Contains(lines, line) {
			t.Errorf("gone: %s", line)
		} else if !slices.Contains(recorded, line) {
			t.Errorf("new: %s", line)
		}
	}
	if t.Failed() {
		t.Logf("If %s has been released, raise it in runtime/bind and gen/emit. Then: MCGEN_LONG=1 go test ./cmd/mcgen -run Contract -update", version[1])
	}
}
