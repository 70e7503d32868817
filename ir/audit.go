package ir

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// An audit checks a loaded model's declarations for what the builder guarantees and the generator
// relies on. Names become identifiers and struct tags, and so are held to the builder's rule.
// Texts are only ever quoted, or put in a comment with their line breaks removed.
type audit struct {
	model *Model
	err   error // the first fault

	identifier, name, ownName *regexp.Regexp
}

func (m *Model) audit() error {
	a := &audit{
		model:      m,
		identifier: regexp.MustCompile(`^\pL[\pL\p{Nd}_]*$`),
		name:       regexp.MustCompile(`^\pL[\pL\p{Nd}_.]*$`),
		ownName:    regexp.MustCompile(`^\pL[\pL\p{Nd}_.' ]*$`), // the builder marks its own with a space, and twins with a prime
	}
	a.need(a.identifier.MatchString(m.Name), "%.60q cannot be the name of a model", m.Name)
	for _, part := range []func(){a.dims, a.data, a.params, a.terms, a.moves, a.nodes, a.reads} {
		if a.err == nil {
			part()
		}
	}
	return a.err
}

func (a *audit) need(holds bool, format string, args ...any) bool {
	if !holds && a.err == nil {
		a.err = fmt.Errorf(format, args...)
	}
	return holds
}

// declared checks a declaration's name and position, and that taken does not hold the name yet.
func (a *audit) declared(name string, rule *regexp.Regexp, pos Pos, taken map[string]bool) {
	a.need(name != "" && (rule == nil || rule.MatchString(name)), "%.60q cannot be a name", name)
	a.need(pos.Line >= 0 && !strings.ContainsFunc(pos.File, unicode.IsControl), "%.60q cannot be the position of %q", pos, name)
	if taken != nil {
		a.need(!taken[name], "%q is declared twice", name)
		taken[name] = true
	}
}

// fits checks that the nodes are arrays over distinct axes, known by the given stage. A nil one passes.
func (a *audit) fits(subject string, axes []*Dim, latest Stage, nodes ...*Node) {
	a.need(len(SetOf(axes...)) == len(axes), "%q has a dim twice", subject)
	for _, n := range nodes {
		if n != nil {
			a.need(n.Type <= Int, "an expression of %q is not an array of numbers", subject)
			a.need(n.Dims.Within(axes), "an expression of %q varies over %s, and not only over its own dims", subject, n.Dims)
			a.need(n.Stage <= latest, "an expression of %q is %s, and must be %s at most", subject, n.Stage, latest)
		}
	}
}

func (a *audit) dims() {
	for _, d := range a.model.Graph.Dims {
		rule := a.ownName
		if d.Size == nil && d.Of == nil {
			rule = a.name
		}
		a.declared(d.Name, rule, d.Pos, nil)
		a.fits(d.Name, nil, Data, d.Size)
		a.fits(d.Name, nil, Discrete, d.Live)
		a.need(d.Of == nil || d.Of.twin == d, "the dim %s has two twins", d.Root().Name)
		a.need(d.Live == nil || d.Size != nil, "the dim %s has no largest size", d.Name)
		if n := d.Size; n != nil && n.Op == Const {
			a.need(n.Type == Int && n.Value >= 0 && n.Value <= MaxSize, "%v cannot be the size of %s", n.Value, d.Name)
		}
	}
}

func (a *audit) data() {
	m, taken := a.model, map[string]bool{}
	for _, d := range m.Graph.Dims {
		if d.Size == nil && d.Of == nil {
			a.declared(d.Name, nil, d.Pos, taken)
		}
	}
	for i, in := range m.Data {
		rule := a.name
		switch in.Kind {
		case RealData, IntData, IndexData, Index1Data, FactorData:
		case GappyData:
			a.need(i+1 < len(m.Data) && m.Data[i+1].Kind == GivenData, "nothing marks the gaps of %q", in.Name)
		case GivenData:
			rule = nil
			a.need(i > 0 && m.Data[i-1].Kind == GappyData && in.Name == m.Data[i-1].Name+" given" && slices.Equal(in.Axes, m.Data[i-1].Axes),
				"%.60q does not mark the gaps of the data before it", in.Name)
		default:
			a.need(false, "%.60q is no kind of data", in.Kind)
		}
		a.declared(in.Name, rule, in.Pos, taken)
		a.fits(in.Name, in.Axes, Data)
		points := in.Kind == IndexData || in.Kind == Index1Data || in.Kind == FactorData
		a.need(points == (in.Into != nil), "an index or a factor, and nothing else, points into a dim; %q breaks that", in.Name)
	}
	for _, labels := range m.Labels {
		a.declared(labels.Name, a.name, labels.Pos, taken)
	}
	for _, name := range m.Externals {
		a.declared(name, a.name, Pos{}, taken)
	}
	for _, c := range m.Checks {
		a.declared("a check", nil, c.Pos, nil)
		a.fits("a check", c.Axes, Data, append([]*Node{c.Holds, c.Value}, c.Bounds...)...)
	}
}

