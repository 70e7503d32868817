package gen_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// An inventor writes a random model. Every value that it makes is moderate and
// every argument is in its domain, so the density is finite and well conditioned.
type inventor struct {
	*rand.Rand
	m                                *mc.Model
	rows, groups, columns, few, wide mc.Dim
	group                            mc.Expr
	names                            int
	params                           map[string][]mc.Expr // by their dims
	fillers                          map[string]func(*rand.Rand, trial.Data) float64
	solves                           bool // it has an ODE, so values agree only to the solver's tolerance
}

func invent(seed uint64, m *mc.Model) *inventor {
	v := &inventor{Rand: rand.New(rand.NewPCG(seed, 1)), m: m, params: map[string][]mc.Expr{}, fillers: map[string]func(*rand.Rand, trial.Data) float64{},
		rows: m.Dim("N"), groups: m.Dim("J"), columns: m.Dim("K"), few: m.DimOf("few", 3), wide: m.DimOf("wide", 10)}
	v.group = v.index(v.groups, v.rows)
	for range 1 + v.IntN(2) {
		v.term()
	}
	if v.chance(0.5) {
		dims := v.someDims()
		m.Deterministic(v.name("d"), v.expr(dims, 2), dims...)
	}
	return v
}

func (v *inventor) chance(p float64) bool { return v.Float64() < p }

func pick[T any](v *inventor, options ...T) T { return options[v.IntN(len(options))] }

func (v *inventor) name(prefix string) string {
	v.names++
	return fmt.Sprint(prefix, v.names)
}

func (v *inventor) filled(prefix string, fill func(*rand.Rand, trial.Data) float64) string {
	name := v.name(prefix)
	v.fillers[name] = fill
	return name
}

// data is in [lo, hi]. Half of all columns have only a few values, so that rows can merge.
func (v *inventor) data(lo, hi float64, dims ...mc.Dim) mc.Expr {
	coarse := v.chance(0.5)
	return v.m.Data(v.filled("x", func(r *rand.Rand, _ trial.Data) float64 {
		if coarse {
			return lo + (hi-lo)*float64(r.IntN(2))
		}
		return lo + (hi-lo)*r.Float64()
	}), dims...)
}

func (v *inventor) counts(lo, hi int, dims ...mc.Dim) mc.Expr {
	return v.m.IntData(v.filled("k", func(r *rand.Rand, _ trial.Data) float64 { return float64(lo + r.IntN(hi-lo+1)) }), dims...)
}

func (v *inventor) index(into mc.Dim, over ...mc.Dim) mc.Expr {
	fill := func(r *rand.Rand, d trial.Data) float64 { return float64(r.IntN(d.Sizes[into.String()])) }
	return v.m.Index(v.filled("g", fill), into, over...)
}

// dataFor draws data for a model that v wrote.
func (v *inventor) dataFor(model *ir.Model, r *rand.Rand, rows int) trial.Data {
	d := trial.Data{Sizes: map[string]int{"N": rows, "J": 1 + r.IntN(12), "K": 2 + r.IntN(3)}, Arrays: map[string][]float64{}}
	for _, in := range model.Data {
		if fill := v.fillers[in.Name]; fill != nil {
			values := d.Env(model).Array(model.Graph.Const(0), in.Axes...)
			for i := range values {
				values[i] = fill(r, d)
			}
			if in.Into != nil && r.IntN(2) == 0 {
				slices.Sort(values)
			}
			d.Arrays[in.Name] = values
		}
	}
	return d
}

func (v *inventor) someDims() []mc.Dim {
	return pick(v, []mc.Dim{v.rows}, []mc.Dim{v.rows}, []mc.Dim{v.rows}, []mc.Dim{v.groups}, []mc.Dim{v.rows, v.few},
		[]mc.Dim{v.groups, v.columns}, []mc.Dim{v.columns, v.groups}, []mc.Dim{v.wide}, nil)
}

func without(dims []mc.Dim, d mc.Dim) []mc.Dim {
	return slices.DeleteFunc(slices.Clone(dims), func(other mc.Dim) bool { return other == d })
}

