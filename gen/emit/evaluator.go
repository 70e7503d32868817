package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
)

// A workspace is the memory that an evaluator owns. Its methods run one at a
// time, so they share slices of the same shape.
type workspace struct {
	scratch []*lower.Array // one example of each slice
	byShape map[string][]int
	tools   []tool
}

// A tool is a solver or the like that an evaluator holds.
type tool struct {
	name        string
	kind, value jen.Code
}

func shapeOf(a *lower.Array) string {
	ids := make([]int, len(a.Axes))
	for i, d := range a.Axes {
		ids[i] = d.Root().ID
	}
	slices.Sort(ids)
	return fmt.Sprint(ids, a.InBlock != nil)
}

// scratch declares name as a slice for a: one of the evaluator's or, while binding, a new one.
func (f *function) scratch(name string, a *lower.Array) []jen.Code {
	if f.routine == nil {
		f.budget.need(a.Axes).held += copies(a)
		return []jen.Code{jen.Id(name).Op(":=").Add(f.allocation(a))}
	}
	w, r := &f.workspace, f.routine
	if _, placed := r.slices[a]; !placed {
		shape := shapeOf(a)
		if r.taken[shape] == len(w.byShape[shape]) {
			w.byShape[shape], w.scratch = append(w.byShape[shape], len(w.scratch)), append(w.scratch, a)
		}
		r.slices[a] = w.byShape[shape][r.taken[shape]]
		r.taken[shape]++
	}
	return []jen.Code{jen.Id(name).Op(":=").Id("e").Dot("scratch").Index(jen.Lit(r.slices[a]))}
}

func (m *model) allocation(a *lower.Array) jen.Code {
	return jen.Qual(vecPath, "Make").Call(m.stride(a, -1).code)
}

func orReturn(statement jen.Code, results ...jen.Code) jen.Code {
	return jen.If(statement, jen.Err().Op("!=").Nil()).Block(jen.Return(append(results, jen.Err())...))
}

// tool returns a value of the named type that the evaluator keeps or, while binding, a new one.
func (f *function) tool(hint, pkg, typeName string, value jen.Code) jen.Code {
	if f.routine == nil {
		name := jen.Id(f.namer.fresh(hint))
		f.pending = append(f.pending, jen.Add(name).Op(":=").Add(value))
		return name
	}
	name := f.evaluatorMembers.fresh(hint)
	f.workspace.tools = append(f.workspace.tools, tool{name, jen.Op("*").Qual(pkg, typeName), value})
	return jen.Id("e").Dot(name)
}

// readersGuide stands above the evaluator's methods, and explains what all of them share.
const readersGuide = `//
// Start with LogDensity, which is the model in plain loops. In all the methods:
//   - q is the unconstrained vector and row holds the natural scale; Free and Row are places in them.
//   - dX is a derivative in x, or a step towards one. Work that several derivatives share is
//     named after, and stands under, the first that needs it.
//   - Constants are folded: 0.9189385332046727 is log √(2π).
//   - Weigh(a, b) is a*b, but 0 if either is; RejectNaN turns NaN into -Inf.
//   - A vec kernel works on the rows from lo to hi, and writes any vector result to its first argument.`

func (m *model) evaluatorType() []jen.Code {
	var temps, spills int
	for _, r := range m.loops.Routines {
		temps, spills = max(temps, r.Temps), max(spills, r.Spills)
	}
	members := []jen.Code{m.receiver(), jen.Id("terms").Index(jen.Lit(len(m.AllTerms()))).Float64()}
	values := []jen.Code{jen.Id("m").Op(":").Id("m")}
	slicesOf := func(name string, makers []jen.Code) {
		if kind := jen.Index(jen.Lit(len(makers))).Add(floats()); len(makers) > 0 {
			members = append(members, jen.Id(name).Add(kind))
			values = append(values, jen.Id(name).Op(":").Add(kind).Custom(multiline, makers...))
		}
	}
	slicesOf("block", slices.Repeat([]jen.Code{jen.Qual(vecPath, "Make").Call(blockSize().code)}, temps))
	var scratch []jen.Code
	for _, a := range m.workspace.scratch {
		scratch = append(scratch, m.allocation(a))
	}
	slicesOf("scratch", scratch)
	if d := m.plan.Split; d != nil {
		members = append(members, jen.Id("rows").Qual(targetPath, "Span").Comment("// all of them, unless threads share them"))
		values = append(values, jen.Id("rows").Op(":").Qual(targetPath, "Span").Values(jen.Id("End").Op(":").Add(m.size(d).code)))
	}
	if spills > 0 {
		members = append(members, jen.Id("kept").Index(jen.Lit(spills)).Float64())
	}
	for _, t := range m.workspace.tools {
		members, values = append(members, jen.Id(t.name).Add(t.kind)), append(values, jen.Id(t.name).Op(":").Add(t.value))
	}
	construct := []jen.Code{jen.Return(jen.Op("&").Id(m.evaluator).Custom(multiline, values...))}
	if j := m.plan.Jumps; j != nil {
		members = append(members, jen.Id("state").Add(floats()), jen.Id("live").Index(jen.Lit(len(j.Sizes))).Float64().Comment("// the current sizes"))
		values = append(values, jen.Id("state").Op(":").Id("m").Dot("base").Dot("NewState").Call())
		construct = []jen.Code{
			jen.Id("e").Op(":=").Op("&").Id(m.evaluator).Custom(multiline, values...), jen.Id("e").Dot("Resize").Call(), jen.Return(jen.Id("e"))}
	}
	return []jen.Code{
		doc("%s computes the density of %s. It owns all the memory that this needs.", m.evaluator, m.Name).
			Comment(readersGuide).Line().Type().Id(m.evaluator).Struct(members...),
		jen.Func().Params(m.receiver()).Id("newEvaluator").Params().Qual(bindPath, "Evaluator").
			Block(construct...),
		doc("Terms splits LogProb into the model's terms.").
			Func().Params(m.evaluatorReceiver()).Id("Terms").Params(jen.Id("q").Add(floats())).Index().Qual(targetPath, "Term").Block(
			jen.Id("e").Dot("LogProb").Call(jen.Id("q")),
			jen.Return(jen.Id("e").Dot("m").Dot("base").Dot("Terms").Call(allTerms()))),
		doc("Shares returns the terms that LogProb or LogDensity last added up.").
			Func().Params(m.evaluatorReceiver()).Id("Shares").Params().Add(floats(), returns(allTerms())),
	}
}

func allTerms() jen.Code { return jen.Id("e").Dot("terms").Index(jen.Empty(), jen.Empty()) }

func (m *model) evaluatorReceiver() jen.Code { return jen.Id("e").Op("*").Id(m.evaluator) }
