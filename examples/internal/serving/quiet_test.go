package serving_test

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/packages"
)

func TestNothingIsPrinted(t *testing.T) {
	const begin, end = "<begin>", "<end>"
	if !inChild() {
		if out := runChild(t); !strings.HasPrefix(out, begin+end) {
			t.Errorf("it printed %q", out)
		}
		return
	}
	fmt.Print(begin)
	for _, use := range uses(t.Context()) {
		use(1)
	}
	for _, j := range jobs() {
		_, _ = j.run(t.Context(), nothing), j.run(t.Context(), explode)
	}
	for i := range 35 {
		refit(t, i)
	}
	fmt.Print(end)
}

// TestNoOutputOrGlobalStateInTheSource reads all of the runtime but the command line, and some generated code.
func TestNoOutputOrGlobalStateInTheSource(t *testing.T) {
	const module = "github.com/mcgen-dev/mcgen/"
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, module+"runtime/...", ".", "./testdata/unruly")
	if err != nil || packages.PrintErrors(loaded) > 0 || len(loaded) < 20 {
		t.Fatalf("loaded %d packages: %v", len(loaded), err)
	}
	for _, pkg := range loaded {
		switch faults := faultsOf(pkg); pkg.Name {
		case "cli":
		case "unruly":
			if want := len(pkg.Syntax[0].Comments) - 1; len(faults) != want {
				t.Errorf("of %d planted faults, it found %d:\n%s", want, len(faults), strings.Join(faults, "\n"))
			}
		default:
			for _, fault := range faults {
				t.Error(fault)
			}
		}
	}
}

func faultsOf(pkg *packages.Package) (faults []string) {
	s := source{pkg.TypesInfo, inspector.New(pkg.Syntax).Root(), map[types.Object]bool{}}
	for use := range s.root.Preorder((*ast.Ident)(nil)) {
		object := pkg.TypesInfo.Uses[use.Node().(*ast.Ident)]
		if object == nil || object.Pkg() != nil && object.Parent() != object.Pkg().Scope() {
			continue
		}
		if _, variable := object.(*types.Var); reachesOut(object) || variable && s.changes(use) {
			faults = append(faults, fmt.Sprintf("%s: %s", pkg.Fset.Position(use.Node().Pos()), object.Name()))
		}
	}
	return faults
}

// reachesOut knows the standard library's ways to print, to end the process and to use shared state.
func reachesOut(object types.Object) bool {
	name := object.Name()
	if object.Pkg() == nil {
		return name == "print" || name == "println"
	}
	_, function := object.(*types.Func)
	switch object.Pkg().Path() {
	case "fmt":
		return strings.HasPrefix(name, "Print")
	case "os":
		return slices.Contains([]string{"Stdout", "Stderr", "Exit", "Setenv", "Chdir"}, name)
	case "math/rand", "math/rand/v2":
		return function && !strings.HasPrefix(name, "New")
	case "log", "log/slog", "os/signal", "flag", "expvar":
		return true
	}
	return false
}

type source struct {
	info     *types.Info
	root     inspector.Cursor
	followed map[types.Object]bool
}

// changes reports whether a use of a variable writes to it or to a part of it, or lends its address to
// code that might. It does not follow a slice or a map that is handed on.
func (s source) changes(use inspector.Cursor) bool {
	for {
		e := use.Node().(ast.Expr)
		switch parent := use.Parent().Node().(type) {
		case *ast.ParenExpr, *ast.StarExpr, *ast.SliceExpr:
		case *ast.IndexExpr:
			if parent.X != e {
				return false
			}
		case *ast.SelectorExpr:
			if chosen := s.info.Selections[parent]; chosen != nil && chosen.Kind() == types.MethodVal {
				return s.methodChanges(chosen.Obj().(*types.Func).Signature().Recv())
			}
		case *ast.AssignStmt:
			return slices.Contains(parent.Lhs, e)
		case *ast.RangeStmt:
			return parent.X != e
		case *ast.IncDecStmt:
			return true
		case *ast.UnaryExpr:
			if define, ok := use.Parent().Parent().Node().(*ast.AssignStmt); ok && define.Tok == token.DEFINE && parent.Op == token.AND {
				return s.writesThrough(s.info.ObjectOf(define.Lhs[slices.Index(define.Rhs, ast.Expr(parent))].(*ast.Ident)))
			}
			return parent.Op == token.AND || parent.Op == token.ARROW
		case *ast.SendStmt:
			return parent.Chan == e
		case *ast.CallExpr:
			return parent.Fun != e && parent.Args[0] == e && slices.Contains([]string{"copy", "clear", "delete"}, types.ExprString(parent.Fun))
		default:
			return false
		}
		use = use.Parent()
	}
}

// methodChanges reads a method of the same package. Of others it trusts a few types; a sync.Pool holds only scratch.
func (s source) methodChanges(receiver *types.Var) bool {
	if _, pointer := receiver.Type().(*types.Pointer); !pointer {
		return false
	}
	if _, declared := s.root.FindByPos(receiver.Pos(), receiver.Pos()+1); declared {
		return s.writesThrough(receiver)
	}
	return !slices.Contains([]string{"*sync.Pool", "*regexp.Regexp", "*encoding/base64.Encoding"}, receiver.Type().String())
}

func (s source) writesThrough(pointer types.Object) bool {
	if s.followed[pointer] {
		return false
	}
	s.followed[pointer] = true
	defer delete(s.followed, pointer)
	for use := range s.root.Preorder((*ast.Ident)(nil)) {
		if s.info.Uses[use.Node().(*ast.Ident)] == pointer && s.changes(use) {
			return true
		}
	}
	return false
}
