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
	summary  string
	pointers []string // its first parameters, which point to a pointee
	pointee  jen.Code
	vectors  []string
	checked  bool   // users call it, so the vectors' lengths are checked
	value    bool   // it returns the log density
	itemised bool   // it keeps each term's share of that
	cleared  string // the vector that it writes only as far as the current sizes reach
}

var centring, generator = jen.Qual(targetPath, "Centring"), jen.Qual(randPath, "Rand")

var signatures = map[plan.Kind]signature{
	plan.LogDensity: {vectors: []string{"row", "grad"}, value: true, itemised: true, cleared: "grad",
		summary: "is the model as it is written: the log density of the parameters on their natural scale, and its gradient."},
	plan.LogProb: {vectors: []string{"q"}, checked: true, value: true, itemised: true,
		summary: "is the log density of the unconstrained vector q, with the Jacobian."},
	plan.LogProbGrad: {vectors: []string{"q", "grad"}, checked: true, value: true, cleared: "grad",
		summary: "is LogProb, and overwrites grad with its gradient."},
	plan.Grad: {vectors: []string{"q", "grad"}, checked: true, cleared: "grad",
		summary: "is LogProbGrad without the work that only the value needs."},
	plan.ToRow:   {vectors: []string{"q", "row"}, cleared: "row", summary: "writes the parameters and deterministics at q."},
	plan.FromRow: {vectors: []string{"row", "q"}, cleared: "q", summary: "is the inverse of ToRow."},
	plan.LogProbGradIn: {pointers: []string{"centring"}, pointee: centring, vectors: []string{"q", "grad"}, value: true,
		summary: "is LogProbGrad with each group effect somewhere between centred and non-centred, as centring says: " +
			"an effect with location μ and scale σ is μ + (q − A·μ)·stretch, where stretch = exp(B·(log σ − LogScale))."},
	plan.Recentre: {pointers: []string{"from", "to"}, pointee: centring, vectors: []string{"q", "out", "loc", "logScale"},
		summary: "takes the point q from one centring to another."},
	plan.RecentreGrad: {pointers: []string{"from", "to"}, pointee: centring, vectors: []string{"q", "grad", "out"},
		summary: "takes a gradient from one centring to another, in which the point is q."},
	plan.Derive: {vectors: []string{"row"}, summary: "fills in the deterministics of a row from its parameters."},
	plan.DrawParams: {pointers: []string{"r"}, pointee: generator, vectors: []string{"row", "out"}, cleared: "out",
		summary: "copies the parameters, but draws from its prior each element that is NaN."},
	plan.DrawObserved: {pointers: []string{"r"}, pointee: generator, vectors: []string{"row", "out"}, cleared: "out", summary: "draws every observation."},
	plan.Pointwise:    {vectors: []string{"row", "out"}, cleared: "out", summary: "gives the log likelihood of each observation."},
	plan.Responses:    {vectors: []string{"out"}, cleared: "out", summary: "gives what was observed."},
	plan.Omitted:      {vectors: []string{"out"}, summary: "marks, in a row, the elements that the data leaves out."},
	plan.Active:       {vectors: []string{"mask"}, cleared: "mask", summary: "marks the entries of the unconstrained vector that exist."},
	plan.Piece:        {pointers: []string{"f"}, pointee: jen.Qual(jumpPath, "Frame")},
}

func ids(names []string) []jen.Code {
	codes := make([]jen.Code, len(names))
	for i, name := range names {
		codes[i] = jen.Id(name)
	}
	return codes
}

func (s signature) parameters() (parameters []jen.Code) {
	if len(s.pointers) > 0 {
		parameters = append(parameters, jen.List(ids(s.pointers)...).Op("*").Add(s.pointee))
	}
	if len(s.vectors) > 0 {
		parameters = append(parameters, jen.List(ids(s.vectors)...).Add(floats()))
	}
	return parameters
}

// A routine is a method that is being printed, and the slices that it has taken from the evaluator.
type routine struct {
	*lower.Routine
	slices map[*lower.Array]int
	taken  map[string]int // by shape
}

// self is the model, in a method of it or of its evaluator.
func (m *model) self() *jen.Statement {
	m.mentioned = true
	return jen.Id("m")
}

// declareSelf starts a method of the evaluator, if what has been printed of it mentions the model.
func (m *model) declareSelf() []jen.Code {
	if !m.mentioned {
		return nil
	}
	m.mentioned = false
	return []jen.Code{jen.Id("m").Op(":=").Id("e").Dot("m")}
}

// routine prints a program as a method, and as one more for each of its parts if it has several.
func (m *model) routine(lowered *lower.Routine) []jen.Code {
	r := &routine{lowered, map[*lower.Array]int{}, map[string]int{}}
	sig, name := signatures[r.Kind], m.methodNames[r.Program]
	adds := sig.value && !sig.itemised
	method := func(name string, value bool, body []jen.Code) jen.Code {
		f := jen.Func().Params(m.evaluatorReceiver()).Id(name).Params(sig.parameters()...)
		if value {
			f.Params(jen.Id("logp").Float64())
		}
		return f.Block(append(m.declareSelf(), body...)...)
	}
	var body, parts []jen.Code
	m.mentioned = false
	for _, items := range r.Parts {
		statements := m.newFunction(r).body(items)
		if len(r.Parts) == 1 {
			body = statements
			break
		}
		part := m.evaluatorMembers.fresh(fmt.Sprint(private(name), "Part"))
		call := jen.Id("e").Dot(part).Call(ids(slices.Concat(sig.pointers, sig.vectors))...)
		if adds {
			call, statements = jen.Id("logp").Op("+=").Add(call), append(statements, jen.Return(jen.Id("logp")))
		}
		body, parts = append(body, call), append(parts, method(part, adds, statements))
	}
	if prologue := m.prologue(r.Kind); len(prologue) > 0 {
		body = slices.Concat(prologue, []jen.Code{jen.Empty()}, body)
	}
	if sig.itemised {
		body = append(body, jen.Line().Id("logp").Op("=").Qual(vecPath, "Sum").Call(allTerms()))
	}
	if sig.value {
		body = append(body, jen.Return(jen.Qual(specialPath, "RejectNaN").Call(jen.Id("logp"))))
	}
	return append([]jen.Code{doc("%s %s%s", name, sig.summary, r.Summary).Add(method(name, sig.value, body))}, parts...)
}

func (m *model) prologue(kind plan.Kind) (code []jen.Code) {
	sig := signatures[kind]
	for _, vector := range sig.vectors {
		if sig.checked {
			code = append(code, m.self().Dot("base").Dot("CheckLength").Call(jen.Id(vector)))
		}
	}
	if m.plan.Jumps != nil && sig.cleared != "" {
		absent := jen.Lit(0)
		if sig.cleared == "row" || sig.cleared == "out" {
			absent = jen.Qual("math", "NaN").Call()
		}
		code = append(code, jen.Qual(vecPath, "Fill").Call(jen.Id(sig.cleared), absent))
	}
	return code
}
