package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A file is one of the user's own source files.
type file struct {
	name   string // base name
	src    []byte
	syntax *ast.File
	faults []error // in the syntax
	named  bool    // on the command line
}

// parse returns nil for a generated file.
func (p *Package) parse(name string) (*file, error) {
	src, err := os.ReadFile(filepath.Join(p.Dir, name))
	if err != nil || IsGenerated(src) {
		return nil, err
	}
	f := &file{name: name, src: bytes.TrimPrefix(src, []byte(byteOrderMark))}
	f.syntax, err = parser.ParseFile(p.fset, name, f.src, parser.ParseComments|parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		for _, fault := range list {
			f.faults = append(f.faults, fault)
		}
	}
	return f, nil
}

func (p *Package) parseNamed(names []string) error {
	var faults []error
	for _, name := range names {
		f, err := p.parse(name)
		switch {
		case err != nil:
			return err
		case f == nil || isTest(name):
			continue
		case len(f.faults) > 0:
			faults = append(faults, f.faults...)
			continue
		case p.Name != "" && f.syntax.Name.Name != p.Name:
			return fmt.Errorf("%s is in package %s, but %s is in package %s", p.files[0].name, p.Name, name, f.syntax.Name.Name)
		}
		f.named = true
		p.Name, p.files = f.syntax.Name.Name, append(p.files, f)
	}
	if len(faults) == 0 && len(p.files) == 0 {
		return fmt.Errorf("%s: models are not read from generated or test files; name the file that declares the model", strings.Join(names, ", "))
	}
	return errors.Join(faults...)
}

// parseSiblings adds the rest of the package. Declared also covers tests and
// other platforms' files, since generated code must compile beside them too.
func (p *Package) parseSiblings() error {
	entries, err := os.ReadDir(p.Dir)
	if err != nil {
		return err
	}
	host := build.Default
	host.GOOS, host.GOARCH, host.BuildTags = runtime.GOOS, runtime.GOARCH, p.Toolchain.BuildTags()
	var faults []error
	for _, f := range p.files {
		p.Declared = append(p.Declared, topLevelNames(f.syntax)...)
	}
	ownNames := slices.Clone(p.Declared)
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || !isSource(name) || slices.ContainsFunc(p.files, func(f *file) bool { return f.name == name }) {
			continue
		}
		f, err := p.parse(name)
		if err != nil {
			return err
		}
		if f == nil || f.syntax.Name.Name != p.Name || len(f.faults) > 0 && strings.HasSuffix(name, outputSuffix) {
			continue
		}
		// A file that repeats a named file's declaration is an alternative to it, as
		// in a folder of model1.go and model2.go, and must not leak into the model.
		names := topLevelNames(f.syntax)
		if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(ownNames, name) }) {
			continue
		}
		p.Declared = append(p.Declared, names...)
		if compiled, err := host.MatchFile(p.Dir, name); (compiled || err != nil) && !isTest(name) {
			p.files, faults = append(p.files, f), append(faults, f.faults...)
		}
	}
	slices.Sort(p.Declared)
	p.Declared = slices.Compact(p.Declared)
	slices.SortFunc(p.files, func(a, b *file) int { return strings.Compare(a.name, b.name) })
	return errors.Join(faults...)
}

func isSource(name string) bool {
	return strings.HasSuffix(name, ".go") && name[0] != '.' && name[0] != '_'
}

func isTest(name string) bool { return strings.HasSuffix(name, "_test.go") }

func topLevelNames(syntax *ast.File) []string {
	var names []string
	for _, node := range syntax.Decls {
		names = append(names, declaredNames(node)...)
	}
	return names
}

// declaredNames lists the names that a declaration or spec adds to the package's scope.
func declaredNames(node ast.Node) []string {
	var names []string
	switch node := node.(type) {
	case *ast.FuncDecl:
		if node.Recv == nil && node.Name.Name != "init" {
			names = append(names, node.Name.Name)
		}
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			names = append(names, declaredNames(spec)...)
		}
	case *ast.TypeSpec:
		names = append(names, node.Name.Name)
	case *ast.ValueSpec:
		for _, name := range node.Names {
			names = append(names, name.Name)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}
