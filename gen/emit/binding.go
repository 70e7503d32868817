package emit

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/ir"
)

func binder(method string, args ...jen.Code) *jen.Statement {
	return jen.Id("b").Dot(method).Call(args...)
}

func dimNames(dims ...*ir.Dim) []jen.Code {
	names := make([]jen.Code, len(dims))
	for i, d := range dims {
		names[i] = jen.Lit(d.Name)
	}
	return names
}

// binding returns the model's constructor, and the methods that it calls.
func (m *model) binding() (constructor jen.Code, methods []jen.Code) {
	body := slices.Concat(
		[]jen.Code{jen.Id("b").Op(":=").Qual(bindPath, "New").Call(jen.Lit(m.Name))},
		m.declareDims(), m.declareData(),
		[]jen.Code{orReturn(jen.Err().Op(":=").Add(binder("Read")), jen.Nil()), jen.Line().Id("m").Op(":=").New(jen.Id(m.Name + "Model"))},
		m.copyData())
	method := func(name, summary string, statements []jen.Code) {
		methods = append(methods, doc("%s %s", name, summary).Func().Params(m.receiver()).Id(name).
			Params(jen.Id("b").Op("*").Qual(bindPath, "Binder")).Params(jen.Err().Error()).Block(append(statements, jen.Return(jen.Nil()))...))
		body = append(body, orReturn(jen.Err().Op(":=").Id("m").Dot(name).Call(jen.Id("b")), jen.Nil()))
	}
	name := "prepare"
	for stages := range slices.Chunk(m.loops.Binding, maxStages) {
		method(name, "checks the data, and does once the work that depends on nothing else.", m.stages(stages))
		name = m.members.fresh("prepare")
	}
	method("layOut", "gives each variable its place, and lets go of what only binding needed.", m.layOut())
	return doc("New%s checks and copies the data, and returns the model bound to it.", m.Name).
		Func().Id("New"+m.Name).Params(jen.Id("data").Id(m.Name+"Data")).Params(jen.Op("*").Id(m.Name+"Model"), jen.Error()).
		Block(append(body, jen.Return(jen.Id("m"), jen.Nil()))...), methods
}

// maxStages is the most stages of binding in one Go function.
const maxStages = 32

func (m *model) given(name string) *jen.Statement { return jen.Id("data").Dot(m.dataFields[name]) }

// declareDims tells the binder of the dims that users can see.
func (m *model) declareDims() []jen.Code {
	visible := map[*ir.Dim]bool{}
	see := func(dims ...*ir.Dim) {
		for _, d := range dims {
			if d != nil {
				visible[d.Root()] = true
			}
		}
	}
	for _, f := range slices.Concat(m.dataStruct(), m.variables()) {
		see(f.axes...)
	}
	for _, in := range m.Data {
		see(in.Into)
	}
	var code []jen.Code
	for _, d := range m.Graph.Dims {
		switch size, fixed := d.FixedRoom(); {
		case d.Size == nil && d.Of == nil:
			code = append(code, binder("Dim", jen.Lit(d.Name), m.given(d.Name)))
		case visible[d] && fixed:
			code = append(code, binder("Fixed", jen.Lit(d.Name), jen.Lit(size)))
		case visible[d]:
			code = append(code, binder("Derived", jen.Lit(d.Name)))
		}
	}
	return code
}

func (m *model) declareData() []jen.Code {
	var code []jen.Code
	declare := func(method, name string, rest ...jen.Code) {
		code = append(code, binder(method, append([]jen.Code{jen.Lit(name), m.given(name)}, rest...)...))
	}
	for _, labels := range m.Labels {
		declare("Labels", labels.Name, dimNames(labels.Dim)...)
	}
	for _, in := range m.Data {
		switch in.Kind {
		case ir.IndexData, ir.Index1Data:
			declare("Index", in.Name, slices.Concat([]jen.Code{jen.Lit(firstPosition(in))}, dimNames(in.Into), dimNames(in.Axes...))...)
		case ir.FactorData:
			declare("Factor", in.Name, slices.Concat(dimNames(in.Into), dimNames(in.Axes...))...)
		case ir.RealData, ir.GappyData, ir.IntData:
			declare(map[ir.InputKind]string{ir.RealData: "Reals", ir.GappyData: "Gappy", ir.IntData: "Ints"}[in.Kind], in.Name, dimNames(in.Axes...)...)
		}
	}
	for _, name := range m.Externals {
		code = append(code, binder("Function", jen.Lit(name), m.given(name).Dot("Value").Op("!=").Nil()))
	}
	return code
}