func with(dims []mc.Dim, more ...mc.Dim) []mc.Dim { return slices.Concat(dims, more) }

func (v *inventor) subset(dims []mc.Dim) []mc.Dim {
	return slices.DeleteFunc(slices.Clone(dims), func(mc.Dim) bool { return v.chance(0.3) })
}

// spare returns a short dim that dims lacks, if there is one.
func (v *inventor) spare(dims []mc.Dim) (d mc.Dim, ok bool) {
	d = pick(v, v.columns, v.few, v.wide)
	return d, len(dims) < 2 && !slices.Contains(dims, d)
}

// param varies over some of dims, and over the rows only through their groups.
func (v *inventor) param(dims []mc.Dim) mc.Expr {
	dims = v.subset(dims)
	if slices.Contains(dims, v.rows) {
		if rest := without(dims, v.rows); !slices.Contains(dims, v.groups) && v.chance(0.7) {
			return v.paramOver(with(rest, v.groups)).At(v.group)
		}
		dims = without(dims, v.rows)
	}
	return v.paramOver(dims)
}

func (v *inventor) paramOver(dims []mc.Dim) mc.Expr {
	key := fmt.Sprint(dims)
	if old := v.params[key]; len(old) > 0 && v.chance(0.6) {
		return pick(v, old...)
	}
	p := v.m.Param(v.name("p"), v.prior(dims), dims...)
	v.params[key] = append(v.params[key], p)
	return p
}

func (v *inventor) positive(dims []mc.Dim, depth int) mc.Expr {
	switch v.IntN(5) {
	case 0:
		return v.data(0.5, 2, v.subset(dims)...)
	case 1:
		return v.m.Param(v.name("s"), pick(v, mc.HalfNormal(1), mc.Gamma(2, 2), mc.HalfCauchy(1)))
	case 2:
		return mc.Exp(mc.Tanh(v.expr(dims, depth)))
	case 3:
		return mc.Sqrt(mc.Square(v.expr(dims, depth)).Add(0.5))
	}
	return mc.Softplus(v.expr(dims, depth)).Add(0.3)
}

// expr varies over some of dims.
func (v *inventor) expr(dims []mc.Dim, depth int) mc.Expr {
	if depth <= 0 {
		if v.chance(0.3) {
			return v.data(-1, 1, v.subset(dims)...)
		}
		return v.param(dims)
	}
	sub := func() mc.Expr { return v.expr(dims, depth-1-v.IntN(2)) }
	switch v.IntN(12) {
	case 0, 1:
		return sub().Add(sub()).Sub(v.param(dims).Mul(v.data(-1, 1, dims...)))
	case 2:
		return sub().Mul(sub(), 0.5)
	case 3:
		shared := sub()
		return shared.Mul(mc.Tanh(shared)).Sub(shared.Div(v.positive(dims, 0)))
	case 4:
		return pick(v, mc.Tanh, mc.Sin, mc.Cos, mc.Erf, mc.Abs, mc.Logistic, mc.Softplus)(sub().Neg())
	case 5:
		return pick(v, mc.Log, mc.Log1p, mc.Sqrt, mc.LogGamma)(v.positive(dims, depth-1))
	case 6:
		return pick(v, mc.Expm1(mc.Sin(sub())), v.positive(dims, 0).Pow(mc.Sin(v.param(dims))), mc.Logit(mc.Logistic(v.param(dims))),
			mc.Sin(v.param(dims)).Pow(pick(v, 2, 3, 4, 5)))
	case 7:
		return v.choice(dims, sub)
	}
	return v.structure(dims, depth)
}

