// Package families has a regression under each distribution. Each family has rows
// of its own, so that data which leaves the others empty times it alone.
package families

import (
	"fmt"
	"math"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

// Families lets every argument that can depend on a parameter do so.
func Families(m *mc.Model) {
	slope, scale := m.Param("slope", mc.Normal(0, 1)), m.Param("scale", mc.LogNormal(0, 0.3))
	three := m.DimOf("three", 3)
	var eta, mean, share mc.Expr
	var rows mc.Dim
	var family string
	begin := func(name string) {
		family, rows = name, m.Dim(name)
		eta = slope.Mul(m.Data(name+"_x", rows))
		mean, share = mc.Exp(eta), mc.Logistic(eta)
	}
	observe := func(y mc.Expr, dists ...mc.Dist) {
		for i, dist := range dists {
			m.Observe(fmt.Sprint(family, i), dist, y)
		}
	}
	reals := func() mc.Expr { return m.Data(family+"_y", rows) }
	integers := func() mc.Expr { return m.IntData(family+"_y", rows) }

	begin("real")
	observe(reals(), mc.Normal(eta, scale), mc.Cauchy(eta, scale), mc.StudentT(scale.Add(3), eta, scale), mc.Laplace(eta, scale),
		mc.LogisticDist(eta, scale), mc.Gumbel(eta, scale), mc.SkewNormal(eta, scale, slope))
	begin("positive")
	observe(reals(), mc.HalfNormal(mean), mc.HalfCauchy(mean), mc.HalfStudentT(4, mean), mc.Exponential(mean), mc.Gamma(scale, mean), mc.ChiSquared(mean),
		mc.LogNormal(eta, scale), mc.InvGamma(scale, mean), mc.Weibull(scale, mean), mc.Pareto(0.001, mean))
	begin("bounded")
	observe(reals(), mc.Beta(share.Mul(scale), scale), mc.Uniform(0, mean.Add(1)), mc.VonMises(eta, scale))
	begin("binary")
	observe(integers(), mc.Bernoulli(share), mc.BernoulliLogit(eta), mc.Binomial(3, share), mc.BinomialLogit(3, eta), mc.BetaBinomial(3, mean, scale))
	begin("count")
	observe(integers(), mc.Poisson(mean), mc.PoissonLog(eta), mc.NegBinomial(mean, scale), mc.NegBinomialLog(eta, scale), mc.Geometric(share))

	begin("categorical")
	logits, cuts := eta.Mul(three.Pos()), m.DimOf("cuts", 2)
	shares := mc.Exp(logits.Sub(mc.LogSumExp(logits, three)))
	observe(integers(), mc.Categorical(shares).Along(three), mc.CategoricalLogit(logits).Along(three), mc.OrderedLogistic(eta, cuts.Pos().Mul(scale)))
	m.Observe("multinomial", mc.Multinomial(1, shares).Along(three), mc.Eq(integers(), three.Pos()))

	begin("vector")
	logits = eta.Mul(three.Pos())
	covariance := mc.Eq(three.Pos(), three.Twin().Pos()).Add(scale)
	observe(m.Data("vector_y", rows, three), mc.MvNormal(logits, covariance), mc.MvNormalCholesky(logits, mc.Cholesky(covariance, three)),
		mc.MvStudentT(4, logits, covariance), mc.Dirichlet(mc.Exp(logits)).Along(three))

	begin("mixed")
	observe(integers(), mc.Mixture(three, 1.0/3, mc.PoissonLog(eta.Add(three.Pos()))), mc.ZeroInflated(share, mc.Poisson(scale)), mc.Hurdle(share, mc.Poisson(mean)))
	begin("truncated")
	observe(reals(), mc.Normal(eta, scale).Truncated(0, math.Inf(1)), mc.Weibull(scale, mean).Censored(0, 0.8), mc.Gamma(scale, mean).Truncated(0, 5),
		mc.StudentT(4, eta, scale).Truncated(0, math.Inf(1)))
}