func (m *model) copyData() []jen.Code {
	var code []jen.Code
	set := func(member string, value jen.Code) { code = append(code, jen.Id("m").Dot(member).Op("=").Add(value)) }
	for _, d := range m.Graph.Dims {
		if d.Size == nil && d.Of == nil {
			set(m.sizes[d], binder("Size", jen.Lit(d.Name)))
		}
	}
	for i, in := range m.Data {
		field, method, args := m.loops.Fields[i], "Values", []jen.Code{jen.Lit(in.Name)}
		if in.Kind == ir.GivenData {
			method, args = "Given", []jen.Code{jen.Lit(m.Data[i-1].Name)}
		}
		if !slices.Equal(field.Axes, in.Axes) {
			for _, d := range field.Axes {
				args = append(args, jen.Lit(slices.Index(in.Axes, d)))
			}
		}
		value := binder(method, args...)
		if len(in.Axes) == 0 {
			value.Index(jen.Lit(0))
		}
		set(m.fields[field], value)
	}
	for i, name := range m.Externals {
		set(m.funcs[i], m.given(name))
	}
	return code
}

func (m *model) stages(stages []lower.Stage) []jen.Code {
	f := m.newFunction(nil)
	var code []jen.Code
	for _, stage := range stages {
		if d := stage.Sized; d != nil {
			code = append(code, orReturn(jen.List(m.size(d).code, jen.Err()).Op("=").Add(binder("Settle", jen.Lit(d.Name), f.variable(stage.Size)))))
		}
		for _, field := range stage.Fields {
			if len(field.Axes) > 0 && !field.Node.Op.Shrinks() {
				code = slices.Concat(code, m.limit(field.Axes), []jen.Code{f.variable(field).Op("=").Add(m.allocation(field))})
			}
		}
		code = append(code, f.body(stage.Items)...)
	}
	return code
}

func (m *model) layOut() []jen.Code {
	var code []jen.Code
	for _, index := range m.loops.Indexes {
		code = append(code, jen.Id("m").Dot(m.indexes[index]).Op("=").
			Qual(bindPath, "Index").Call(jen.Id("m").Dot(m.fields[index.Positions]), m.size(index.Into).code))
	}
	for _, field := range m.loops.Fields {
		if !m.loops.Kept[field] && (len(field.Axes) > 0 || field.Node.Type == ir.Table) {
			code = append(code, jen.Id("m").Dot(m.fields[field]).Op("=").Nil())
		}
	}
	for _, a := range m.workspace.scratch {
		code = append(code, m.limit(a.Axes)...)
	}
	// place adds a variable, with the traits that it has.
	place := func(method, name string, axes []*ir.Dim, traits map[string]bool, free ...jen.Code) {
		traits["Resizes"] = len(axes) > 0 && axes[0].Resizes()
		var set []jen.Code
		for _, trait := range slices.Sorted(maps.Keys(traits)) {
			if traits[trait] {
				set = append(set, jen.Qual(bindPath, trait), jen.Op("|"))
			}
		}
		if len(set) == 0 {
			set = []jen.Code{jen.Qual(bindPath, "Plain"), nil}
		}
		args := slices.Concat([]jen.Code{jen.Lit(name), jen.Add(set[:len(set)-1]...)}, free, dimNames(axes...))
		code = append(append(code, m.limit(axes)...), m.span(name).Op("=").Add(binder(method, args...)))
	}
	for _, p := range m.Params {
		traits := map[string]bool{"Tunable": p.Family != nil, "Integer": p.Discrete(), "Vanishes": p.Exists != nil}
		place("Param", p.Name, p.Value.Axes, traits, m.count(p.Free.Axes).code)
	}
	for _, d := range m.Deterministics {
		place("Deterministic", d.Name, d.Axes, map[string]bool{"Integer": d.Integer})
	}
	for _, t := range m.plan.Tables {
		code = append(code, binder("Shrunk", jen.Lit(t.Term), jen.Lit(t.Node.Op == ir.CollapseRows), m.size(t.From).code, m.size(t.To).code))
	}
	for _, t := range m.AllTerms() {
		code = append(code, binder("Term", jen.Lit(t.Name), jen.Lit(t.Pos.String())))
	}
	return append(code, jen.Id("m").Dot("base").Op("=").Add(binder("Done", jen.Id("m").Dot("newEvaluator"))))
}
