package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/ir"
)

// methods lists what users call on the model.
func (m *model) methods() []jen.Code {
	params, draw := m.Name+"Params", m.Name+"Draw"
	base := func(method string, args ...jen.Code) *jen.Statement {
		return jen.Id("m").Dot("base").Dot(method).Call(args...)
	}
	method := func(name, summary string, args ...jen.Code) *jen.Statement {
		return doc("%s %s", name, summary).Func().Params(m.receiver()).Id(name).Params(args...)
	}
	returns := func(results ...jen.Code) jen.Code { return jen.Block(jen.Return(results...)) }
	toParams := func(row jen.Code) jen.Code { return jen.Id("m").Dot("params").Call(row) }

	variables := m.variables()
	var fields []jen.Code
	for _, v := range variables[:len(m.Params)] {
		fields = append(fields, jen.Id("p").Dot(m.variableFields[v.name]))
	}
	return []jen.Code{
		method("Name", "is the name of the model's function.").String().Add(returns(base("Name"))),
		method("Dim", "is the length of the unconstrained vector.").Int().Add(returns(base("Dim"))),
		method("Variables", "lists the parameters and then the deterministics.").
			Index().Qual(targetPath, "Variable").Add(returns(base("Variables"))),
		method("Labels", "returns the labels of the named dim, or nil if it has none.", jen.Id("dim").String()).
			Index().String().Add(returns(base("Labels", jen.Id("dim")))),
		method("Evaluator", "returns a new evaluator of the unconstrained density, for use by one goroutine.").
			Qual(targetPath, "Evaluator").Add(returns(jen.Id("m").Dot("newEvaluator").Call())),
		method("Constrain", "returns the parameters at the unconstrained vector q, whose length must be Dim().", jen.Id("q").Add(floats())).
			Id(params).Add(returns(toParams(base("Constrain", jen.Id("q"))))),
		method("Unconstrain", "is the inverse of Constrain. It refuses a wrong shape, or a value outside its support.", jen.Id("p").Id(params)).
			Params(floats(), jen.Error()).Add(returns(base("Unconstrain", fields...))),
		method("LogDensity", "returns the joint log density at p, with all constants and no Jacobian, and its gradient in each parameter. "+
			"It is -Inf outside the support, and an error only for a wrong shape.", jen.Id("p").Id(params)).
			Params(jen.Id("logp").Float64(), jen.Id("grad").Id(params), jen.Err().Error()).Block(
			jen.List(jen.Id("logp"), jen.Id("row"), jen.Err()).Op(":=").Add(base("LogDensity", fields...)),
			jen.Return(jen.Id("logp"), toParams(jen.Id("row")), jen.Err())),
		method("Draw", "copies a row of a fit into a draw that the caller may keep.", jen.Id("row").Add(floats())).
			Id(draw).Add(returns(m.fromRow(draw, variables[len(m.Params):], jen.Id(params).Op(":").Add(toParams(jen.Id("row")))))),
		jen.Func().Params(m.receiver()).Id("params").Params(jen.Id("row").Add(floats())).
			Id(params).Add(returns(m.fromRow(params, variables[:len(m.Params)]))),
		method("Rewrites", "says, a line each, how binding has shortened the data without changing the density.").
			Index().String().Add(returns(base("Rewrites"))),
		method("GradientCost", "is a rough count of the arithmetic in one gradient, which warm-up weighs.").
			Float64().Add(returns(m.cost(func(ir.Dims) bool { return true }))),
	}
}

// fromRow is a literal of the named struct, with each variable taken from row.
func (m *model) fromRow(structName string, variables []structField, entries ...jen.Code) jen.Code {
	for _, v := range variables {
		entries = append(entries, jen.Id(m.variableFields[v.name]).Op(":").
			Qual(bindPath, "Take").Types(v.goType()).Call(jen.Op("&").Add(m.span(v.name)), jen.Id("row")))
	}
	return jen.Id(structName).Custom(multiline, entries...)
}

var multiline = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

// span is the target.Variable of the named variable.
func (m *model) span(name string) *jen.Statement { return m.self().Dot("at").Dot(m.spans[name]) }
