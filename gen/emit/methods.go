package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/ir"
)

func base(method string, args ...jen.Code) *jen.Statement {
	return jen.Id("m").Dot("base").Dot(method).Call(args...)
}

func returns(results ...jen.Code) jen.Code { return jen.Block(jen.Return(results...)) }

func toParams(row jen.Code) jen.Code { return jen.Id("m").Dot("params").Call(row) }

func (m *model) method(name, summary string, args ...jen.Code) *jen.Statement {
	return doc("%s %s", name, summary).Func().Params(m.receiver()).Id(name).Params(args...)
}

// paramFields lists the fields of the parameters p.
func (m *model) paramFields() (fields []jen.Code) {
	for _, p := range m.Params {
		fields = append(fields, jen.Id("p").Dot(m.variableFields[p.Name]))
	}
	return fields
}

// methods lists what users call on the model.
func (m *model) methods() []jen.Code {
	params, draw := m.Name+"Params", m.Name+"Draw"
	method := m.method
	variables := m.variables()
	fields := m.paramFields()
	return []jen.Code{
		method("Name", "is the name of the model's function.").String().Add(returns(base("Name"))),
		method("Dim", "is the length of the unconstrained vector.").Int().Add(returns(base("Dim"))),
		method("Variables", "lists the parameters and then the deterministics.").
			Index().Qual(targetPath, "Variable").Add(returns(base("Variables"))),
		method("Info", "describes the model's variables and terms. It prints as a summary.").Op("*").Qual(targetPath, "Info").Add(returns(base("Info"))),
		method("Labels", "returns the labels of the named dim, or nil if it has none.", jen.Id("dim").String()).
			Index().String().Add(returns(base("Labels", jen.Id("dim")))),
		method("Evaluator", "returns a new evaluator of the unconstrained density, for use by one goroutine.").
			Qual(targetPath, "Evaluator").Add(returns(jen.Id("m").Dot("newEvaluator").Call())),
		method("Constrain", "returns the parameters at the unconstrained vector q, whose length must be Dim().", jen.Id("q").Add(floats())).
			Id(params).Add(returns(toParams(base("Constrain", jen.Id("q"))))),
		method("Unconstrain", "is the inverse of Constrain. It refuses a wrong shape, or a value outside its support.", jen.Id("p").Id(params)).
			Params(floats(), jen.Error()).Add(returns(base("Unconstrain", fields...))),
		method("LogDensity", "returns the joint log density at p, with all constants and no Jacobian, and its gradient in each parameter. "+
			"It is -Inf outside the support, and an error only for a wrong shape or a panic in an External.", jen.Id("p").Id(params)).
			Params(jen.Id("logp").Float64(), jen.Id("grad").Id(params), jen.Err().Error()).Block(
			jen.List(jen.Id("logp"), jen.Id("row"), jen.Err()).Op(":=").Add(base("LogDensity", fields...)),
			jen.Return(jen.Id("logp"), toParams(jen.Id("row")), jen.Err())),
		method("LogJoint", "is the value of LogDensity.", jen.Id("p").Id(params)).Params(jen.Id("logp").Float64(), jen.Err().Error()).Block(
			jen.List(jen.Id("logp"), jen.Id("_"), jen.Err()).Op("=").Id("m").Dot("LogDensity").Call(jen.Id("p")), jen.Return(jen.Id("logp"), jen.Err())),
		method("Gradient", "is the gradient of LogDensity.", jen.Id("p").Id(params)).Params(jen.Id("grad").Id(params), jen.Err().Error()).Block(
			jen.List(jen.Id("_"), jen.Id("grad"), jen.Err()).Op("=").Id("m").Dot("LogDensity").Call(jen.Id("p")), jen.Return(jen.Id("grad"), jen.Err())),
		method("Terms", "returns each term's share of LogDensity.", jen.Id("p").Id(params)).
			Params(jen.Index().Qual(targetPath, "Term"), jen.Error()).Add(returns(base("TermsAt", fields...))),
		method("Derive", "returns the parameters with their deterministics.", jen.Id("p").Id(params)).Params(jen.Id(draw), jen.Error()).Block(
			jen.List(jen.Id("row"), jen.Err()).Op(":=").Add(base("Derive", fields...)), jen.Return(jen.Id("m").Dot("Draw").Call(jen.Id("row")), jen.Err())),
		method("Draw", "copies a row of a fit into a draw that the caller may keep.", jen.Id("row").Add(floats())).
			Id(draw).Add(returns(m.fromRow(draw, m.variableFields, variables[len(m.Params):], jen.Id(params).Op(":").Add(toParams(jen.Id("row")))))),
		jen.Func().Params(m.receiver()).Id("params").Params(jen.Id("row").Add(floats())).
			Id(params).Add(returns(m.fromRow(params, m.variableFields, variables[:len(m.Params)]))),
		method("Rewrites", "says, a line each, how binding has shortened the data without changing the density.").
			Index().String().Add(returns(base("Rewrites"))),
		method("Memory", "estimates the bytes that the model holds, and those that each evaluator adds.").
			Params(jen.List(jen.Id("held"), jen.Id("perEvaluator")).Float64()).Add(returns(base("Memory"))),
		method("GradientCost", "is a rough count of the arithmetic in one gradient, which warm-up weighs.").
			Float64().Add(returns(m.cost(func(ir.Dims) bool { return true }))),
	}
}

