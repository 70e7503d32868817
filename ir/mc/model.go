// Package mc is the language in which mcgen models are written.
//
// A model is an exported func(*mc.Model). It declares dims, data, parameters
// and observations, and joins them with expressions:
//
//	func Heights(m *mc.Model) {
//		people := m.Dim("N")
//		mu := m.Param("mu", mc.Normal(170, 20))
//		sigma := m.Param("sigma", mc.HalfNormal(10))
//		m.Observe("height", mc.Normal(mu, sigma), m.Data("height", people))
//	}
//
// Wherever an operand has type any, it is an [Expr] or a Go number. Expressions
// broadcast by the names of their dims, never by position. Nothing here returns
// an error: mistakes are collected, and reported together with their lines.
package mc

import (
	"cmp"
	"fmt"
	"regexp"
	"sync"

	"github.com/mcgen-dev/mcgen/ir"
)

// A Model collects the declarations of one model function.
type Model struct {
	ir       *ir.Model
	mistakes Mistakes
	running  bool  // the user's function
	tooLarge error // what ended it

	inputs, variables, terms, moves namespace

	data    map[string]*ir.Input
	params  map[*ir.Input]*param
	dims    map[string]*ir.Dim
	derived map[derivedKey]*ir.Dim
	checked map[*ir.Node]bool
	inRange map[*ir.Node]requirement // for each pick whose index depends on parameters

	scans ir.Dims // of the scans whose step is running

	nothing    *ir.Dim         // the empty dim of a discrete parameter's unconstrained form
	lengthened map[*param]bool // by some move

	lost []*ir.Node // the operands of calls that failed
	used func() map[*ir.Node]bool

	// last holds what can only be done once the whole model is known.
	last []func()
}

// Build runs a model function and returns its IR. The error, if any, is a [Mistakes].
func Build(name string, model func(*Model)) (*ir.Model, error) {
	m := &Model{
		ir:     &ir.Model{Name: name, Graph: ir.NewGraph()},
		inputs: namespace{}, variables: namespace{}, terms: namespace{}, moves: namespace{}, lengthened: map[*param]bool{}, params: map[*ir.Input]*param{},
		data: map[string]*ir.Input{}, dims: map[string]*ir.Dim{}, derived: map[derivedKey]*ir.Dim{},
		checked: map[*ir.Node]bool{}, inRange: map[*ir.Node]requirement{},
	}
	m.used = sync.OnceValue(m.findUsed)
	if m.run(model) {
		for _, finish := range m.last {
			finish()
		}
		m.checkResizing()
	}
	if len(m.mistakes) > 0 {
		return nil, m.mistakes.sorted()
	}
	return m.ir, cmp.Or(ir.Verify(m.ir.Roots()...), m.ir.CheckShapes())
}

// run calls the user's function, and reports whether it returned.
func (m *Model) run(model func(*Model)) (returned bool) {
	defer func() {
		m.running = false
		if fault := recover(); !returned && m.tooLarge == nil {
			m.report(&Mistake{Pos: panicSite(model), Text: fmt.Sprint("the model function panicked: ", fault)})
		}
	}()
	m.running = true
	model(m)
	return true
}

// checkSize ends the user's function once the model is past the limit, since its loops might go on to fill the memory.
func (m *Model) checkSize() {
	if m == nil || !m.running {
		return
	}
	if m.tooLarge = m.ir.Graph.CheckSize(); m.tooLarge != nil {
		m.report(fail("%v", m.tooLarge).remedy("write a Go loop over rows or groups as one expression over a dim"))
		panic(m.tooLarge)
	}
}

// A namespace records where each name was declared.
type namespace map[string]ir.Pos

// claim takes a name, or fails if it is taken.
func (s namespace) claim(name, remedy string) {
	if first, taken := s[name]; taken {
		fail("%q is declared twice", name).see(first, "it is first declared here").try("%s", remedy)
	}
	s[name] = here()
}

// Names become Go fields and CSV columns.
var validName = regexp.MustCompile(`^\pL[\pL\p{Nd}_.]*$`)

const maxNameLength = 200

func checkName(name string) {
	if !validName.MatchString(name) || len(name) > maxNameLength {
		fail("%.60q cannot be a name", name).
			try("start with a letter, go on with letters, digits, _ and ., and use at most %d bytes", maxNameLength)
	}
}

// hint names x in generated code, unless the model names it.
func (m *Model) hint(x Expr, name string) {
	if x.node != nil {
		m.last = append(m.last, func() { x.node.Named(name) })
	}
}
