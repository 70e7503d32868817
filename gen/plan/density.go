package plan

import (
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// A builder is a program in the making.
type builder struct {
	*Program
	model *ir.Model
}

func newBuilder(m *ir.Model, kind Kind) builder {
	b := builder{&Program{Kind: kind, Inputs: map[*ir.Input]Input{}}, m}
	for _, p := range m.Params {
		if p.Discrete() {
			b.read(p.Value, stateSlot(p))
		}
	}
	return b
}

// continuous lists the parameters that have an unconstrained form.
func continuous(m *ir.Model) []*ir.Param {
	return slices.DeleteFunc(slices.Clone(m.Params), (*ir.Param).Discrete)
}

// read places in at a slot, and returns its value.
func (b builder) read(in *ir.Input, slot Slot) *ir.Node {
	b.Inputs[in] = Input{in.Name, slot}
	return b.model.Graph.Read(in)
}

// extra is a further input of the program, with the slot's axes.
func (b builder) extra(name string, slot Slot) *ir.Node {
	return b.read(&ir.Input{Name: name, Kind: ir.Variable, Axes: slot.Axes, Range: ir.Finite}, slot)
}

// fromFree returns a rewriter that puts expressions in terms of the vector q.
// For each tunable parameter, free may give its Free form in some other way.
func (b builder) fromFree(free func(p *ir.Param, q *ir.Node, r *ir.Rewriter) *ir.Node) *ir.Rewriter {
	r := ir.NewRewriter(nil)
	for _, p := range continuous(b.model) {
		q := b.read(p.Free, freeSlot("q", p))
		if p.Constrain == q && (free == nil || p.Family == nil) {
			q.Name, b.Inputs[p.Free] = p.Name, Input{p.Name, freeSlot("q", p)}
		}
		if free != nil && p.Family != nil {
			r.Set(q, free(p, q, r))
		}
		value := r.Rewrite(p.Constrain)
		if value.Op != ir.Read {
			value.Name = p.Name
		}
		r.Set(b.model.Graph.Read(p.Value), value)
	}
	return r
}

// density is the log density of the unconstrained vector, with its gradient.
func density(m *ir.Model, kind Kind) *Program {
	b := newBuilder(m, kind)
	var r *ir.Rewriter
	priors := map[*ir.Param]*ir.Node{}
	if kind == LogProbGradIn {
		r = b.fromFree(func(p *ir.Param, q *ir.Node, r *ir.Rewriter) *ir.Node {
			s := b.site(p, "centring", r).at(q, r)
			priors[p] = s.prior(q, r)
			return s.centred(q)
		})
	} else {
		r = b.fromFree(nil)
	}
	for _, p := range m.Params {
		prior := priors[p]
		if prior == nil {
			prior = r.Rewrite(p.FreeLogProb)
		}
		b.Terms = append(b.Terms, Term{p.Name, label(&p.Term), prior, r.Rewrite(p.Faults)})
	}
	for _, p := range continuous(m) {
		b.Wrt = append(b.Wrt, Output{gradientLabel(p), m.Graph.Read(p.Free), freeSlot("grad", p)})
	}
	for _, t := range m.Terms {
		b.Terms = append(b.Terms, Term{t.Name, label(t), r.Rewrite(t.LogProb.Sum(t.Over...)), r.Rewrite(t.Faults)})
	}
	return b.Program
}

// naturalDensity is the log density of a row, with no Jacobian, and its gradient.
func naturalDensity(m *ir.Model) *Program {
	b := newBuilder(m, LogDensity)
	// The passes take a parameter to be in its support, so the test of that reads a copy of which they know nothing.
	unchecked := ir.NewRewriter(nil)
	for _, p := range m.Params {
		faults := p.Faults
		if !p.Discrete() {
			value := b.read(p.Value, rowSlot("row", p))
			unchecked.Set(value, b.extra(p.Name, rowSlot("row", p)))
			faults, b.Wrt = faults.Add(unchecked.Rewrite(p.Outside)), append(b.Wrt, Output{gradientLabel(p), value, rowSlot("grad", p)})
		}
		b.Terms = append(b.Terms, Term{p.Name, label(&p.Term), p.LogProb.Sum(p.Over...), faults})
	}
	for _, t := range m.Terms {
		b.Terms = append(b.Terms, Term{t.Name, label(t), t.LogProb.Sum(t.Over...), t.Faults})
	}
	return b.Program
}

func toRow(m *ir.Model) *Program {
	b := newBuilder(m, ToRow)
	r := b.fromFree(nil)
	for _, p := range m.Params {
		value := orNaN(m, p.Exists, r.Rewrite(p.Constrain))
		b.Outputs = append(b.Outputs, Output{paramLabel(p), value, rowSlot("row", p)})
	}
	for _, d := range m.Deterministics {
		b.Outputs = append(b.Outputs, deterministicOutput(d, r.Rewrite(d.Value)))
	}
	return b.Program
}

func fromRow(m *ir.Model) *Program {
	b := newBuilder(m, FromRow)
	for _, p := range continuous(m) {
		b.read(p.Value, rowSlot("row", p))
		b.Outputs = append(b.Outputs, Output{paramLabel(p), p.Unconstrain, freeSlot("q", p)})
	}
	return b.Program
}

func paramLabel(p *ir.Param) string { return fmt.Sprintf("%s: %s", p.Pos, p.Name) }