// simulationMethods lists the methods for prediction.
func (m *model) simulationMethods() []jen.Code {
	prediction := m.Name + "Prediction"
	fit := jen.Id("fit").Op("*").Qual(mcmcPath, "Fit").Types(jen.Id(m.Name + "Draw"))
	drawsOf := func(name string) jen.Code { return jen.Op("*").Qual(predictPath, "Draws").Types(jen.Id(name)) }
	predict := func(function string, args ...jen.Code) jen.Code {
		return returns(jen.Qual(predictPath, function).Call(append([]jen.Code{jen.Id("m")}, args...)...))
	}
	trace, seed, convert := jen.Id("fit").Dot("Trace"), jen.Id("seed"), jen.Id("m").Dot("Prediction")
	return []jen.Code{
		m.method("ForNewData", "returns the model bound to new rows, to predict them. Responses may be left out, "+
			"and summaries of the fitted rows, such as the mean of a predictor, keep their values.", m.dataParameter()).
			Params(m.boundResults()...).Add(returns(m.bound(base("ForNewData")))),
		m.method("ForPrior", "returns the model bound to data that may leave out the responses, for PredictPrior alone. It may be called on nil.", m.dataParameter()).
			Params(m.boundResults()...).Add(returns(m.bound(jen.Qual(bindPath, "ForPrior").Call(jen.Lit(m.Name))))),
		m.method("Predict", "draws the observations once for each draw of the fit.", fit, jen.Add(seed).Uint64()).
			Params(drawsOf(prediction), jen.Error()).Add(predict("Posterior", trace, seed, convert)),
		m.method("PredictPrior", "draws the parameters from their priors, and the observations given each draw.", jen.Id("draws").Int(), jen.Add(seed).Uint64()).
			Params(drawsOf(m.Name+"Draw"), drawsOf(prediction), jen.Error()).Add(predict("Prior", jen.Id("draws"), seed, jen.Id("m").Dot("Draw"), convert)),
		m.method("LogLik", "is the log likelihood of each observation at each draw of the fit.", fit).
			Params(jen.Op("*").Qual(predictPath, "LogLik"), jen.Error()).Add(predict("Pointwise", trace)),
		m.method("Prediction", "copies a row of predictions into a value that the caller may keep.", jen.Id("row").Add(floats())).
			Id(prediction).Add(returns(m.fromRow(prediction, m.observationFields, m.predictions()))),
	}
}

// fromRow is a literal of the named struct, with each variable taken from row.
func (m *model) fromRow(structName string, names map[string]string, variables []structField, entries ...jen.Code) jen.Code {
	for _, v := range variables {
		entries = append(entries, jen.Id(names[v.name]).Op(":").
			Qual(bindPath, "Take").Types(v.goType()).Call(jen.Op("&").Add(m.span(v.span)), jen.Id("row")))
	}
	return jen.Id(structName).Custom(multiline, entries...)
}

var multiline = jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}

// span is the target.Variable of the named variable.
func (m *model) span(name string) *jen.Statement { return m.self().Dot("at").Dot(m.spans[name]) }
