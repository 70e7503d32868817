package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/ir"
)

func (s scope) scan(step *lower.Step) []jen.Code {
	body, t := step.Body, step.Node.Axes[0]
	code := s.items(body.Init)
	advance := func(s scope) []jen.Code {
		statements := s.items(body.Step)
		for k, state := range body.States {
			if len(state.Axes) == 0 {
				statements = append(statements, s.element(state).Op("=").Add(s.element(body.Next[k])))
			} else {
				statements = append(statements, jen.Qual(vecPath, "Copy").Call(s.variable(state), s.variable(body.Next[k])))
			}
		}
		return statements
	}
	if step.Node.Op == ir.Scan {
		code = append(code, s.over([]*ir.Dim{t}, advance)...)
	} else {
		counter := jen.Id(s.counter(t))
		code = append(code, jen.For(
			jen.Add(counter).Op(":=").Add(s.extent(t).code).Op("-").Lit(1), jen.Add(counter).Op(">=").Lit(0), jen.Add(counter).Op("--"),
		).Block(advance(s.moved(t, atom(counter)))...))
	}
	for _, state := range body.States {
		if state.Place == lower.Local && !s.used[state] {
			code = append(code, jen.Id("_").Op("=").Add(s.element(state)))
		}
	}
	return code
}

func (s scope) ode(step *lower.Step) []jen.Code {
	body, r := step.Body, step.Node.Recurrence()
	size := literal(0)
	for _, state := range body.States {
		size = size.plus(s.count(state.Axes))
	}
	solver := s.tool("solver", odePath, "Solver", jen.Qual(odePath, "New").Call(size.code, literal(r.RelTol.Value).code,
		literal(r.AbsTol.Value).code, literal(r.MaxSteps.Value).code))

	// The parts of each vector share its name.
	vector := func(hint string, parts ...*lower.Array) *jen.Statement {
		name := s.namer.fresh(hint)
		for _, part := range parts {
			s.names[part] = name
		}
		return jen.Id(name)
	}
	start, t, z, dz := vector("start", body.Starts...), vector("t", body.Clock), vector("z", body.States...), vector("dz", body.Next...)
	rates := jen.Id(s.namer.fresh("rates"))
	return s.over(body.Batch, func(s scope) []jen.Code {
		args := append([]jen.Code{rates, s.number(r.Start).code}, s.arguments(lower.Arg{Kind: lower.Whole, Ref: body.Times, Along: []*ir.Dim{r.Along}})...)
		for _, result := range body.Results {
			args = append(args, s.arguments(lower.Arg{Kind: lower.Whole, Ref: lower.Ref{Array: result}, Along: result.Axes[len(body.Batch):]})...)
		}
		code := append([]jen.Code{jen.Add(start).Op(":=").Add(solver).Dot("Start")}, s.items(body.Init)...)
		return append(code,
			jen.Add(rates).Op(":=").Func().Params(jen.Add(t).Float64(), jen.List(z, dz).Add(floats())).Block(s.items(body.Step)...),
			jen.Add(solver).Dot("Solve").Call(args...))
	})
}
