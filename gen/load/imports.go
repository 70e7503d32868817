package load

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/mcgen-dev/mcgen/gen/toolchain"
)

// imports maps each import to what is known of it.
type imports map[*ast.ImportSpec]imported

type imported struct {
	names   []string // that it brings into its file
	missing bool     // the go command cannot find it
	library bool     // neither std nor mcgen, so it may hold settings that a model reads
}

// resolveImports asks the go command, because a package's name need not match its path.
func (p *Package) resolveImports(ctx context.Context) (imports, error) {
	paths := []string{mcPath}
	for _, f := range p.files {
		for _, spec := range f.syntax.Imports {
			paths = append(paths, importPath(spec))
		}
	}
	slices.Sort(paths)
	found, err := p.Toolchain.Find(ctx, slices.Compact(paths))
	if err != nil {
		return nil, err
	}
	if mc := found[mcPath]; mc != nil && mc.Name == "" && len(mc.Errors) > 0 {
		return nil, fmt.Errorf("the model's module cannot import mcgen: %s\nto depend on a checkout of mcgen:\n"+
			"\tgo mod edit -replace %[2]s=PATH/TO/CHECKOUT -tool %[2]s/cmd/mcgen && go mod tidy", mc.Errors[0].Msg, toolchain.ModulePath)
	}

	resolved := make(imports)
	for _, f := range p.files {
		for _, spec := range f.syntax.Imports {
			resolved[spec] = describe(spec, found[importPath(spec)], p.Toolchain)
		}
	}
	return resolved, nil
}

func describe(spec *ast.ImportSpec, pkg *packages.Package, t *toolchain.Toolchain) imported {
	if pkg == nil || pkg.Name == "" {
		return imported{missing: true}
	}
	result := imported{names: []string{pkg.Name}, library: !t.IsStandard(pkg) && !strings.HasPrefix(pkg.PkgPath, toolchain.ModulePath+"/")}
	if spec.Name != nil {
		result.names = []string{spec.Name.Name}
		if spec.Name.Name == "." {
			result.names = exportedNames(pkg.GoFiles)
		}
	}
	return result
}

func exportedNames(files []string) []string {
	var names []string
	for _, path := range files {
		// A fault in the file is the compiler's to report.
		if syntax, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution); syntax != nil {
			names = append(names, topLevelNames(syntax)...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) })
}

// source returns the import that gives f a name, or nil.
func (m imports) source(f *file, name string) *ast.ImportSpec {
	for _, spec := range f.syntax.Imports {
		if slices.Contains(m[spec].names, name) {
			return spec
		}
	}
	return nil
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return path
}

func isBlank(spec *ast.ImportSpec) bool { return spec.Name != nil && spec.Name.Name == "_" }
