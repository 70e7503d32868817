package emit

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

var guardMethods = [...]string{
	plan.SameGroups: "SameGroups", plan.SameOrder: "SameOrder", plan.SameColumns: "SameColumns", plan.SameCount: "SameCount",
	plan.SameRows: "SameRows", plan.LeadingRows: "LeadingRows",
}

// layOut is the last part of binding.
func (m *model) layOut() []jen.Code {
	var code []jen.Code
	for _, guard := range m.plan.NewData.Guards {
		args := append(dimNames(guard.Dims...), jen.Lit(guard.Term.Name), jen.Lit(guard.Term.Pos.String()))
		for _, in := range guard.Fields {
			args = append(args, jen.Lit(in.Name))
		}
		code = append(code, orReturn(jen.Err().Op(":=").Add(binder(guardMethods[guard.Kind], args...))))
	}
	for _, d := range m.plan.NewData.Units {
		code = append(code, binder("Units", jen.Lit(d.Name)))
	}
	for _, index := range m.loops.Indexes {
		code = append(code, jen.Id("m").Dot(m.indexes[index]).Op("=").
			Qual(bindPath, "Index").Call(jen.Id("m").Dot(m.fields[index.Positions]), m.size(index.Into).code))
	}
	for _, field := range m.loops.Fields {
		if !m.loops.Kept[field] && (len(field.Axes) > 0 || field.Node.Type == ir.Table) {
			code = append(code, jen.Id("m").Dot(m.fields[field]).Op("=").Nil())
		}
	}
	for _, t := range m.plan.Tables {
		code = append(code, binder("Shrunk", jen.Lit(t.Term), jen.Lit(t.Node.Op == ir.CollapseRows), m.size(t.From).code, m.size(t.To).code))
	}
	for _, p := range m.Params {
		code = append(code, m.placeParam(p)...)
	}
	for _, d := range m.Deterministics {
		code = slices.Concat(code, m.place("Deterministic", d.Name, d.Axes, traits{"Integer": d.Integer}),
			[]jen.Code{binder("Formula", append([]jen.Code{jen.Lit(d.Pos.String()), jen.Lit(d.Text)}, m.responses(d.Value)...)...)})
	}
	for _, t := range m.Terms {
		code = append(code, m.placeTerm(t)...)
	}
	return append(code, jen.Id("m").Dot("base").Op("=").Add(binder("Done", jen.Id("m").Dot("newEvaluator"))))
}

// traits says which of bind's Traits something has.
type traits map[string]bool

func (t traits) code(axes []*ir.Dim) jen.Code {
	t["Resizes"] = len(axes) > 0 && axes[0].Resizes()
	var set []jen.Code
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if t[name] {
			set = append(set, jen.Qual(bindPath, name), jen.Op("|"))
		}
	}
	if len(set) == 0 {
		return jen.Qual(bindPath, "Plain")
	}
	return jen.Add(set[:len(set)-1]...)
}

func (m *model) place(method, name string, axes []*ir.Dim, t traits, free ...jen.Code) []jen.Code {
	args := slices.Concat([]jen.Code{jen.Lit(name), t.code(axes)}, free, dimNames(axes...))
	m.budget.need(axes).held++ // its part of a row
	return []jen.Code{m.span(name).Op("=").Add(binder(method, args...))}
}

func (m *model) placeParam(p *ir.Param) []jen.Code {
	t := traits{"Tunable": p.Family != nil, "Integer": p.Discrete(), "Vanishes": p.Exists != nil, "CanDraw": p.Draw != nil,
		"Constrained": p.Support != ir.RealLine && !p.Discrete(), "ZeroSum": p.ZeroSum, "Imputed": slices.Contains(m.plan.NewData.Imputed, p)}
	prior := []jen.Code{jen.Lit(p.Pos.String()), jen.Lit(p.Distribution), jen.Lit(p.Support)}
	return append(m.place("Param", p.Name, p.Value.Axes, t, m.count(p.Free.Axes).code),
		binder("Prior", append(prior, dimNames(ir.Dims(p.Axes).Without(p.Over...)...)...)...))
}

func (m *model) placeTerm(t *ir.Term) []jen.Code {
	if t.Observed == nil {
		args, reached := []jen.Code{jen.Lit(t.Name), jen.Lit(t.Pos.String())}, ir.Uses(t.LogProb)
		for _, p := range m.Params {
			if reached[m.Graph.Read(p.Value)] > 0 {
				args = append(args, jen.Lit(p.Name))
			}
		}
		return []jen.Code{binder("Potential", args...)}
	}
	names := func(dims []*ir.Dim) jen.Code { return jen.Index().String().Values(dimNames(dims...)...) }
	described := jen.Qual(targetPath, "Observation").Add(entries([]field{
		{"Name", jen.Lit(t.Name)}, {"Source", jen.Lit(t.Pos.String())}, {"Response", jen.Lit(t.Response)}, {"Distribution", jen.Lit(t.Distribution)}}))
	args := []jen.Code{described, jen.Line().Add(traits{"Integer": t.Integer, "CanDraw": t.Draw != nil}.code(t.Axes)), names(t.Axes), names(t.Over)}
	m.budget.need(t.Axes).held++
	return []jen.Code{jen.List(m.span(plan.PredictedName(t)), m.span(plan.PointwiseName(t))).Op("=").
		Add(binder("Observation", append(args, m.responses(t.Observed)...)...))}
}

// responses names the optional fields that the nodes read.
func (m *model) responses(nodes ...*ir.Node) (names []jen.Code) {
	for _, in := range m.plan.NewData.Reads(nodes...) {
		if slices.Contains(m.plan.NewData.Optional, in) {
			names = append(names, jen.Lit(in.Name))
		}
	}
	return names
}
