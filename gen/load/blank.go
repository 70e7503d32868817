package load

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
)

// sources returns the selected part of each file, as files of package main.
func (s *selection) sources() [][]byte {
	used := s.importsUsedBy(s.kept)
	usesLibrary := len(s.libraries(s.kept)) > 0
	var sources [][]byte
	for _, f := range s.files {
		hasCode := slices.ContainsFunc(s.graph.decls, func(d *decl) bool { return d.file == f && s.kept[d] })
		keepImport := func(spec *ast.ImportSpec) bool {
			// A blank import may serve this file, or register itself with a library.
			return used[spec] || isBlank(spec) && (hasCode || usesLibrary && s.imports[spec].library)
		}
		if hasCode || slices.ContainsFunc(f.syntax.Imports, keepImport) {
			sources = append(sources, s.rewrite(f, keepImport))
		}
	}
	return sources
}

func (s *selection) rewrite(f *file, keepImport func(*ast.ImportSpec) bool) []byte {
	e := editor{src: slices.Clone(f.src), file: s.fset.File(f.syntax.Pos())}
	for _, node := range f.syntax.Decls {
		if group, ok := node.(*ast.GenDecl); ok {
			for _, spec := range group.Specs {
				if spec, ok := spec.(*ast.ImportSpec); ok && !keepImport(spec) {
					e.remove(removable(group, spec))
				}
			}
		}
	}
	// From the end backwards, so that a change of length moves nothing still to be edited.
	for _, d := range slices.Backward(s.graph.decls) {
		switch {
		case d.file != f:
		case !s.kept[d]:
			e.remove(d.node, d.doc)
		case d.stubbed:
			method := d.node.(*ast.FuncDecl)
			e.replace(method.Body, fmt.Sprintf("{ panic(%q) }", "a model cannot call "+method.Name.Name+", which needs generated code"))
		}
	}
	e.replace(f.syntax.Name, "main")
	return append(fmt.Appendf(nil, "//line %s:1:1\n", filepath.Join(s.Dir, f.name)), e.src...)
}

// An editor changes source text and keeps every line break.
type editor struct {
	src  []byte
	file *token.File
}

// remove overwrites a node, its comment and its semicolon with spaces.
func (e *editor) remove(node ast.Node, doc *ast.CommentGroup) {
	start, end := e.file.Offset(node.Pos()), e.file.Offset(node.End())
	if doc != nil {
		start = e.file.Offset(doc.Pos())
	}
	if rest := bytes.TrimLeft(e.src[end:], " \t"); bytes.HasPrefix(rest, []byte(";")) {
		end = len(e.src) - len(rest) + 1
	}
	for i := start; i < end; i++ {
		if e.src[i] != '\n' {
			e.src[i] = ' '
		}
	}
}

func (e *editor) replace(node ast.Node, text string) {
	start, end := e.file.Offset(node.Pos()), e.file.Offset(node.End())
	breaks := bytes.Repeat([]byte{'\n'}, bytes.Count(e.src[start:end], []byte{'\n'}))
	e.src = slices.Concat(e.src[:start], []byte(text), breaks, e.src[end:])
}