func (v *inventor) choice(dims []mc.Dim, sub func() mc.Expr) mc.Expr {
	switch v.IntN(5) {
	case 0:
		// The branch not taken is NaN.
		x := v.data(-1, 1, dims...)
		return mc.Where(mc.Gt(x, 0), mc.Log(x.Mul(v.positive(dims, 0))).Mul(0.1), sub())
	case 1:
		return mc.Where(mc.Or(mc.Lt(sub(), 0.1), mc.And(mc.Ge(v.param(dims), 0.2), mc.Not(v.counts(0, 1, dims...)))), sub(), 0)
	case 2:
		return mc.Min(sub(), v.data(-1, 1, dims...))
	case 3:
		return mc.Max(sub().Add(0.25), 0.3).Add(mc.Floor(v.param(dims)))
	}
	return mc.LogAddExp(sub(), sub())
}

// structure makes an expression with a reduction, a gather, a scan or a matrix in it.
func (v *inventor) structure(dims []mc.Dim, depth int) mc.Expr {
	d, ok := v.spare(dims)
	if !ok {
		return v.expr(dims, depth-1)
	}
	wider := func() mc.Expr { return mc.Broadcast(v.expr(with(dims, d), depth-1), d) }
	switch v.IntN(11) {
	case 0:
		return mc.Dot(v.data(-0.5, 0.5, with(dims, d)...), v.paramOver([]mc.Dim{d}), d)
	case 1:
		return pick(v, mc.Mean, mc.LogSumExp, mc.MaxOver)(wider().Add(d.Pos().Mul(0.013)), d)
	case 2:
		return wider().Pick(d, pick[any](v, 1, v.counts(0, 1, dims...)))
	case 3:
		return wider().PickOr(d, pick(v, v.counts(-1, 12, dims...), mc.Floor(v.param(dims).Mul(3))), v.expr(dims, 0))
	case 4:
		rest := without(dims, v.few)
		stack := mc.Stack(v.few, v.expr(rest, depth-1), 0.5, v.expr(rest, 0))
		if len(rest) < len(dims) {
			return stack
		}
		return mc.Dot(stack, v.paramOver([]mc.Dim{v.few}), v.few)
	case 5:
		byGroup := mc.Tanh(mc.SumBy(v.expr([]mc.Dim{v.rows}, depth-1), v.group).Div(v.rows.Size().Add(1)))
		if slices.Contains(dims, v.rows) {
			return byGroup.At(v.group)
		}
		return mc.Mean(byGroup, v.groups)
	case 6, 7:
		return v.scan(dims, d, depth)
	case 8:
		return v.matrix(dims, d)
	case 9:
		return v.ode(dims)
	}
	return mc.Mean(mc.Softmax(wider(), d).Mul(mc.CumSum(wider(), d)), d)
}

func (v *inventor) scan(dims []mc.Dim, d mc.Dim, depth int) mc.Expr {
	if len(dims) > 0 && v.chance(0.5) {
		t := dims[0]
		push, keep := v.expr(dims, depth-1), mc.Logistic(v.param(dims))
		return mc.Scan(t, v.expr(nil, 0), func(s mc.Expr) mc.Expr { return mc.Sin(s.Mul(keep, 0.8)).Add(push) })
	}
	push, weight := v.expr(with(dims, d), depth-1), v.paramOver([]mc.Dim{v.groups})
	state := without(dims, v.groups)
	if len(state) == len(dims) {
		state = with(dims, v.groups)
	} else {
		state = dims
	}
	states := mc.ScanMany(d, []any{mc.Broadcast(weight, state...), mc.Broadcast(0.5, state...)}, func(s []mc.Expr) []mc.Expr {
		inner := mc.Scan(v.few.Twin(), s[1], func(x mc.Expr) mc.Expr { return mc.Tanh(x.Add(weight)) })
		return []mc.Expr{mc.Mean(s[0].Mul(weight), v.groups).Mul(0.3).Add(mc.Sin(push), s[1]), mc.Mean(inner, v.few.Twin()).Mul(mc.Cos(s[0]))}
	})
	result := mc.Mean(states[0].Mul(states[1]), d)
	if len(state) > len(dims) {
		return mc.Mean(result, v.groups)
	}
	return result
}

