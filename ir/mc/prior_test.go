package mc_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/mcgen-dev/mcgen/gen/diff"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/interp"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// A prior is that of a vector of three, or of a 3×3 matrix.
type prior struct {
	name   string
	dist   func(k mc.Dim) mc.Dist
	matrix bool
	// measured lists the elements that the density is of. With none, it is of the surface that they all lie on.
	measured  []int
	transform bool // only the transform is tested
}

func always(dist mc.Dist) func(mc.Dim) mc.Dist { return func(mc.Dim) mc.Dist { return dist } }

func ordered(dist mc.Dist) func(mc.Dim) mc.Dist { return dist.Ordered }

func covariance(k mc.Dim) mc.Expr { return mc.TimesTranspose(lowerMatrix(k), k) }

var triangle = []int{0, 3, 4, 6, 7, 8}

var priors = []prior{
	{name: "above", dist: always(mc.Pareto(2, 3)), transform: true},
	{name: "below", dist: always(mc.FlatOn(-inf, 2).Truncated(-4, inf)), transform: true},
	{name: "upper bound", dist: always(mc.Normal(0, 1).Truncated(-inf, 2)), transform: true},
	{name: "between", dist: always(mc.Uniform(-1, 3)), transform: true},
	{name: "angle", dist: always(mc.VonMises(1, 2)), transform: true},
	{name: "some ends open", transform: true, dist: func(k mc.Dim) mc.Dist {
		return mc.Normal(0, 1).Truncated(mc.Stack(k, -inf, 0, -1), mc.Stack(k, 1, inf, 2))
	}},
	{name: "mixture", transform: true, dist: func(k mc.Dim) mc.Dist {
		return mc.Mixture(k.Twin(), weights(k.Twin()), mc.Pareto(k.Twin().Pos().Add(1), 3))
	}},
	{name: "non-centred", dist: always(mc.StudentT(9, 1, 2).NonCentered())},
	{name: "non-centred log", dist: always(mc.LogNormal(1, 0.5).NonCentered())},
	{name: "non-centred half", dist: always(mc.HalfNormal(3).NonCentered())},
	{name: "ordered", dist: ordered(mc.Normal(1, 2))},
	{name: "ordered above", dist: ordered(mc.Gamma(3, 2))},
	{name: "ordered below", dist: ordered(mc.Normal(0, 1).Truncated(-inf, 1)), transform: true},
	{name: "ordered between", dist: ordered(mc.Uniform(-1, 3))},
	{name: "Dirichlet", dist: func(k mc.Dim) mc.Dist { return mc.Dirichlet(mc.Stack(k, 0.8, 2, 5)) }, measured: []int{0, 1}},
	{name: "ZeroSumNormal", dist: always(mc.ZeroSumNormal(2))},
	{name: "non-centred ZeroSumNormal", dist: always(mc.ZeroSumNormal(2).NonCentered())},
	{name: "MvNormal", dist: func(k mc.Dim) mc.Dist { return mc.MvNormal(k.Pos(), covariance(k)) }},
	{name: "non-centred MvNormalCholesky", dist: func(k mc.Dim) mc.Dist { return mc.MvNormalCholesky(1, lowerMatrix(k)).NonCentered() }},
	{name: "AR1", dist: func(k mc.Dim) mc.Dist { return mc.AR1(k.Pos(), -0.6, 2) }},
	{name: "non-centred AR1", dist: always(mc.AR1(1, 0.8, 0.5).NonCentered())},
	{name: "RandomWalk", dist: func(k mc.Dim) mc.Dist { return mc.RandomWalk(1, 3, k.Pos().Add(1)) }},
	{name: "MvStudentT", dist: func(k mc.Dim) mc.Dist { return mc.MvStudentT(7, k.Pos(), covariance(k)) }},
	{name: "LKJCholesky", dist: always(mc.LKJCholesky(1.5)), matrix: true, measured: []int{3, 6, 7}},
	{name: "Wishart", dist: func(k mc.Dim) mc.Dist { return mc.Wishart(6.5, covariance(k)) }, matrix: true, measured: triangle},
	{name: "WishartCholesky", dist: func(k mc.Dim) mc.Dist { return mc.WishartCholesky(6.5, covariance(k)) }, matrix: true, measured: triangle},
}

func (c prior) param(t *testing.T) *ir.Param {
	return build(t, func(m *mc.Model) {
		k := m.DimOf("K", 3)
		if c.matrix {
			m.Param("x", c.dist(k), k, k.Twin())
		} else {
			m.Param("x", c.dist(k), k)
		}
	}).Params[0]
}

func constrain(p *ir.Param, u []float64) []float64 {
	return envWith(p.Free, u).Array(p.Constrain, p.Value.Axes...)
}

