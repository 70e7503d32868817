package load

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
)

// A decl is the unit that is kept or blanked: a function, a method, one spec of
// a var or type declaration, or a whole const declaration (for the sake of iota).
type decl struct {
	file    *file
	node    ast.Node
	doc     *ast.CommentGroup
	names   []string
	isModel bool
	// atStart says that it runs code when the program starts: it is an init
	// function, or a variable whose value takes a call.
	atStart bool
	methods []*decl
	// head covers all but the body of a method, which can be kept without it.
	head, body references
	stubbed    bool // the body is replaced by a panic
}

// references are the names that a stretch of source takes from outside itself.
type references struct {
	decls   []*decl
	changes []*decl      // the variables among decls that it might modify
	free    []*ast.Ident // imported or generated: declared nowhere in the user's files
}

// A graph says which package-level declarations refer to which.
type graph struct {
	decls  []*decl
	byName map[string][]*decl
	pkg    *types.Package
	info   *types.Info
}

func newGraph(fset *token.FileSet, files []*file) *graph {
	g := &graph{byName: make(map[string][]*decl)}
	var syntax []*ast.File
	for _, f := range files {
		syntax = append(syntax, f.syntax)
		g.addFile(f)
	}
	stub := newMCStub()
	g.info = &types.Info{Defs: make(map[*ast.Ident]types.Object), Uses: make(map[*ast.Ident]types.Object)}
	config := types.Config{Importer: stub, Error: func(error) {}}
	g.pkg, _ = config.Check("main", fset, syntax, g.info) // only names are resolved here; the compiler judges the rest

	for _, d := range g.decls {
		function, isFunction := d.node.(*ast.FuncDecl)
		if !isFunction || function.Recv == nil || function.Body == nil {
			d.head = g.referencesIn(d, d.node)
			d.isModel = isFunction && function.Recv == nil && function.Name.IsExported() && stub.isModel(g.info.Defs[function.Name])
			continue
		}
		d.head, d.body = g.referencesIn(d, function.Recv, function.Type), g.referencesIn(d, function.Body)
		for _, receiver := range g.receiverOf(d, function) {
			receiver.methods = append(receiver.methods, d)
		}
	}
	return g
}

func (g *graph) addFile(f *file) {
	add := func(node ast.Node, doc *ast.CommentGroup, atStart bool) {
		d := &decl{file: f, node: node, doc: doc, names: declaredNames(node), atStart: atStart}
		g.decls = append(g.decls, d)
		for _, name := range d.names {
			g.byName[name] = append(g.byName[name], d)
		}
	}
	for _, node := range f.syntax.Decls {
		switch node := node.(type) {
		case *ast.FuncDecl:
			add(node, node.Doc, node.Recv == nil && node.Name.Name == "init")
		case *ast.GenDecl:
			if node.Tok == token.CONST {
				add(node, node.Doc, false)
				continue
			}
			for _, spec := range node.Specs {
				whole, doc := removable(node, spec)
				if node.Tok != token.IMPORT {
					add(whole, doc, node.Tok == token.VAR && containsCall(spec))
				}
			}
		}
	}
}

// removable returns what has to go when spec goes: its keyword too, unless it is in a group.
func removable(group *ast.GenDecl, spec ast.Spec) (ast.Node, *ast.CommentGroup) {
	if !group.Lparen.IsValid() {
		return group, group.Doc
	}
	if value, ok := spec.(*ast.ValueSpec); ok {
		return spec, value.Doc // which may be a go:embed directive
	}
	return spec, nil
}

func containsCall(node ast.Node) bool {
	for node := range ast.Preorder(node) {
		if _, ok := node.(*ast.CallExpr); ok {
			return true
		}
	}
	return false
}

// receiverOf returns the declaration of a method's type, looking through aliases.
func (g *graph) receiverOf(d *decl, method *ast.FuncDecl) []*decl {
	if function, ok := g.info.Defs[method.Name].(*types.Func); ok && function.Signature().Recv() != nil {
		receiver := types.Unalias(function.Signature().Recv().Type())
		if pointer, ok := receiver.(*types.Pointer); ok {
			receiver = types.Unalias(pointer.Elem())
		}
		if named, ok := receiver.(*types.Named); ok {
			return g.byName[named.Obj().Name()]
		}
	}
	return g.referencesIn(d, method.Recv).decls
}

func (g *graph) referencesIn(d *decl, nodes ...ast.Node) references {
	var refs references
	visit := func(c *astutil.Cursor) bool {
		ident, ok := c.Node().(*ast.Ident)
		if !ok || c.Name() == "Sel" || ident.Name == "_" {
			return true
		}
		object := g.info.Uses[ident]
		if _, defines := g.info.Defs[ident]; object == nil && (defines || c.Name() == "Name" || c.Name() == "Names") {
			return true
		}
		if object == nil {
			// The checker gives up on some expressions of imported type.
			object = g.pkg.Scope().Lookup(ident.Name)
		}
		_, isImport := object.(*types.PkgName)
		switch {
		case object == nil && c.Name() == "Key": // a field of an imported struct
		case object == nil || isImport || object.Pkg() != nil && object.Pkg() != g.pkg:
			refs.free = append(refs.free, ident)
		case object.Parent() == g.pkg.Scope():
			refs.decls = append(refs.decls, g.byName[ident.Name]...)
			if variable, ok := object.(*types.Var); ok && !onlyRead(d.file, ident, variable) {
				refs.changes = append(refs.changes, g.byName[ident.Name]...)
			}
		}
		return true
	}
	for _, node := range nodes {
		astutil.Apply(node, visit, nil)
	}
	return refs
}

// onlyRead reports whether a use of a variable surely leaves it as it is: the
// variable is a plain number, string or bool, and its value is copied.
func onlyRead(f *file, use *ast.Ident, variable *types.Var) bool {
	if basic, ok := variable.Type().(*types.Basic); !ok || basic.Info()&types.IsConstType == 0 {
		return false
	}
	path, _ := astutil.PathEnclosingInterval(f.syntax, use.Pos(), use.End())
	switch parent := path[1].(type) {
	case *ast.BinaryExpr, *ast.CallExpr, *ast.CompositeLit, *ast.KeyValueExpr, *ast.ReturnStmt, *ast.ValueSpec, *ast.IfStmt:
		return true
	case *ast.AssignStmt:
		return slices.Contains(parent.Rhs, ast.Expr(use))
	}
	return false
}

// An mcStub stands in for package mc, with just enough to recognise a model
// under any import name or alias. Reading real export data would take a build.
type mcStub struct {
	pkg   *types.Package
	model *types.Signature
}

func newMCStub() mcStub {
	pkg := types.NewPackage(mcPath, "mc")
	name := types.NewTypeName(token.NoPos, pkg, "Model", nil)
	builder := types.NewParam(token.NoPos, pkg, "m", types.NewPointer(types.NewNamed(name, types.NewStruct(nil, nil), nil)))
	pkg.Scope().Insert(name)
	pkg.MarkComplete()
	return mcStub{pkg, types.NewSignatureType(nil, nil, nil, types.NewTuple(builder), nil, false)}
}

// Import implements types.Importer.
func (s mcStub) Import(path string) (*types.Package, error) {
	if path != mcPath {
		return nil, errors.ErrUnsupported
	}
	return s.pkg, nil
}

func (s mcStub) isModel(function types.Object) bool {
	return function != nil && types.Identical(function.Type(), s.model)
}
