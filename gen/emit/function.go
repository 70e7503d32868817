package emit

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// A function is the body of one Go function that is being printed.
type function struct {
	*model
	routine *routine // nil while binding

	namer    *namer
	names    map[*lower.Array]string
	slots    map[[2]string]*lower.Array
	counters map[*ir.Dim]string
	used     map[*lower.Array]bool
	pending  []jen.Code // declarations that the current top-level statement needs before it
	cited    map[string]bool
	label    string // the last one printed
}

// reserved are the names that routines use for themselves.
var reserved = strings.Fields("m e f r b q mask grad row out loc logScale centring from to logp lo hi i err")

func (m *model) newFunction(r *routine) *function {
	return &function{model: m, routine: r, namer: newNamer(slices.Concat(reserved, m.packages)...),
		names: map[*lower.Array]string{}, slots: map[[2]string]*lower.Array{}, counters: map[*ir.Dim]string{}, used: map[*lower.Array]bool{},
		cited: map[string]bool{}}
}

// body prints top-level items.
func (f *function) body(items []*lower.Item) []jen.Code {
	var code []jen.Code
	for _, item := range items {
		heading := f.heading(item, len(code) > 0)
		statements := scope{function: f}.item(item)
		code, f.pending = slices.Concat(code, heading, f.pending, statements), nil
	}
	return code
}

// heading cites the term that an item belongs to, if that has changed.
func (f *function) heading(item *lower.Item, spaced bool) []jen.Code {
	for item.Loop != nil {
		item = item.Loop.Body[0]
	}
	if item.Step.Label == "" || item.Step.Label == f.label {
		return nil
	}
	f.label = item.Step.Label
	text := f.label
	if source, _, cites := strings.Cut(text, ": "); cites && f.cited[text] {
		text = source + ", continued."
	}
	if f.cited[f.label] = true; spaced {
		return []jen.Code{jen.Line().Add(comment("%s", text))}
	}
	return []jen.Code{comment("%s", text)}
}

func (s scope) items(items []*lower.Item) []jen.Code {
	var code []jen.Code
	for _, item := range items {
		code = slices.Concat(code, s.heading(item, false), s.item(item))
	}
	return code
}

func (s scope) item(item *lower.Item) []jen.Code {
	var code []jen.Code
	for _, a := range item.Starts {
		code = append(code, s.begin(a)...)
	}
	if item.Loop != nil {
		return append(code, s.loop(item.Loop))
	}
	s.reads = item.Step.Reads
	return append(code, s.step(item.Step)...)
}

// begin declares an array where its life starts, and gives an accumulator its first value.
func (s scope) begin(a *lower.Array) []jen.Code {
	var code []jen.Code
	if a.Place == lower.Temp {
		code = append(code, jen.Id(s.name(a)).Op(":=").Id("e").Dot("block").Index(jen.Lit(a.Number)).Index(jen.Empty(), blockLength()))
	}
	if a.Fold == "" {
		return code
	}
	first := map[ir.Op]jen.Code{
		ir.Sum: jen.Lit(0.0), ir.MaxOver: jen.Qual("math", "Inf").Call(jen.Lit(-1)), ir.Pivot: jen.Op("-").Qual("math", "MaxFloat64"),
	}[a.Fold]
	switch {
	case a.Place == lower.Local:
		return []jen.Code{jen.Id(s.name(a)).Op(":=").Add(first)}
	case len(a.Axes) == 0 && a.InBlock == nil:
		return []jen.Code{s.element(a).Op("=").Add(first)}
	case a.Fold == ir.Sum:
		first = jen.Lit(0)
	}
	return append(code, jen.Qual(vecPath, "Fill").Call(s.variable(a), first))
}

// generator is the source of random numbers.
func (f *function) generator() jen.Code {
	if f.routine != nil && f.routine.Kind == plan.Piece {
		return jen.Id("f").Dot("Rand")
	}
	return jen.Id("r")
}

// counter is the variable that runs along d.
func (f *function) counter(d *ir.Dim) string {
	if f.counters[d] == "" {
		f.counters[d] = f.namer.fresh(string([]rune(private(d.Name))[:1]))
	}
	return f.counters[d]
}

// limits returns where a loop along d starts and ends. The density may be restricted to a thread's share of the rows.
func (f *function) limits(d *ir.Dim) (first, end expr) {
	if f.routine != nil && f.routine.Kind.Hot() && d == f.plan.Split {
		return atom(jen.Id("e").Dot("rows").Dot("Start")), atom(jen.Id("e").Dot("rows").Dot("End"))
	}
	return literal(0), f.extent(d)
}

// over wraps body in a plain loop along each of dims.
func (s scope) over(dims []*ir.Dim, body func(scope) []jen.Code) []jen.Code {
	if len(dims) == 0 {
		return body(s)
	}
	d := dims[0]
	counter := atom(jen.Id(s.counter(d)))
	counter.seen = new(bool)
	inner := s.moved(d, counter).over(dims[1:], body)
	first, end := s.limits(d)
	header := jen.Range().Add(end.code)
	if !first.is(0) {
		i := counter.code
		return []jen.Code{jen.For(jen.Add(i).Op(":=").Add(first.code), jen.Add(i).Op("<").Add(end.code), jen.Add(i).Op("++")).Block(inner...)}
	}
	if *counter.seen {
		header = jen.Add(counter.code).Op(":=").Add(header)
	}
	return []jen.Code{jen.For(header).Block(inner...)}
}

func (s scope) loop(loop *lower.Loop) jen.Code {
	if !loop.Blocked {
		return s.over([]*ir.Dim{loop.Dim}, func(s scope) []jen.Code { return s.items(loop.Body) })[0]
	}
	first, end := s.limits(loop.Dim)
	lo, size := jen.Id("lo"), end.code
	s.blocked = loop.Dim
	inner := s.moved(loop.Dim, atom(lo))
	return jen.For(jen.Add(lo).Op(":=").Add(first.code), jen.Add(lo).Op("<").Add(size), jen.Add(lo).Op("+=").Add(blockSize().code)).Block(
		slices.Concat([]jen.Code{jen.Id("hi").Op(":=").Qual(vecPath, "End").Call(lo, size)}, inner.items(loop.Body))...)
}