func bothForms(p *ir.Param, u []float64) *interp.Env {
	return &interp.Env{Inputs: map[*ir.Input][]float64{p.Free: u, p.Value: constrain(p, u)}}
}

func TestTransforms(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range priors {
		t.Run(c.name, func(t *testing.T) {
			p := c.param(t)
			u := new(interp.Env).Array(p.LogProb.Num(0), p.Free.Axes...)
			for range 5 {
				for i := range u {
					u[i] = r.NormFloat64()
				}
				env := bothForms(p, u)
				if outside := env.Scalar(p.Outside); outside != 0 {
					t.Errorf("%v is outside the support", env.Inputs[p.Value])
				}
				back := env.Array(p.Unconstrain, p.Free.Axes...)
				if !slices.EqualFunc(back, u, func(a, b float64) bool { return within(a, b, 1e-10) }) {
					t.Errorf("%v came back as %v", u, back)
				}
				got := env.Scalar(p.FreeLogProb) - env.Scalar(p.LogProb.Sum(p.Over...))
				if want := c.logJacobian(p, u); !within(got, want, 1e-6) {
					t.Errorf("the log Jacobian at %v is %v, but differences give %v", u, got, want)
				}
			}
		})
	}
}

// logJacobian is ½·log det(JᵀJ), by central differences.
func (c prior) logJacobian(p *ir.Param, u []float64) float64 {
	measured := c.measured
	if measured == nil {
		measured = []int{0, 1, 2}
	}
	jacobian := mat.NewDense(len(measured), len(u), nil)
	fd.Jacobian(jacobian, func(y, u []float64) {
		x := constrain(p, u)
		for i, at := range measured {
			y[i] = x[at]
		}
	}, u, &fd.JacobianSettings{Formula: fd.Central})
	var gram mat.Dense
	gram.Mul(jacobian.T(), jacobian)
	return math.Log(mat.Det(&gram)) / 2
}

// misfit is the largest z-score among means that are 0 if draws u follow the density
// p: Stein's ∂ⱼ log p and δᵢⱼ + (uᵢ − ūᵢ)·∂ⱼ log p, and q/p − 1 for a narrow normal q, which needs p's constant too.
func misfit(t *testing.T, p *ir.Param, hook drawHook, n int) (worst float64) {
	g := p.LogProb.Graph()
	logProb := ir.Substitution([]*ir.Node{g.Read(p.Value)}, []*ir.Node{p.Constrain}).Rewrite(p.FreeLogProb)
	gradient, err := diff.Gradient([]*ir.Node{logProb}, []*ir.Node{g.Read(p.Free)})
	if err != nil {
		t.Fatal(err)
	}
	var flat []float64
	for range n {
		x := (&interp.Env{Draw: hook}).Array(p.Draw, p.Value.Axes...)
		flat = append(flat, envWith(p.Value, x).Array(p.Unconstrain, p.Free.Axes...)...)
	}
	draws := mat.NewDense(n, len(flat)/n, flat)
	mean, spread := make([]float64, len(flat)/n), new(mat.SymDense)
	for j := range mean {
		mean[j] = stat.Mean(mat.Col(nil, j, draws), nil)
	}
	stat.CovarianceMatrix(spread, draws, nil)
	spread.ScaleSym(0.4, spread)
	narrow, _ := distmv.NewNormal(mean, spread, nil)

	var zeros []float64
	for u := range slices.Chunk(flat, len(mean)) {
		env := envWith(p.Free, u)
		zeros = append(zeros, math.Expm1(narrow.LogProb(u)-env.Scalar(logProb)))
		for j, slope := range env.Array(gradient.Grads[0], p.Free.Axes...) {
			zeros = append(zeros, slope)
			for i := range u {
				zeros = append(zeros, (u[i]-mean[i])*slope+map[bool]float64{true: 1}[i == j])
			}
		}
	}
	table := mat.NewDense(n, len(zeros)/n, zeros)
	for j := range len(zeros) / n {
		mean, sd := stat.MeanStdDev(mat.Col(nil, j, table), nil)
		worst = max(worst, math.Abs(mean)/stat.StdErr(sd, float64(n)))
	}
	return worst
}

func TestDrawsOfVectorsFitTheirDensities(t *testing.T) {
	for i, c := range priors {
		if c.transform {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := c.param(t)
			if z := misfit(t, p, honest(uint64(i)), 700); !(z < 4.2) {
				t.Errorf("the draws are %.1f standard errors from the density", z)
			}
			if z := misfit(t, p, planted(uint64(i)), 350); z < 4.2 {
				t.Errorf("a planted bug went unnoticed: z = %.1f", z)
			}
		})
	}
}
