package emit

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// A structField is a field of one of the structs that users see.
type structField struct {
	name    string // in the model
	span    string // its place in a row, for what is taken from one
	element *jen.Statement
	axes    []*ir.Dim
	tags    map[string]string
	note    string
}

func (f structField) goType() *jen.Statement {
	t := jen.Null()
	for range f.axes {
		t.Index()
	}
	return t.Add(f.element)
}

func (f structField) declare(goName string) jen.Code {
	tags := map[string]string{"json": f.name}
	for key, value := range f.tags {
		tags[key] = value
	}
	note := f.note
	if len(f.axes) > 0 {
		note = "over " + ir.Dims(f.axes).String()
		if f.note != "" {
			note += ": " + f.note
		}
	}
	field := jen.Id(goName).Add(f.goType()).Tag(tags)
	if note != "" {
		field.Comment("// " + oneLine(note))
	}
	return field
}

func (m *model) dataStruct() []structField {
	var fields []structField
	for _, d := range m.Graph.Dims {
		if d.Size == nil && d.Of == nil {
			fields = append(fields, structField{name: d.Name, element: jen.Int(), note: "a size; 0 infers it",
				tags: map[string]string{"json": d.Name + ",omitempty", "mcgen": "size"}})
		}
	}
	for _, labels := range m.Labels {
		fields = append(fields, structField{name: labels.Name, element: jen.String(), axes: []*ir.Dim{labels.Dim}, note: "its labels"})
	}
	for _, in := range m.Data {
		if in.Kind != ir.GivenData {
			fields = append(fields, dataField(in))
		}
	}
	for _, name := range m.Externals {
		fields = append(fields, structField{name: name, element: jen.Qual(externalPath, "Func"), tags: map[string]string{"json": "-"}})
	}
	return fields
}

func dataField(in *ir.Input) structField {
	f := structField{name: in.Name, element: jen.Int(), axes: in.Axes}
	switch in.Kind {
	case ir.RealData:
		f.element = jen.Float64()
	case ir.GappyData:
		f.element, f.tags, f.note = jen.Float64(), map[string]string{"mcgen": "gaps"}, "NaN where missing"
	case ir.IndexData, ir.Index1Data:
		f.note = fmt.Sprintf("positions in %s, from %d", in.Into.Name, firstPosition(in))
	case ir.FactorData:
		f.element, f.note = jen.String(), "labels of "+in.Into.Name
	}
	return f
}

func firstPosition(index *ir.Input) int {
	if index.Kind == ir.Index1Data {
		return 1
	}
	return 0
}

// variables lists the parameters and then the deterministics.
func (m *model) variables() []structField {
	var fields []structField
	for _, p := range m.Params {
		fields = append(fields, numbers(p.Name, p.Discrete(), p.Value.Axes))
	}
	for _, d := range m.Deterministics {
		fields = append(fields, numbers(d.Name, d.Integer, d.Axes))
	}
	return fields
}

// predictions lists the observations that can be drawn.
func (m *model) predictions() (fields []structField) {
	for _, t := range plan.Observations(m.Model) {
		if t.Draw == nil {
			continue
		}
		f := numbers(t.Name, t.Integer, t.Axes)
		if f.span = plan.PredictedName(t); strings.ContainsAny(t.Name, `,"\`+"`") || oneLine(t.Name) != t.Name {
			f.tags = map[string]string{"json": m.observationFields[t.Name]}
		}
		fields = append(fields, f)
	}
	return fields
}

func numbers(name string, integer bool, axes []*ir.Dim) structField {
	f := structField{name: name, span: name, element: jen.Float64(), axes: axes}
	if integer {
		f.element = jen.Int()
	}
	return f
}

func (m *model) publicTypes() []jen.Code {
	declare := func(fields []structField, names map[string]string, embedded ...jen.Code) []jen.Code {
		for _, f := range fields {
			embedded = append(embedded, f.declare(names[f.name]))
		}
		return embedded
	}
	data, params, draw, variables := m.Name+"Data", m.Name+"Params", m.Name+"Draw", m.variables()
	return []jen.Code{
		doc("%s is the input of the model %s.", data, m.Name).Type().Id(data).Struct(declare(m.dataStruct(), m.dataFields)...),
		doc("UnmarshalJSON matches keys exactly, ignores those that the model does not use, and refuses null.").
			Func().Params(jen.Id("d").Op("*").Id(data)).Id("UnmarshalJSON").Params(jen.Id("src").Index().Byte()).Error().
			Block(jen.Return(jen.Qual(datafilePath, "UnmarshalJSON").Call(jen.Id("src"), jen.Id("d")))),
		doc("%s holds the parameters of %s on their natural scale.", params, m.Name).
			Type().Id(params).Struct(declare(variables[:len(m.Params)], m.variableFields)...),
		doc("%s is one draw of %s: its parameters and its deterministics.", draw, m.Name).
			Type().Id(draw).Struct(declare(variables[len(m.Params):], m.variableFields, jen.Id(params))...),
		doc("%sPrediction is one draw of every observation of %[1]s.", m.Name).
			Type().Id(m.Name + "Prediction").Struct(declare(m.predictions(), m.observationFields)...),
	}
}
