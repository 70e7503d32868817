package emit

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// A model is one model that is being printed, with the names given out so far.
type model struct {
	*ir.Model
	plan     *plan.Plan
	loops    *lower.Model
	packages []string // the names of the imports, which variables must not hide

	evaluator         string            // the unexported type
	dataFields        map[string]string // by the model's name for each
	variableFields    map[string]string
	observationFields map[string]string

	members *namer // of the model struct
	fields  map[*lower.Array]string
	indexes map[*lower.Index]string
	sizes   map[*ir.Dim]string
	spans   map[string]string // each variable's field in the layout struct
	funcs   []string          // the externals' fields

	lengths map[*ir.Dim]jen.Code // sizes that are no field of the model

	evaluatorMembers *namer
	methodNames      map[*plan.Program]string
	mentioned        bool // the function being printed uses the model

	workspace workspace
	budget    budget
}

func newModel(p *plan.Plan, loops *lower.Model, packages []string) *model {
	m := &model{Model: p.Model, plan: p, loops: loops, packages: packages,
		members: newNamer("base", "at", "params", "read", "prepare", "layOut", "newEvaluator"),
		fields:  map[*lower.Array]string{}, indexes: map[*lower.Index]string{}, sizes: map[*ir.Dim]string{}, spans: map[string]string{},
		workspace: workspace{byShape: map[string][]int{}}}
	m.nameMembers()

	var inputs, variables []string
	for _, field := range m.dataStruct() {
		inputs = append(inputs, field.name)
	}
	spans := newNamer()
	for _, v := range m.variables() {
		variables, m.spans[v.name] = append(variables, v.name), spans.fresh(private(v.name))
	}
	var observations []string
	for _, t := range plan.Observations(m.Model) {
		observations = append(observations, t.Name)
		for _, name := range []string{plan.PredictedName(t), plan.PointwiseName(t)} {
			m.spans[name] = spans.fresh(private(name))
		}
	}
	m.observationFields = exportedNames(observations)
	m.dataFields, m.variableFields = exportedNames(inputs, "UnmarshalJSON"), exportedNames(variables, m.Name+"Params")
	return m
}

func (m *model) nameMembers() {
	for _, d := range m.Graph.Dims {
		if _, fixed := d.FixedRoom(); d.Of == nil && !fixed {
			m.sizes[d] = m.members.fresh(private("size_" + d.Name))
		}
	}
	for _, field := range m.loops.Fields {
		m.fields[field] = m.members.fresh(private(hint(field)))
	}
	for _, index := range m.loops.Indexes {
		m.indexes[index] = m.members.fresh(private(hint(index.Positions) + "_index"))
	}
	m.evaluatorMembers, m.methodNames = newNamer("m", "terms", "block", "scratch", "kept", "rows", "state", "live"), map[*plan.Program]string{}
	for _, r := range m.loops.Routines {
		if m.methodNames[r.Program] = string(r.Kind); r.Kind == plan.Piece {
			m.methodNames[r.Program] = m.evaluatorMembers.fresh(private(r.Name))
		}
	}
	for _, name := range m.Externals {
		m.funcs = append(m.funcs, m.members.fresh(private(name)))
	}
}

// claimNames takes the model's package-level names.
func (m *model) claimNames(top *namer) error {
	if !token.IsIdentifier(m.Name) {
		return fmt.Errorf("%q cannot name a model: it is not a Go identifier", m.Name)
	}
	for _, name := range []string{m.Name + "Data", m.Name + "Params", m.Name + "Draw", m.Name + "Prediction", m.Name + "Model", "New" + m.Name} {
		if top.fresh(name) != name {
			return fmt.Errorf("the model %s needs the name %s, which the package already declares; rename one of them", m.Name, name)
		}
	}
	m.evaluator = top.fresh(private(m.Name + "Evaluator"))
	m.packages = append(slices.Clone(m.packages), m.evaluator)
	return nil
}

// declarations lists the model's part of the file: what users call, then the density, then the machinery.
func (m *model) declarations() []jen.Code {
	var routines []jen.Code
	for _, r := range m.loops.Routines {
		routines = append(routines, m.routine(r)...)
	}
	binding := m.binding()
	return slices.Concat(m.publicTypes(), []jen.Code{m.modelType(), m.constructor()}, m.methods(), m.simulationMethods(), m.evaluatorType(), routines, m.splitMethods(), m.jumpMethods(), binding)
}

func (m *model) receiver() *jen.Statement { return jen.Id("m").Op("*").Id(m.Name + "Model") }

func floats() *jen.Statement { return jen.Index().Float64() }

func (m *model) modelType() jen.Code {
	members := []jen.Code{
		jen.Id("base").Op("*").Qual(bindPath, "Model"),
		jen.Id("at").StructFunc(func(g *jen.Group) {
			for _, v := range m.variables() {
				g.Id(m.spans[v.name]).Qual(targetPath, "Variable")
			}
			for _, t := range plan.Observations(m.Model) {
				g.List(jen.Id(m.spans[plan.PredictedName(t)]), jen.Id(m.spans[plan.PointwiseName(t)])).Qual(targetPath, "Variable")
			}
		}),
		jen.Empty(),
	}
	for _, d := range m.Graph.Dims {
		if name, ok := m.sizes[d]; ok {
			members = append(members, jen.Id(name).Int())
		}
	}
	members = append(members, jen.Empty())
	for _, field := range m.loops.Fields {
		members = append(members, m.member(field))
	}
	for _, index := range m.loops.Indexes {
		members = append(members, jen.Id(m.indexes[index]).Op("*").Qual(vecPath, "Index"))
	}
	for _, name := range m.funcs {
		members = append(members, jen.Id(name).Qual(externalPath, "Func"))
	}
	return doc("%sModel is the model %[1]s with its data. It is immutable and safe to share.", m.Name).
		Type().Id(m.Name + "Model").Struct(members...)
}

// maxDefinition is the longest formula that describes a field.
const maxDefinition = 60

func (m *model) member(field *lower.Array) jen.Code {
	member, note := jen.Id(m.fields[field]), ""
	switch {
	case field.Node.Op == ir.SortRows:
		return member.Op("*").Qual(shrinkPath, "Sorted")
	case field.Node.Type == ir.Table:
		return member.Op("*").Qual(shrinkPath, "Rows")
	case len(field.Axes) == 0:
		member.Float64()
	default:
		member.Add(floats())
		note = "over " + ir.Dims(field.Axes).String()
	}
	if text := ir.Definition(field.Node); field.Node.Op != ir.Read && !field.Node.Op.Shrinks() && len(text) <= maxDefinition {
		if note != "" {
			text += ", "
		}
		note = text + note
	}
	if note != "" {
		member.Comment("// " + oneLine(note))
	}
	return member
}