func (v *inventor) covariance(d mc.Dim, batch []mc.Dim) mc.Expr {
	kernel := pick(v, mc.ExpQuad, mc.Matern12, mc.Matern32, mc.Matern52)
	return kernel(mc.Distance(v.data(-1, 1, d).Add(d.Pos()), d), v.positive(batch, 0), v.positive(nil, 0)).Add(mc.Identity(d))
}

func (v *inventor) matrix(dims []mc.Dim, d mc.Dim) mc.Expr {
	sigma, b := v.covariance(d, without(dims, v.rows)), mc.Broadcast(v.expr(with(dims, d), 0), d)
	l := mc.Cholesky(sigma, d)
	return pick(v, mc.Mean(mc.SolveLower(l, b, d), d), mc.Mean(mc.Dot(l, b.At(d.Twin().Pos()), d.Twin()), d), mc.LogDet(sigma, d).Mul(0.1),
		mc.Mean(mc.Transpose(l, d).Mul(b), d, d.Twin()))
}

func (v *inventor) ode(dims []mc.Dim) mc.Expr {
	v.solves = true
	batch, times := without(without(without(dims, v.rows), v.few), v.wide), v.few.Twin().Twin()
	rate, start := v.positive(batch, 0), mc.Broadcast(v.expr(with(batch, v.few), 0), with(batch, v.few)...)
	z := mc.ODE(start, mc.Logistic(v.param(nil)).Mul(-0.1), times.Pos().Mul(mc.Logistic(v.param(nil)), 0.1), func(t, z mc.Expr) mc.Expr {
		return mc.Stack(v.few, z.Pick(v.few, 1), mc.Sin(z.Pick(v.few, 0)).Mul(rate).Neg(), t).Sub(z.Mul(0.2))
	}, mc.ODEOptions{RelTol: 1e-11, AbsTol: 1e-11})
	return mc.Mean(mc.Sin(z), times, v.few)
}

func (v *inventor) prior(dims []mc.Dim) mc.Dist {
	if len(dims) > 0 && v.chance(0.5) {
		d, mu := dims[len(dims)-1], v.paramOver(v.subset(dims[1:]))
		switch v.IntN(9) {
		case 0:
			return pick(v, mc.Normal(0, 1), mc.Exponential(1), mc.Beta(2, 3), mc.Normal(0, 1).Truncated(math.Inf(-1), 1)).Ordered(d)
		case 1:
			return mc.Dirichlet(v.positive(nil, 0)).Along(d)
		case 2:
			return mc.ZeroSumNormal(v.positive(nil, 0)).Along(d)
		case 3:
			return pick(v, mc.Dist.NonCentered, mc.Dist.Centered, mc.Dist.Centered)(mc.MvNormal(mu, v.covariance(d, nil)))
		case 4:
			return mc.MvNormal(mu, v.covariance(d, nil))
		case 5:
			return mc.StudentT(4, mu, v.positive(nil, 0)).NonCentered()
		case 6:
			return mc.Uniform(mu, mu.Add(v.positive(nil, 0)))
		}
		return pick(v, mc.Normal(mu, v.positive(nil, 0)), mc.LogNormal(mc.Sin(mu), 0.5), mc.HalfNormal(mc.Logistic(mu)))
	}
	return pick(v, mc.Normal(0, 1), mc.Normal(0, 1), mc.Normal(0, 1), mc.Cauchy(0, 2), mc.Beta(2, 2), mc.InvGamma(3, 1), mc.FlatOn(-1, 2), mc.Normal(0, 1).Truncated(-1, 1))
}

