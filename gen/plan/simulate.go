package plan

import (
	"fmt"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

// simulation lists the programs of a target.Simulator, and those that lay out what the data settles.
func simulation(m *ir.Model) []*Program {
	programs := []*Program{derive(m), drawParams(m), drawObserved(m), pointwise(m), responses(m)}
	if p := omitted(m); len(p.Outputs) > 0 {
		programs = append(programs, p)
	}
	return programs
}

// Observations lists the model's likelihoods.
func Observations(m *ir.Model) []*ir.Term {
	return slices.DeleteFunc(slices.Clone(m.Terms), func(t *ir.Term) bool { return t.Observed == nil })
}

// PredictedName names the place of an observation's draws, as a variable.
func PredictedName(t *ir.Term) string { return t.Name + " predicted" }

// PointwiseName names the place of its pointwise log likelihood.
func PointwiseName(t *ir.Term) string { return t.Name + " pointwise" }

func predictedSlot(t *ir.Term) Slot {
	return Slot{Vector: "out", Variable: PredictedName(t), Row: true, Axes: t.Axes}
}

// onRow starts a program that reads the continuous parameters from a row.
func onRow(m *ir.Model, kind Kind) builder {
	b := newBuilder(m, kind)
	for _, p := range continuous(m) {
		b.read(p.Value, rowSlot("row", p))
	}
	return b
}

// orNaN is x where cond holds. A nil x is nowhere, and a nil cond everywhere.
func orNaN(m *ir.Model, cond, x *ir.Node) *ir.Node {
	switch nan := m.Graph.Const(math.NaN()); {
	case x == nil:
		return nan
	case cond != nil:
		return ir.Apply(ir.Where, cond, x, nan)
	}
	return x
}

func deterministicOutput(d *ir.Deterministic, value *ir.Node) Output {
	return Output{fmt.Sprintf("%s: %s = %s", d.Pos, d.Name, d.Text), value, Slot{Vector: "row", Variable: d.Name, Row: true, Axes: d.Axes}}
}

func derive(m *ir.Model) *Program {
	b := onRow(m, Derive)
	for _, d := range m.Deterministics {
		b.Outputs = append(b.Outputs, deterministicOutput(d, d.Value))
	}
	return b.Program
}

func drawParams(m *ir.Model) *Program {
	b, drawn := newBuilder(m, DrawParams), ir.NewRewriter(nil)
	for _, p := range m.Params {
		given := b.read(&ir.Input{Name: p.Name + "_given", Kind: p.Value.Kind, Axes: p.Value.Axes, Range: ir.Anything}, rowSlot("row", p))
		value := given
		if draw := p.Draw; draw != nil {
			if p.When != nil {
				draw = ir.Apply(ir.Where, p.When, draw, draw.Num(0))
			}
			value = ir.Apply(ir.Where, ir.Apply(ir.Le, given, given.Num(math.Inf(1))), given, drawn.Rewrite(draw))
		}
		if p.Discrete() && value.Type != ir.Int {
			value = ir.Apply(ir.Floor, value)
		}
		drawn.Set(m.Graph.Read(p.Value), value.Named(p.Name))
		if p.Exists != nil {
			value = orNaN(m, drawn.Rewrite(p.Exists), value)
		}
		b.Outputs = append(b.Outputs, Output{label(&p.Term), value, rowSlot("out", p)})
	}
	return b.Program
}

func drawObserved(m *ir.Model) *Program {
	b := onRow(m, DrawObserved)
	for _, t := range Observations(m) {
		b.Outputs = append(b.Outputs, Output{label(t), orNaN(m, nil, t.Draw), predictedSlot(t)})
	}
	return b.Program
}

func pointwise(m *ir.Model) *Program {
	b := onRow(m, Pointwise)
	for _, t := range Observations(m) {
		logLik := t.LogProb
		if logLik.Range.Wild { // NaN would read as not observed
			logLik = ir.Apply(ir.RejectNaN, logLik)
		}
		b.Outputs = append(b.Outputs, Output{label(t), orNaN(m, t.When, logLik), Slot{Vector: "out", Variable: PointwiseName(t), Row: true, Axes: t.Over}})
	}
	return b.Program
}

func responses(m *ir.Model) *Program {
	b := newBuilder(m, Responses)
	for _, t := range Observations(m) {
		when := t.When
		if when != nil && !when.Static() {
			when = nil
		}
		b.Outputs = append(b.Outputs, Output{fmt.Sprintf("%s: %s", t.Pos, t.Response), orNaN(m, when, t.Observed), predictedSlot(t)})
	}
	return b.Program
}

func omitted(m *ir.Model) *Program {
	b := newBuilder(m, Omitted)
	for _, p := range m.Params {
		if p.When != nil && p.When.Static() {
			b.Outputs = append(b.Outputs, Output{label(&p.Term), ir.Apply(ir.Eq, p.When, p.When.Num(0)), rowSlot("out", p)})
		}
	}
	return b.Program
}
