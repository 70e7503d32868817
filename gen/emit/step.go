package emit

import (
	"math"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/ir"
)

func (s scope) step(step *lower.Step) []jen.Code {
	switch step.Kind {
	case lower.Kernel:
		return s.kernel(step)
	case lower.Pair:
		return s.pair(step)
	case lower.Term:
		return s.term(step)
	case lower.Check:
		return []jen.Code{s.check(step.Check)}
	case lower.Recurrence:
		if step.Node.Op == ir.ODE {
			return s.ode(step)
		}
		return s.scan(step)
	case lower.Call:
		return s.call(step)
	case lower.Shrink:
		if why, ok := shrinkings[step.Node.Op]; ok {
			return []jen.Code{comment("%s", why), s.shrink(step)}
		}
		return []jen.Code{s.shrink(step)}
	}
	if s.blocked == nil {
		return []jen.Code{s.store(step)}
	}
	s.lane = atom(jen.Id("i"))
	s = s.moved(s.blocked, s.position(s.blocked).plus(s.lane))
	return []jen.Code{jen.For(jen.Id("i").Op(":=").Range().Add(blockLength())).Block(s.store(step))}
}

// store prints an Assign or a Fold.
func (s scope) store(step *lower.Step) jen.Code {
	value, a := s.number(step.Node), step.Dest.Array
	switch {
	case step.Kind == lower.Fold:
		return s.to(step.Dest).fold(a, value.code)
	case a.Place == lower.Local && value.constant:
		return jen.Id(s.name(a)).Op(":=").Float64().Call(value.code)
	case a.Place == lower.Local:
		return jen.Id(s.name(a)).Op(":=").Add(value.code)
	case a.Place == lower.InSlot && len(a.Axes) == 0:
		return s.slot(a.Slot).Op("=").Add(value.code)
	}
	return s.to(step.Dest).element(a).Op("=").Add(value.code)
}

func (s scope) fold(a *lower.Array, value jen.Code) jen.Code {
	if a.Fold == ir.Sum {
		return s.element(a).Op("+=").Add(value)
	}
	return s.element(a).Op("=").Qual(specialPath, "Max").Call(s.element(a), value)
}

func (s scope) allArguments(args []lower.Arg) []jen.Code {
	var codes []jen.Code
	for _, arg := range args {
		codes = append(codes, s.arguments(arg)...)
	}
	return codes
}

func (s scope) kernel(step *lower.Step) []jen.Code {
	args := s.allArguments(step.Args)
	if step.Index != nil {
		return []jen.Code{s.self().Dot(s.indexes[step.Index]).Dot(step.Name).Call(append(args, jen.Id("lo"))...)}
	}
	call := jen.Qual(vecPath, step.Name).Call(args...)
	if len(step.Returns) <= 1 {
		if len(step.Returns) == 1 {
			call = jen.Add(s.fold(step.Returns[0], call))
		}
		if formula := s.formula(step, args); formula != "" {
			call.Comment(oneLine(formula))
		}
		return []jen.Code{call}
	}
	var parts, folds []jen.Code
	for _, a := range step.Returns {
		part := jen.Id(s.namer.fresh("dot"))
		parts, folds = append(parts, part), append(folds, s.fold(a, part))
	}
	return append([]jen.Code{jen.List(parts...).Op(":=").Add(call)}, folds...)
}

func (s scope) pair(step *lower.Step) []jen.Code {
	call := jen.Qual(specialPath, "SoftplusLogistic").Call(s.number(step.Node).code)
	var names, spills []jen.Code
	for _, a := range step.Returns {
		if names = append(names, jen.Id(s.name(a))); a.Place == lower.Spill {
			spills = append(spills, s.element(a).Op("=").Id(s.names[a]))
		}
	}
	return append([]jen.Code{jen.List(names...).Op(":=").Add(call)}, spills...)
}

func (s scope) term(step *lower.Step) (code []jen.Code) {
	share, value := jen.Id("logp"), s.number(step.Node)
	switch {
	case signatures[s.routine.Kind].itemised:
		share = jen.Id("e").Dot("terms").Index(jen.Lit(step.TermIndex))
		code = append(code, jen.Add(share).Op("=").Qual(specialPath, "RejectNaN").Call(value.code))
	case value.opposite != nil:
		code = append(code, jen.Add(share).Op("-=").Add(value.opposite.code))
	case !value.is(0):
		code = append(code, jen.Add(share).Op("+=").Add(value.code))
	}
	if !step.Faults.Is(0) {
		code = append(code, jen.If(s.anyFault(step.Faults).code).Block(jen.Add(share).Op("=").Add(literal(math.Inf(-1)).code)))
	}
	return code
}

// anyFault spells "some of these counts is not 0".
func (s scope) anyFault(counts *ir.Node) expr {
	if counts.Op == ir.Add && s.reads[counts] == nil && counts.Args[0].Range.Lo >= 0 && counts.Args[1].Range.Lo >= 0 {
		return infix(s.anyFault(counts.Args[0]), ir.Or, s.anyFault(counts.Args[1]))
	}
	return s.condition(counts)
}

func (s scope) check(check *ir.Check) jen.Code {
	at := jen.Nil()
	if len(check.Axes) > 0 {
		at = jen.Index().Int().ValuesFunc(func(g *jen.Group) {
			for _, d := range check.Axes {
				g.Add(s.position(d).code)
			}
		})
	}
	args := []jen.Code{jen.Lit(check.Pos.String()), jen.Lit(check.Subject), at, s.number(check.Value).code, jen.Lit(check.Want)}
	return jen.If(not(s.condition(check.Holds)).code).Block(
		jen.Return(jen.Qual(bindPath, "Refuse").Call(append(args, s.numbers(check.Bounds)...)...)))
}

// goName is the exported Go name of an op: "solve_lower" is SolveLower.
func goName(op ir.Op) string { return strings.TrimPrefix(joined("x_"+string(op)), "x") }

func (s scope) call(step *lower.Step) []jen.Code {
	n := step.Node
	if n.Op == ir.External || n.Op == ir.ExternalGradient {
		caller := s.tool("caller", externalPath, "Caller", jen.Qual(externalPath, "NewCaller").Call(jen.Id("m").Dot(s.funcs[n.Slot])))
		method := map[ir.Op]string{ir.External: "Value", ir.ExternalGradient: "Gradient"}[n.Op]
		return []jen.Code{jen.Add(caller).Dot(method).Call(s.allArguments(step.Args)...)}
	}
	return s.over(step.Body.Batch, func(s scope) []jen.Code {
		return []jen.Code{jen.Qual(linalgPath, goName(n.Op)).Call(append(s.allArguments(step.Args), s.size(n.Shapes[0][0]).code)...)}
	})
}