func (v *inventor) term() {
	dims, name := v.someDims(), v.name("y")
	eta := func() mc.Expr { return v.expr(dims, 1+v.IntN(2)) }
	switch v.IntN(14) {
	case 0, 1:
		v.m.Observe(name, mc.Normal(v.linear(dims), v.positive(dims, 0)), v.data(-2, 2, dims...))
	case 2:
		v.m.Observe(name, mc.BernoulliLogit(pick(v, v.linear, func([]mc.Dim) mc.Expr { return eta() })(dims)), v.counts(0, 1, dims...))
	case 3:
		v.m.Observe(name, mc.Poisson(mc.Exp(mc.Sin(eta())).Mul(v.data(0.5, 2, dims...))), v.counts(0, 4, dims...))
	case 4:
		v.m.Observe(name, mc.Binomial(v.counts(3, 4, dims...), mc.Logistic(eta())), v.counts(0, 3, dims...))
	case 5:
		v.m.Observe(name, pick(v, mc.NegBinomialLog(eta(), v.positive(nil, 0)), mc.ZeroInflated(mc.Logistic(v.param(dims)), mc.Poisson(v.positive(dims, 0))),
			mc.Hurdle(0.3, mc.Poisson(v.positive(dims, 0))), mc.Poisson(v.positive(nil, 0)).Truncated(0, 5)), v.counts(0, 4, dims...))
	case 6:
		v.m.ObserveIf(v.counts(0, 1, dims...), name, mc.Normal(v.linear(dims), v.positive(nil, 0)), v.data(-2, 2, dims...))
	case 7:
		y := v.data(0.5, 2, dims...)
		v.m.Observe(name, pick(v, mc.Weibull, mc.Gamma, mc.LogNormal)(v.positive(nil, 0), v.positive(dims, 1)).Censored(0.5, 2), y)
	case 8:
		k := v.columns.Twin()
		weights := v.m.Param(v.name("w"), mc.Dirichlet(2), k)
		v.m.Observe(name, mc.Mixture(k, weights, mc.Normal(v.paramOver([]mc.Dim{k}).Add(v.expr(dims, 0)), v.positive([]mc.Dim{k}, 0))), v.data(-2, 2, dims...))
	case 9:
		v.markov(name)
	case 10:
		x, given := v.m.DataWithGaps(v.filled("x", func(r *rand.Rand, _ trial.Data) float64 {
			return []float64{r.Float64(), 0.5, 0.25, math.NaN()}[r.IntN(4)]
		}), v.groups, v.few)
		whole := x.Add(v.m.ParamIf(mc.Not(given), v.name("p"), mc.Normal(v.param(nil), 1), v.groups, v.few))
		v.m.External(name, whole, v.param(nil))
	case 11:
		d := v.columns
		l := v.m.Param(v.name("L"), pick(v, mc.LKJCholesky(2), mc.WishartCholesky(7, mc.Identity(d))), d, d.Twin())
		v.m.Observe(name, mc.MvNormalCholesky(v.expr([]mc.Dim{v.groups, d}, 0), l), v.data(-1, 1, v.groups, d))
	case 12:
		v.m.Observe(name, mc.StudentT(v.positive(nil, 0), eta(), v.positive(dims, 1)), v.data(-2, 2, dims...))
	default:
		v.m.Potential(name, mc.Sin(mc.Mean(eta())).Sub(mc.Mean(mc.Square(eta()))))
	}
}

// linear is a regression's mean, which the passes can collapse.
func (v *inventor) linear(dims []mc.Dim) mc.Expr {
	mean := v.param(dims)
	for range v.IntN(6) {
		mean = mean.Add(v.param(dims).Mul(v.data(-1, 1, dims...)))
	}
	if d, ok := v.spare(dims); ok && v.chance(0.5) {
		mean = mean.Add(mc.Dot(v.data(-1, 1, with(dims, d)...), v.paramOver([]mc.Dim{d}), d))
	}
	return mean
}

func (v *inventor) markov(name string) {
	k := pick(v, v.few, v.columns)
	transition := v.m.Param(v.name("G"), mc.Dirichlet(1).Along(k.Twin()), k, k.Twin())
	hmm := mc.HiddenMarkov(v.rows, k, mc.Div(1, k.Size()), transition, mc.Normal(v.paramOver([]mc.Dim{k}), 1).LogProb(v.data(-2, 2, v.rows)))
	v.m.Potential(name, hmm.LogLik)
	v.m.Deterministic(v.name("d"), hmm.Smoothed)
}
