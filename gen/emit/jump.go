package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// jumpMethods lists what makes an evaluator a jump.Evaluator.
func (m *model) jumpMethods() []jen.Code {
	j := m.plan.Jumps
	if j == nil {
		return nil
	}
	method := func(name, summary string) *jen.Statement {
		return doc("%s %s", name, summary).Func().Params(m.evaluatorReceiver()).Id(name).Params()
	}
	var resize []jen.Code
	for _, p := range j.Sizes {
		resize = append(resize, jen.Add(m.piece(p)).Call(jen.Nil()))
	}
	m.mentioned = false
	description := jen.Op("&").Add(record("Model",
		field{"Sites", list("Site", j.Sites, m.site)},
		field{"Terms", list("Formula", j.Terms, m.formula)},
		field{"Moves", list("Move", j.Moves, m.move)},
		field{"Outs", number(j.Outs)},
		field{"Arrays", ints(j.Arrays, m.largest)}))
	return []jen.Code{
		method("State", "returns the parameters that moves read and change.").Add(floats()).Block(jen.Return(jen.Id("e").Dot("state"))),
		method("Resize", "brings the sizes of the dims up to date with the state.").Block(resize...),
		method("Describe", "lists the programs that the sampler runs for discrete parameters and moves.").
			Op("*").Qual(jumpPath, "Model").Block(append(m.declareSelf(), jen.Return(description))...),
	}
}

// A field is an entry of a struct literal, which is left out if its value is nil.
type field struct {
	name  string
	value jen.Code
}

func entries(fields []field) *jen.Statement {
	var codes []jen.Code
	short := true
	for _, f := range fields {
		if f.value != nil {
			codes = append(codes, jen.Id(f.name).Op(":").Add(f.value))
			short = short && !slices.Contains([]string{"Sites", "Terms", "Reads", "Body", "Block", "Steps", "Writes", "Then", "Prior", "Exists"}, f.name)
		}
	}
	if short {
		return jen.Values(codes...)
	}
	return jen.Custom(multiline, codes...)
}

func record(typeName string, fields ...field) jen.Code {
	return jen.Qual(jumpPath, typeName).Add(entries(fields))
}

func list[T any](typeName string, items []T, describe func(T) []field) jen.Code {
	if len(items) == 0 {
		return nil
	}
	codes := make([]jen.Code, len(items))
	for i, item := range items {
		codes[i] = entries(describe(item))
	}
	return jen.Index().Qual(jumpPath, typeName).Custom(multiline, codes...)
}

func ints[T any](items []T, value func(T) jen.Code) jen.Code {
	if len(items) == 0 {
		return nil
	}
	return jen.Index().Int().ValuesFunc(func(g *jen.Group) {
		for _, item := range items {
			g.Add(value(item))
		}
	})
}

func flag(set bool) jen.Code {
	if !set {
		return nil
	}
	return jen.True()
}

func number(n int) jen.Code { return jen.Lit(n) }

func (m *model) shape(dims []*ir.Dim) jen.Code {
	return ints(dims, func(d *ir.Dim) jen.Code { return m.size(d).code })
}

// largest is a length that holds an array of any of the shapes.
func (m *model) largest(shapes [][]*ir.Dim) jen.Code {
	length, seen := literal(0), map[string]bool{}
	for _, axes := range shapes {
		if key := ir.Dims(axes).String(); !seen[key] {
			length, seen[key] = length.plus(m.count(axes)), true
		}
	}
	return length.code
}

func (m *model) piece(p *plan.Program) jen.Code {
	if p == nil {
		return nil
	}
	return jen.Id("e").Dot(m.methodNames[p])
}

func (m *model) site(s plan.Site) []field {
	var exists jen.Code
	if s.Presence != nil {
		exists = jen.Op("&").Add(record("Formula", m.formula(*s.Presence)...))
	}
	return []field{
		{"Discrete", flag(s.Discrete())}, {"Rough", flag(s.Rough)}, {"Simplex", flag(s.Simplex)}, {"Whole", flag(s.Whole)},
		{"Resizes", flag(s.SizesDims)}, {"Shape", m.shape(s.Shape)}, {"Unit", m.count(s.Unit).code},
		{"Length", m.piece(s.Length)}, {"SizedBy", ints(s.SizedBy, number)}, {"Exists", exists},
		{"Bounds", m.piece(s.Bounds)}, {"Draw", m.piece(s.Draw)}, {"Prior", m.piece(s.Prior)},
	}
}

func (m *model) formula(f plan.Formula) []field {
	return []field{{"Whole", m.piece(f.Whole)}, {"Row", m.piece(f.Row)}, {"Rows", m.piece(f.Rows)}, {"Shape", m.shape(f.Shape)},
		{"Reads", list("Access", f.Reads, func(a plan.Access) []field {
			var elements jen.Code
			if a.Elements != nil {
				elements = m.self().Dot(m.fields[m.loops.Elements[a.Elements]])
			}
			return []field{{"Site", number(a.Site)}, {"Elements", elements}}
		})}}
}

func (m *model) move(move plan.Move) []field {
	return []field{
		{"Name", jen.Lit(move.Name)}, {"Source", jen.Lit(move.Pos.String())}, {"Tuned", flag(move.Scale != nil)},
		{"Aux", list("Aux", move.Aux, func(in *ir.Input) []field {
			return []field{{"Name", jen.Lit(in.Name)}, {"Discrete", flag(in.Kind == ir.IntVariable)}}
		})},
		{"Body", m.moveBlock(move.Block)},
		{"Shortcuts", list("Shortcut", move.Shortcuts, func(s plan.Shortcut) []field {
			branches := jen.Index().Bool().ValuesFunc(func(g *jen.Group) {
				for _, taken := range s.Branches {
					g.Lit(taken)
				}
			})
			return []field{{"Branches", branches}, {"Block", m.moveBlock(s.Block)}, {"Rest", ints(s.Rest, number)}}
		})},
	}
}

func (m *model) moveBlock(b *plan.Block) jen.Code {
	result := func(r plan.Result) jen.Code {
		return record("Result", field{"Array", flag(r.Array)}, field{"Index", number(r.Index)})
	}
	return record("Block",
		field{"Steps", list("Step", b.Steps, func(s plan.Step) []field {
			if s.Test == nil {
				return []field{{"Aux", number(s.Aux)}, {"Draw", m.piece(s.Draw)}, {"LogQ", m.piece(s.LogQ)}}
			}
			return []field{{"Test", m.piece(s.Test)}, {"Then", jen.Op("&").Add(m.moveBlock(s.Then))}, {"Else", jen.Op("&").Add(m.moveBlock(s.Else))}}
		})},
		field{"Apply", m.piece(b.Apply)},
		field{"Writes", list("Write", b.Writes, func(w plan.Write) []field {
			return []field{{"Op", jen.Qual(jumpPath, string(w.Edit))}, {"Target", number(w.Target)}, {"Position", number(w.Position)}, {"Value", result(w.Value)}}
		})},
		field{"Reads", list("Read", b.Reads, func(r plan.Read) []field {
			element := number(r.Element)
			if r.Element == plan.NoIndex {
				element = jen.Qual(jumpPath, "All")
			}
			return []field{{"Aux", flag(r.Aux)}, {"Target", number(r.Target)}, {"Element", element}}
		})},
		field{"Partials", list("Partial", b.Partials, func(p plan.Partial) []field {
			return []field{{"Write", number(p.Write)}, {"Read", number(p.Read)}, {"Value", result(p.Value)}, {"Diagonal", flag(p.Diagonal)}}
		})})
}
