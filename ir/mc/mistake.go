package mc

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/ir"
)

// A Mistake is a fault in a model, at a line of its source.
type Mistake struct {
	Pos   ir.Pos
	Text  string
	Notes []string // related lines, then the remedy
}

func (e *Mistake) Error() string {
	return strings.Join(slices.Concat([]string{e.Pos.String() + ": " + e.Text}, e.Notes), "\n\t")
}

// Mistakes is all the faults of one model, in the order of their lines.
type Mistakes []*Mistake

func (es Mistakes) Error() string {
	texts := make([]string, len(es))
	for i, e := range es {
		texts[i] = e.Error()
	}
	return strings.Join(texts, "\n")
}

func (es Mistakes) sorted() Mistakes {
	slices.SortStableFunc(es, func(a, b *Mistake) int {
		return cmp.Or(strings.Compare(a.Pos.File, b.Pos.File), a.Pos.Line-b.Pos.Line)
	})
	return es
}

// report records a mistake once, however often a loop repeats it.
func (m *Model) report(e *Mistake) {
	if !slices.ContainsFunc(m.mistakes, func(old *Mistake) bool { return old.Pos == e.Pos && old.Text == e.Text }) {
		m.mistakes = append(m.mistakes, e)
	}
}

// fail starts a mistake at the user's line. It takes effect with try.
func fail(format string, args ...any) *Mistake { return failAt(here(), format, args...) }

func failAt(pos ir.Pos, format string, args ...any) *Mistake {
	return &Mistake{Pos: pos, Text: fmt.Sprintf(format, args...)}
}

// see adds a related line.
func (e *Mistake) see(pos ir.Pos, format string, args ...any) *Mistake {
	if pos != (ir.Pos{}) {
		e.Notes = append(e.Notes, pos.String()+": "+fmt.Sprintf(format, args...))
	}
	return e
}

// remedy adds what to do about the mistake.
func (e *Mistake) remedy(format string, args ...any) *Mistake {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
	return e
}

// try adds the remedy and abandons the current call of the DSL; attempt takes it from there.
func (e *Mistake) try(format string, args ...any) { panic(e.remedy(format, args...)) }

// attempt runs one call of the DSL. A mistake in it goes to m or, as long as no
// model is in sight, travels with the broken result until it meets one.
func attempt(m *Model, call func() Expr) (result Expr) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Mistake:
			result = brokenBy(m, fault)
		case Expr:
			result = brokenBy(m, fault.pending...)
		default:
			panic(fault)
		}
	}()
	return call()
}

func brokenBy(m *Model, mistakes ...*Mistake) Expr {
	if m == nil {
		return Expr{pending: mistakes, broken: true}
	}
	for _, e := range mistakes {
		m.report(e)
	}
	return Expr{model: m, broken: true}
}

// needFunction fails if the user passed nil for a function.
func needFunction(role string, given bool) {
	if !given {
		fail("%s is nil", role).try("pass a Go function, such as func(x mc.Expr) mc.Expr { return x }")
	}
}

// sound abandons the current call if x is broken, with no further mistake.
func (x Expr) sound() Expr {
	if x.broken {
		panic(x)
	}
	return x
}

// ours tells the frames of the builder, and of what it calls, from the user's. Their
// files matter, since an inlined closure is named after the function that it landed in.
func ours(frame runtime.Frame) bool {
	_, thisFile, _, _ := runtime.Caller(0)
	if strings.HasPrefix(frame.File, path.Dir(path.Dir(thisFile))+"/") {
		return !strings.HasSuffix(frame.File, "_test.go")
	}
	return slices.ContainsFunc([]string{reflect.TypeFor[Model]().PkgPath(), "runtime", "slices"},
		func(pkg string) bool { return strings.HasPrefix(frame.Function, pkg+".") })
}

// userFrames yields the calls on the stack that are not this package's, innermost first.
func userFrames() iter.Seq[runtime.Frame] {
	return func(yield func(runtime.Frame) bool) {
		var callers [128]uintptr
		frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
		for frame, more := frames.Next(); more; frame, more = frames.Next() {
			if !ours(frame) && !yield(frame) {
				return
			}
		}
	}
}

// here is the user's line that called into this package.
func here() ir.Pos {
	for frame := range userFrames() {
		return ir.Pos{File: path.Base(frame.File), Line: frame.Line}
	}
	return ir.Pos{}
}

// panicSite is the innermost line on the panicking stack that lies in the model's own folder.
func panicSite(model func(*Model)) ir.Pos {
	entry := reflect.ValueOf(model).Pointer()
	file, _ := runtime.FuncForPC(entry).FileLine(entry)
	for frame := range userFrames() {
		if path.Dir(frame.File) == path.Dir(file) {
			return ir.Pos{File: path.Base(frame.File), Line: frame.Line}
		}
	}
	return here()
}
