// Command distgen writes package runtime/dist from the distributions of package mc,
// so that no density is written twice.
package main

import (
	"fmt"
	"log"
	"os"
	"path"
	"reflect"
	"runtime"
	"strings"

	"github.com/mcgen-dev/mcgen/gen/emit"
	"github.com/mcgen-dev/mcgen/gen/pin"
	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/gen/simplify"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// families lists the distributions of single numbers, with their fields. # marks a count and [] a vector.
var families = []struct {
	constructor reflect.Value
	fields      string
}{
	{of(mc.Normal), "Mu Sigma"}, {of(mc.HalfNormal), "Sigma"}, {of(mc.LogNormal), "Mu Sigma"}, {of(mc.SkewNormal), "Xi Omega Alpha"},
	{of(mc.Cauchy), "Mu Sigma"}, {of(mc.HalfCauchy), "Sigma"}, {of(mc.StudentT), "Nu Mu Sigma"}, {of(mc.HalfStudentT), "Nu Sigma"},
	{of(mc.Laplace), "Mu B"}, {of(mc.LogisticDist), "Mu S"}, {of(mc.Gumbel), "Mu Beta"}, {of(mc.VonMises), "Mu Kappa"},
	{of(mc.Exponential), "Rate"}, {of(mc.Gamma), "Shape Rate"}, {of(mc.ChiSquared), "Nu"}, {of(mc.InvGamma), "Shape Scale"},
	{of(mc.Weibull), "Shape Scale"}, {of(mc.Pareto), "Xmin Alpha"}, {of(mc.Uniform), "Lower Upper"}, {of(mc.Beta), "A B"},
	{of(mc.Bernoulli), "P"}, {of(mc.BernoulliLogit), "Eta"}, {of(mc.Binomial), "N# P"}, {of(mc.BinomialLogit), "N# Eta"},
	{of(mc.BetaBinomial), "N# A B"}, {of(mc.Poisson), "Lambda"}, {of(mc.PoissonLog), "Eta"}, {of(mc.NegBinomial), "Mu Phi"},
	{of(mc.NegBinomialLog), "Eta Phi"}, {of(mc.Geometric), "P"}, {of(mc.DiscreteUniform), "Lower# Upper#"},
	{of(mc.Categorical), "P[]"}, {of(mc.CategoricalLogit), "Eta[]"}, {of(mc.OrderedLogistic), "Eta Cuts[]"},
	{of(mc.OrderedProbit), "Eta Cuts[]"},
}

var of = reflect.ValueOf

func main() {
	var all []emit.Family
	for _, f := range families {
		family, err := describe(f.constructor, strings.Fields(f.fields))
		if err != nil {
			log.Fatal(err)
		}
		all = append(all, family)
	}
	source, err := emit.Families("dist", all)
	if err == nil {
		err = os.WriteFile("dist_gen.go", source, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// describe builds a model in which a distribution's arguments, and a value, are parameters, and takes its density and its draw.
func describe(constructor reflect.Value, fields []string) (emit.Family, error) {
	name := strings.TrimPrefix(path.Ext(runtime.FuncForPC(constructor.Pointer()).Name()), ".")
	model, err := mc.Build(name, func(m *mc.Model) {
		var args []reflect.Value
		for _, field := range fields {
			var over []mc.Dim
			if strings.HasSuffix(field, "[]") {
				over = append(over, m.Dim("K"))
			}
			arg := m.Param(strings.TrimRight(field, "#[]"), mc.Normal(0, 1), over...)
			if strings.HasSuffix(field, "#") {
				arg = mc.Floor(arg)
			}
			args = append(args, of(arg))
		}
		dist := constructor.Call(args)[0].Interface().(mc.Dist)
		m.Deterministic("logp", dist.LogProb(m.Param("x", mc.Normal(0, 1))))
		m.Param("draw", dist)
	})
	if err != nil {
		return emit.Family{}, fmt.Errorf("%s: %w", name, err)
	}
	p, err := plan.New(model)
	if err != nil {
		return emit.Family{}, err
	}
	draw := model.Params[len(fields)+1]
	results := simplify.Run([]*ir.Node{pin.New().At(model.Deterministics[0].Value, nil), draw.Draw})
	family := emit.Family{Name: name, Order: p.Order, Value: model.Params[len(fields)].Value, Discrete: draw.Discrete(),
		NeedsSome: len(model.Checks) > 0, LogProb: results[0], Draw: results[1]}
	for _, arg := range model.Params[:len(fields)] {
		family.Fields = append(family.Fields, arg.Value)
	}
	return family, nil
}
