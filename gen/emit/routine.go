package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/gen/plan"
)

// A signature is how a kind of program looks as a method.
type signature struct {
	summary   string
	centrings []string
	vectors   []string
	checked   bool // users call it, so the vectors' lengths are checked
	value     bool // it returns the log density
}

var signatures = map[plan.Kind]signature{
	plan.LogDensity: {vectors: []string{"row", "grad"}, value: true,
		summary: "is the model as it is written: the log density of the parameters on their natural scale, and its gradient."},
	plan.LogProb: {vectors: []string{"q"}, checked: true, value: true,
		summary: "is the log density of the unconstrained vector q, with the Jacobian."},
	plan.LogProbGrad: {vectors: []string{"q", "grad"}, checked: true, value: true, summary: "is LogProb, and overwrites grad with its gradient."},
	plan.Grad:        {vectors: []string{"q", "grad"}, checked: true, summary: "is LogProbGrad without the work that only the value needs."},
	plan.ToRow:       {vectors: []string{"q", "row"}, summary: "writes the parameters and deterministics at q."},
	plan.FromRow:     {vectors: []string{"row", "q"}, summary: "is the inverse of ToRow."},
	plan.LogProbGradIn: {centrings: []string{"c"}, vectors: []string{"q", "grad"}, value: true,
		summary: "is LogProbGrad with each group effect somewhere between centred and non-centred, as c says."},
	plan.Recentre: {centrings: []string{"from", "to"}, vectors: []string{"q", "out", "loc", "logScale"},
		summary: "takes the point q from one centring to another."},
	plan.RecentreGrad: {centrings: []string{"from", "to"}, vectors: []string{"q", "grad", "out"},
		summary: "takes a gradient from one centring to another, in which the point is q."},
}

func ids(names []string) []jen.Code {
	codes := make([]jen.Code, len(names))
	for i, name := range names {
		codes[i] = jen.Id(name)
	}
	return codes
}

func (s signature) parameters() []jen.Code {
	vectors := jen.List(ids(s.vectors)...).Add(floats())
	if len(s.centrings) == 0 {
		return []jen.Code{vectors}
	}
	return []jen.Code{jen.List(ids(s.centrings)...).Op("*").Qual(targetPath, "Centring"), vectors}
}

// A routine is a method that is being printed, and the slices that it has taken from the evaluator.
type routine struct {
	*lower.Routine
	slices map[*lower.Array]int
	taken  map[string]int // by shape
}

// routine prints a program as a method, and as one more for each of its parts if it has several.
func (m *model) routine(lowered *lower.Routine) []jen.Code {
	r := &routine{lowered, map[*lower.Array]int{}, map[string]int{}}
	sig := signatures[r.Kind]
	adds := sig.value && r.Kind != plan.LogProb
	method := func(name string, value bool, body []jen.Code) jen.Code {
		f := jen.Func().Params(m.evaluatorReceiver()).Id(name).Params(sig.parameters()...)
		if value {
			f.Params(jen.Id("logp").Float64())
		}
		return f.Block(body...)
	}
	// Every step may need the model, but Go would refuse it unused.
	prologue := func(checked bool) []jen.Code {
		code := []jen.Code{jen.Id("m").Op(":=").Id("e").Dot("m")}
		for _, vector := range sig.vectors {
			if checked {
				code = append(code, jen.Id("m").Dot("base").Dot("CheckLength").Call(jen.Id(vector)))
			}
		}
		if !checked && (len(r.Parts) > 1 || len(m.Params) == 0) {
			code = append(code, jen.Id("_").Op("=").Id("m"))
		}
		return code
	}

	body := prologue(sig.checked)
	var parts []jen.Code
	for i, items := range r.Parts {
		statements := m.newFunction(r).body(items)
		if len(r.Parts) == 1 {
			body = append(body, statements...)
			break
		}
		name := fmt.Sprint(private(string(r.Kind)), i+1)
		call := jen.Id("e").Dot(name).Call(ids(slices.Concat(sig.centrings, sig.vectors))...)
		if adds {
			call, statements = jen.Id("logp").Op("+=").Add(call), append(statements, jen.Return(jen.Id("logp")))
		}
		body, parts = append(body, call), append(parts, method(name, adds, append(prologue(false), statements...)))
	}
	if r.Kind == plan.LogProb {
		body = append(body, jen.Line().Id("logp").Op("=").Qual(vecPath, "Sum").Call(allTerms()))
	}
	if sig.value {
		body = append(body, jen.Return(jen.Qual(specialPath, "RejectNaN").Call(jen.Id("logp"))))
	}
	return append([]jen.Code{doc("%s %s", r.Kind, sig.summary).Add(method(string(r.Kind), sig.value, body))}, parts...)
}
