package ir

import "slices"

// A Model is a joint density, as the builder leaves it. Its expressions read
// parameters on the natural scale, through Param.Value.
type Model struct {
	Name  string
	Graph *Graph `json:"-"`

	Data           []*Input
	Labels         []Labels
	Externals      []string // the names of the user's Go functions, by Slot
	Params         []*Param
	Terms          []*Term // observations and potentials
	Deterministics []*Deterministic
	Moves          []*Move
	Checks         []*Check // in order: each may rely on those before it
}

// Labels is a list of strings in the data that names and orders a dim.
type Labels struct {
	Name string
	Dim  *Dim
	Pos  Pos
}

// A Term is one part of the log density.
type Term struct {
	Name string
	Pos  Pos
	// Response ~ Distribution is the term as a statistician would write it. A potential has only a Response.
	Response, Distribution string

	// LogProb is the pointwise log density. The term is its sum over Over.
	LogProb *Node
	Over    []*Dim
	// Faults counts the conditions on parameters that fail. Any makes the term −Inf.
	Faults *Node

	Axes     []*Dim // of the value that it scores
	Integer  bool   // that value is one
	When     *Node  // the condition of an ObserveIf or a ParamIf, else nil
	Observed *Node  // the value of an observation, else nil
	Draw     *Node  // a random value given the arguments, if there is a way to draw one
}

// A Param is a latent variable, with its prior.
type Param struct {
	Term

	Support string // in words
	Value   *Input // on the natural scale
	Free    *Input // unconstrained

	Constrain   *Node // Value, from Free and earlier parameters
	Unconstrain *Node // Free, from Value and earlier parameters
	Outside     *Node // counts the ways in which Value is outside its support
	FreeLogProb *Node // the scalar log density of Free: the prior with its Jacobian

	Exists       *Node // where it exists, if that depends on the discrete state
	Lower, Upper *Node // the ends of a discrete parameter's support
	Simplex      bool  // it adds up to 1 along its last axis
	ZeroSum      bool  // it adds up to 0 along one of its axes

	// Family is set when warm-up chooses how to centre the parameter.
	Family *LocationScale
}

// RealLine is the Support of a parameter that needs no transform.
const RealLine = "real"

// Discrete reports whether the parameter's values are integers. It then has no unconstrained entries.
func (p *Param) Discrete() bool { return p.Value.Kind == IntVariable }

// Resizes reports whether the parameter's first axis changes size.
func (p *Param) Resizes() bool { return len(p.Value.Axes) > 0 && p.Value.Axes[0].Resizes() }

// A LocationScale describes the prior of a parameter's Free form.
type LocationScale struct {
	Location, Scale *Node
	// Standard is the pointwise log density of (Free − Location)/Scale, written
	// with Free in its place. It is nil when elements are not independent.
	Standard *Node
	// Pull, unless it is nil, is what the earlier elements add to each one's Location. It is made
	// from one scan, which reads Free in place of each element's deviation from Location + Pull.
	Pull *Node
}

// A Deterministic is an expression that is recorded with each draw.
type Deterministic struct {
	Name    string
	Pos     Pos
	Text    string // its formula
	Value   *Node
	Axes    []*Dim
	Integer bool
}

// A Check is a condition on the data. Where it fails, binding is refused with
// "Subject[position] is Value, but Want".
type Check struct {
	Pos     Pos
	Holds   *Node
	Subject string
	Value   *Node
	Axes    []*Dim // the dims of Holds and Value, in the order that positions are reported
	Want    string
	Bounds  []*Node // the values of each "{}" in Want, at that position
}

// Inputs lists the data, each parameter's two forms, and what the moves draw.
func (m *Model) Inputs() []*Input {
	inputs := slices.Clone(m.Data)
	for _, p := range m.Params {
		inputs = append(inputs, p.Value, p.Free)
	}
	for _, move := range m.Moves {
		if inputs = append(inputs, move.Aux...); move.Scale != nil {
			inputs = append(inputs, move.Scale)
		}
	}
	return inputs
}

// AllTerms lists the priors and then the other terms.
func (m *Model) AllTerms() []*Term {
	var terms []*Term
	for _, p := range m.Params {
		terms = append(terms, &p.Term)
	}
	return append(terms, m.Terms...)
}

// Roots lists every expression that the model holds.
func (m *Model) Roots() []*Node {
	var roots []*Node
	for _, d := range m.Graph.Dims {
		roots = append(roots, d.Size, d.Live)
	}
	required, optional := m.nodeFields()
	for _, field := range slices.Concat(required, optional) {
		roots = append(roots, *field)
	}
	return slices.DeleteFunc(roots, func(n *Node) bool { return n == nil })
}

// nodeFields points to each field that holds an expression.
func (m *Model) nodeFields() (required, optional []**Node) {
	for _, t := range m.AllTerms() {
		required = append(required, &t.LogProb, &t.Faults)
		optional = append(optional, &t.When, &t.Observed, &t.Draw)
	}
	for _, p := range m.Params {
		required = append(required, &p.Constrain, &p.Unconstrain, &p.Outside, &p.FreeLogProb)
		optional = append(optional, &p.Exists, &p.Lower, &p.Upper)
		if f := p.Family; f != nil {
			required, optional = append(required, &f.Location, &f.Scale), append(optional, &f.Standard, &f.Pull)
		}
	}
	for _, move := range m.Moves {
		must, may := move.nodeFields()
		required, optional = append(required, must...), append(optional, may...)
	}
	for _, d := range m.Deterministics {
		required = append(required, &d.Value)
	}
	for _, c := range m.Checks {
		required = append(required, &c.Holds, &c.Value)
		for i := range c.Bounds {
			required = append(required, &c.Bounds[i])
		}
	}
	return required, optional
}

// dimFields points to each field that holds a dim.
func (m *Model) dimFields() []**Dim {
	var fields []**Dim
	add := func(axes []*Dim) {
		for i := range axes {
			fields = append(fields, &axes[i])
		}
	}
	for _, in := range m.Inputs() {
		add(in.Axes)
		if in.Into != nil {
			fields = append(fields, &in.Into)
		}
	}
	for i := range m.Labels {
		fields = append(fields, &m.Labels[i].Dim)
	}
	for _, t := range m.AllTerms() {
		add(t.Over)
		add(t.Axes)
	}
	for _, d := range m.Deterministics {
		add(d.Axes)
	}
	for _, c := range m.Checks {
		add(c.Axes)
	}
	return fields
}
