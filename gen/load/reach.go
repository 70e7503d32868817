package load

import (
	"errors"
	"fmt"
	"go/ast"
	"maps"
	"slices"
)

// A selection is the part of a package that some models need.
type selection struct {
	*Package
	imports imports
	kept    declSet
	models  []string // of the whole package: their generated names do not exist yet
}

type declSet map[*decl]bool

// choose keeps what the models refer to, the methods of the types among that,
// and the start-up code that could change what they see.
func (p *Package) choose(models []Model, imports imports) (*selection, error) {
	s := &selection{Package: p, imports: imports, kept: make(declSet)}
	for _, d := range p.graph.decls {
		if d.isModel {
			s.models = append(s.models, d.names[0])
		}
	}
	for _, model := range models {
		for _, d := range p.graph.byName[model.Name] {
			s.keep(d)
		}
	}
	for size := 0; size != len(s.kept); {
		size = len(s.kept)
		for _, d := range p.graph.decls {
			if d.atStart && !s.kept[d] && s.affectsKept(d) {
				s.keep(d)
			}
		}
	}
	return s, s.checkIndependent()
}

func (s *selection) keep(d *decl) {
	if s.kept[d] {
		return
	}
	s.kept[d] = true
	for _, used := range d.references().decls {
		s.keep(used)
	}
	// Any method may be called through an interface. One that needs generated
	// code keeps its place in the method set if it can, and panics if called.
	for _, method := range d.methods {
		if !s.needsGenerated(method, method.head) {
			method.stubbed = s.needsGenerated(method, method.body)
			s.keep(method)
		}
	}
}

// references returns what the declaration uses in the form in which it is compiled.
func (d *decl) references() references {
	if d.stubbed {
		return d.head
	}
	return references{
		decls:   slices.Concat(d.head.decls, d.body.decls),
		changes: slices.Concat(d.head.changes, d.body.changes),
		free:    slices.Concat(d.head.free, d.body.free),
	}
}

// closure adds the roots to seen, with all that they refer to.
func closure(seen declSet, roots []*decl, withMethods bool) declSet {
	for _, d := range roots {
		if !seen[d] {
			seen[d] = true
			closure(seen, d.references().decls, withMethods)
			if withMethods {
				closure(seen, d.methods, true)
			}
		}
	}
	return seen
}

func (s *selection) needsGenerated(d *decl, refs references) bool {
	if s.generatedUse(d.file, refs) != nil {
		return true
	}
	for used := range closure(declSet{}, refs.decls, false) {
		if s.generatedUse(used.file, used.references()) != nil {
			return true
		}
	}
	return false
}

// generatedUse returns the first generated name among refs, or nil.
func (s *selection) generatedUse(f *file, refs references) *ast.Ident {
	for _, ident := range refs.free {
		isGenerated := slices.ContainsFunc(s.models, func(model string) bool { return isGeneratedName(ident.Name, model) })
		if isGenerated && s.imports.source(f, ident.Name) == nil {
			return ident
		}
	}
	return nil
}

// affectsKept reports whether start-up code could change a kept variable, or
// the settings of a library that kept code uses.
func (s *selection) affectsKept(start *decl) bool {
	inUse := s.libraries(s.kept)
	run := closure(declSet{}, []*decl{start}, true)
	for d := range run {
		if slices.ContainsFunc(d.references().changes, func(variable *decl) bool { return s.kept[variable] }) {
			return true
		}
	}
	return slices.ContainsFunc(s.libraries(run), func(path string) bool { return slices.Contains(inUse, path) })
}

// libraries lists the import paths, outside std and mcgen, that the declarations use.
func (s *selection) libraries(decls declSet) []string {
	paths := make(map[string]bool)
	for spec := range s.importsUsedBy(decls) {
		if s.imports[spec].library {
			paths[importPath(spec)] = true
		}
	}
	return slices.Collect(maps.Keys(paths))
}

func (s *selection) importsUsedBy(decls declSet) map[*ast.ImportSpec]bool {
	used := make(map[*ast.ImportSpec]bool)
	for d := range decls {
		for _, ident := range d.references().free {
			if spec := s.imports.source(d.file, ident.Name); spec != nil {
				used[spec] = true
				continue
			}
			// The name may come from a package that cannot be found, which the go command will say.
			for _, spec := range d.file.syntax.Imports {
				if s.imports[spec].missing {
					used[spec] = true
				}
			}
		}
	}
	return used
}

// checkIndependent refuses models that cannot run until their own code is generated.
func (s *selection) checkIndependent() error {
	var faults []error
	for _, d := range s.graph.decls {
		if !s.kept[d] {
			continue
		}
		if ident := s.generatedUse(d.file, d.references()); ident != nil {
			faults = append(faults, fmt.Errorf("%s: undefined: %s\n"+
				"\tif that is generated code, it cannot be used here: the model needs this declaration, or start-up code that could affect the model does\n"+
				"\tmove the use to a function that neither the model nor such start-up code calls",
				s.fset.Position(ident.Pos()), ident.Name))
		}
	}
	return errors.Join(faults...)
}
