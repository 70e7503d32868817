package emit

import (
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

// bound binds data to a new model with the given binder.
func (m *model) bound(binder jen.Code) jen.Code {
	return jen.New(jen.Id(m.Name+"Model")).Dot("read").Call(binder, jen.Id("data"))
}

func (m *model) constructor() jen.Code {
	return doc("New%s checks and copies the data, and returns the model bound to it.", m.Name).
		Func().Id("New" + m.Name).Params(m.dataParameter()).Params(m.boundResults()...).
		Block(jen.Return(m.bound(jen.Qual(bindPath, "New").Call(jen.Lit(m.Name)))))
}

func (m *model) dataParameter() jen.Code { return jen.Id("data").Id(m.Name + "Data") }

func (m *model) boundResults() []jen.Code {
	return []jen.Code{jen.Op("*").Id(m.Name + "Model"), jen.Error()}
}

// binding returns the methods that bind data.
func (m *model) binding() (methods []jen.Code) {
	body := slices.Concat(m.declareDims(), m.declareData(),
		[]jen.Code{orReturn(jen.Err().Op(":=").Add(binder("Read")), jen.Nil()), jen.Empty()}, m.copyData())
	method := func(name, summary string, statements []jen.Code) {
		methods = append(methods, doc("%s %s", name, summary).Func().Params(m.receiver()).Id(name).
			Params(jen.Id("b").Op("*").Qual(bindPath, "Binder")).Params(jen.Err().Error()).Block(append(statements, jen.Return(jen.Nil()))...))
		call := jen.Id("m").Dot(name).Call(jen.Id("b"))
		if len(m.Externals) > 0 { // one whose inputs are all data is called here
			call = binder("Guard", jen.Id("m").Dot(name))
		}
		body = append(body, orReturn(jen.Err().Op(":=").Add(call), jen.Nil()))
	}
	name := "prepare"
	for stages := range slices.Chunk(m.loops.Binding, maxStages) {
		method(name, "checks the data, and does once the work that depends on nothing else.", m.stages(stages))
		name = m.members.fresh("prepare")
	}
	method("layOut", "gives each variable its place, and lets go of what only binding needed.", m.layOut())
	read := doc("read binds the data to m.").Func().Params(m.receiver()).Id("read").
		Params(jen.Id("b").Op("*").Qual(bindPath, "Binder"), m.dataParameter()).Params(m.boundResults()...).
		Block(append(body, jen.Return(jen.Id("m"), jen.Nil()))...)
	return append([]jen.Code{read}, methods...)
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
	for _, t := range m.Terms {
		see(t.Axes...)
	}
	for _, stage := range m.loops.Binding {
		if stage.Summary != nil {
			see(stage.Summary.Axes...)
		}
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
	for _, in := range m.plan.NewData.Optional {
		method := "Response"
		if slices.Contains(m.plan.NewData.Summarised, in) {
			method = "SummarisedResponse"
		}
		code = append(code, binder(method, jen.Lit(in.Name)))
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
	code = append(code, m.budget.gate(nil, jen.Nil()))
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
			code = append(code, orReturn(jen.List(m.size(d).code, jen.Err()).Op("=").Add(binder("Settle", jen.Lit(d.Name), f.variable(stage.Size)))), m.budget.gate(d))
		}
		for _, field := range stage.Fields {
			if len(field.Axes) > 0 && !field.Node.Op.Shrinks() {
				code = append(code, f.variable(field).Op("=").Add(m.allocation(field)))
			}
		}
		if a := stage.Summary; a != nil && len(a.Axes) == 0 {
			code = append(code, f.variable(a).Op("=").Add(binder("KeepNumber", f.variable(a))))
		} else if a != nil {
			code = append(code, binder("Keep", append([]jen.Code{f.variable(a)}, dimNames(a.Axes...)...)...))
		}
		body := f.body(stage.Items)
		if stage.Check != nil {
			if responses := m.responses(stage.Check.Holds); len(responses) > 0 {
				body = []jen.Code{jen.If(binder("Has", responses...)).Block(body...)}
			}
		}
		code = append(code, body...)
	}
	return code
}