func (a *audit) params() {
	taken := map[string]bool{}
	for _, p := range a.model.Params {
		a.declared(p.Name, a.name, p.Pos, taken)
		a.declared(p.Free.Name, a.ownName, p.Free.Pos, nil)
		a.need(p.Value.Name == p.Name && p.Value.Kind.Varies() && p.Free.Kind == Variable && p.Observed == nil &&
			slices.Equal(p.Axes, p.Value.Axes) && p.Integer == p.Discrete(), "the forms of the parameter %q do not agree", p.Name)
		a.need(p.Discrete() == (p.Lower != nil) && p.Discrete() == (p.Upper != nil), "%q must have ends if, and only if, it is discrete", p.Name)
		a.need(Dims(p.Over).Within(p.Axes), "%q is summed over a dim that it does not have", p.Name)
		a.fits(p.Name, p.Value.Axes, Continuous, p.Constrain, p.Exists, p.Lower, p.Upper)
		a.fits(p.Name, p.Free.Axes, Continuous, p.Unconstrain)
		a.fits(p.Name, nil, Continuous, p.Outside, p.FreeLogProb)
		if f := p.Family; f != nil {
			a.fits(p.Name, p.Free.Axes, Continuous, f.Location, f.Scale, f.Standard, f.Pull)
		}
	}
	for _, d := range a.model.Deterministics {
		a.declared(d.Name, a.name, d.Pos, taken)
		a.fits(d.Name, d.Axes, Continuous, d.Value)
	}
}

func (a *audit) terms() {
	taken := map[string]bool{}
	for _, t := range a.model.Terms {
		a.declared(t.Name, nil, t.Pos, taken)
		a.need(t.Observed != nil || t.Draw == nil, "the potential %q has a draw", t.Name)
	}
	for _, t := range a.model.AllTerms() {
		a.fits(t.Name, t.Over, Continuous, t.LogProb)
		a.need(t.Observed == nil || Dims(t.Over).Within(t.Axes), "%q is summed over a dim that it does not have", t.Name)
		a.fits(t.Name, nil, Continuous, t.Faults)
		a.fits(t.Name, t.Axes, Continuous, t.When)
		a.fits(t.Name, t.Axes, Discrete, t.Observed)
		a.fits(t.Name, t.Axes, Random, t.Draw)
	}
}

func (a *audit) moves() {
	taken := map[string]bool{}
	for _, move := range a.model.Moves {
		a.declared(move.Name, a.name, move.Pos, taken)
		for _, in := range append([]*Input{move.Scale}, move.Aux...) {
			if in != nil {
				a.declared(in.Name, a.name, in.Pos, nil)
				a.need(in.Kind.Varies() && len(in.Axes) == 0, "%q of the move %q is not a single variable", in.Name, move.Name)
			}
		}
		for _, block := range move.Blocks() {
			for _, step := range block.Steps {
				a.need(step.Test != nil && step.Draw == nil && step.LogQ == nil || step.Test == nil && step.Aux >= 0 && step.Aux < len(move.Aux),
					"a step of the move %q is neither a branch nor the draw of a declared value", move.Name)
				if a.err == nil {
					a.fits(move.Name, nil, Continuous, step.Test, step.LogQ)
					a.fits(move.Name, nil, Random, step.Draw)
				}
			}
			for _, w := range block.Writes {
				a.write(move, w)
			}
		}
	}
}

func (a *audit) write(move *Move, w *Write) {
	targets, positioned := len(a.model.Params), w.Edit == Insert || w.Edit == Delete || w.Edit == Replace
	if w.Edit == SetAux {
		targets = len(move.Aux)
	}
	if !a.need((positioned || w.Edit == SetAux || w.Edit == Assign) && w.Target >= 0 && w.Target < targets &&
		positioned == (w.Position != nil) && (w.Edit == Delete) == (w.Value == nil), "the move %q has a malformed write", move.Name) {
		return
	}
	var axes []*Dim
	if w.Edit != SetAux {
		axes = a.model.Params[w.Target].Value.Axes
	}
	if positioned && a.need(len(axes) > 0, "the move %q edits a position of a scalar", move.Name) {
		axes = axes[1:]
	}
	a.fits(move.Name, nil, Continuous, w.Position)
	a.fits(move.Name, axes, Continuous, w.Value)
}

// nodes checks what Verify leaves to the generator's own care.
func (a *audit) nodes() {
	for _, n := range Reach(a.model.Roots()...) {
		a.need(n.Op != ExternalGradient && n.Op != CholeskyPullback, "%q is not an op of a model", n.Op)
		if n.Op == External {
			a.need(n.Slot >= 0 && n.Slot < len(a.model.Externals), "the model calls a function that it has not declared")
		}
		if (n.Op == Gather || n.Op == Scatter) && n.Args[1].Op == Const {
			size, fixed := n.Axes[0].Fixed()
			at := n.Args[1].Value
			a.need(at >= 0 && (!fixed || at < float64(max(size, 1))), "%v is not a position in %s", at, n.Axes[0].Name)
		}
		if !n.Op.IsRoutine() {
			continue
		}
		call := n.Call()
		for i, arg := range n.Args {
			a.fits(string(n.Op), slices.Concat(call.Batch, call.In[i]), Random, arg)
		}
		if arity := map[Op]int{Cholesky: 1, SolveLower: 2, SolveTransposed: 2}[n.Op]; arity > 0 {
			a.need(len(call.In) == arity && len(call.Out) == 1 && slices.Equal(call.Out[0], call.In[arity-1]) &&
				len(call.In[0]) == 2 && call.In[0][1].Of == call.In[0][0] && len(call.Out[0]) > 0 && call.Out[0][0] == call.In[0][0],
				"%q has the wrong shapes", n.Op)
		}
	}
}
