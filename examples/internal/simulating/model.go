// Package simulating holds models whose predictions and modes are known exactly.
package simulating

import (
	"math"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

//go:generate go tool mcgen model.go

// Conjugate is several independent models, each with a closed form.
func Conjugate(m *mc.Model) {
	rows, kinds := m.Dim("N"), m.Dim("K")
	mu := m.Param("mu", mc.Normal(1, 2))
	rate := m.Param("rate", mc.Gamma(3, 2))
	share := m.Param("share", mc.Dirichlet(2), kinds)
	m.Param("below", mc.Uniform(0, rate))
	m.Deterministic("twice", mu.Mul(2))

	y, given := m.DataWithGaps("y", rows)
	m.Labels("kinds", kinds)
	m.ObserveIf(given, "y", mc.Normal(mu, 1.5), y)
	m.Observe("count", mc.Poisson(rate), m.IntData("count", rows))
	m.Observe("kind", mc.Categorical(share), m.Index("kind", kinds, rows))
	m.Observe("noise", mc.Uniform(0, 1), m.Data("noise", rows))
}

// Fenced has a potential that keeps each group's x positive.
func Fenced(m *mc.Model) {
	rows, groups := m.Dim("N"), m.Dim("J")
	x := m.Param("x", mc.Normal(0, 1), groups)
	m.Potential("fence", mc.Where(mc.Lt(x, 0), math.Inf(-1), 0))
	m.Observe("y", mc.Normal(x.At(m.Factor("group", groups, rows)), 1), m.Data("y", rows))
}

// Changing has an ordered pair, a vector that changes size, and a parameter that comes and goes.
func Changing(m *mc.Model) {
	two := m.DimOf("two", 2)
	m.Param("pair", mc.Normal(0, 1).Ordered(two), two)
	terms := m.DimOf("terms", m.Param("k", mc.DiscreteUniform(1, 3)))
	term := m.Param("term", mc.Exponential(1), terms)
	extra := m.ParamIf(m.Param("on", mc.Bernoulli(0.25)), "extra", mc.Normal(4, 1))
	m.Observe("y", mc.Normal(mc.Sum(term).Add(extra), 1), m.Data("y"))
}

// Grouped has observations whose means read more of a group than its own effect.
func Grouped(m *mc.Model) {
	rows, groups := m.Dim("N"), m.Dim("J")
	group, x, y := m.Factor("group", groups, rows), m.Data("x", rows), m.Data("y", rows)
	level := mc.PerGroup(x, group)
	noise := m.Param("noise", mc.Uniform(0.1, 0.2))
	m.Observe("among_groups", mc.Normal(level.Sub(mc.Mean(level)).At(group), noise), y)
	m.Observe("among_rows", mc.Normal(level.Sub(mc.Mean(x)).At(group), noise), y)
	m.Observe("position", mc.Normal(group, noise), y)
}

// Swept takes the mean of its group effects from each.
func Swept(m *mc.Model) {
	rows, groups := m.Dim("N"), m.Dim("J")
	effect := m.Param("effect", mc.Normal(0, 10), groups)
	m.Observe("y", mc.Normal(effect.Sub(mc.Mean(effect)).At(m.Factor("group", groups, rows)), 0.01), m.Data("y", rows))
}

// Contrasts measures each group from the first, which has no effect of its own.
func Contrasts(m *mc.Model) {
	rows, groups := m.Dim("N"), m.Dim("J")
	effect := m.ParamIf(mc.Gt(groups.Pos(), 0), "effect", mc.Normal(0, 10), groups)
	m.Observe("y", mc.Normal(effect.At(m.Factor("group", groups, rows)), 0.01), m.Data("y", rows))
}

// Panel centres a predictor over the first of its two dims, and scales it by its total along the second.
func Panel(m *mc.Model) {
	rows, items := m.Dim("N"), m.Dim("K")
	x := m.Data("x", rows, items)
	centre := x.Sub(mc.Mean(x, rows)).Div(mc.Sum(x, items))
	y := m.Data("y", rows, items)
	m.Observe("y", mc.Normal(centre, m.Param("noise", mc.Uniform(0.01, 0.02))), y)
	m.Deterministic("residual", y.Sub(centre))
}

// Rescaled divides by a mean that is written as a sum and a size apart.
func Rescaled(m *mc.Model) {
	rows := m.Dim("N")
	w := m.Data("w", rows)
	m.Observe("y", mc.Normal(w.Mul(rows.Size()).Div(mc.Sum(w)), m.Param("noise", mc.Exponential(1))), m.Data("y", rows))
}

// Trend grows along groups in the order of their labels.
func Trend(m *mc.Model) {
	rows, years := m.Dim("N"), m.Dim("T")
	m.Labels("years", years)
	growth := m.Param("slope", mc.Normal(0, 1)).Mul(years.Pos())
	m.Observe("y", mc.Normal(growth.At(m.Factor("year", years, rows)), 1), m.Data("y", rows))
}

// Treated gives an effect to the groups that the data picks out, and fills the gaps in their levels.
func Treated(m *mc.Model) {
	rows, groups := m.Dim("N"), m.Dim("J")
	level, given := m.DataWithGaps("level", groups)
	effect := m.ParamIf(m.Data("treated", groups), "effect", mc.Normal(5, 2), groups)
	filled := m.ParamIf(mc.Not(given), "filled", mc.Normal(-5, 2), groups)
	m.Observe("y", mc.Normal(level.Add(effect, filled).At(m.Index("group", groups, rows)), 0.01), m.Data("y", rows))
}

// Overdispersed gives each row an effect, in a dim without labels and in one with them.
func Overdispersed(m *mc.Model) {
	rows, named := m.Dim("N"), m.Dim("M")
	m.Labels("names", named)
	m.Observe("y", mc.Normal(m.Param("own", mc.Normal(0, 2), rows), 0.01), m.Data("y", rows))
	m.Observe("z", mc.Normal(m.Param("named", mc.Normal(0, 2), named), 0.01), m.Data("z", named))
}

// Walk has rows that depend on each other, and a table with an effect for each column.
func Walk(m *mc.Model) {
	times, columns := m.Dim("T"), m.Dim("K")
	step := m.Param("step", mc.Normal(0, 2), times).Add(m.Data("push", times))
	m.Observe("y", mc.Normal(mc.Scan(times, 0, func(x mc.Expr) mc.Expr { return x.Add(step) }).Add(step), 0.1), m.Data("y", times))
	m.Observe("table", mc.Normal(m.Param("column", mc.Normal(0, 2), columns).Mul(m.Data("weight", columns)), 1), m.Data("table", m.Dim("N"), columns))
}

// Partial has a likelihood with no way to draw, effects that add up to 0, and a prior that reads a response.
func Partial(m *mc.Model) {
	rows, groups := m.Dim("N"), m.Dim("J")
	m.Labels("groups", groups)
	y, z := m.Data("y", rows), m.Data("z", rows)
	mean := m.Param("effect", mc.ZeroSumNormal(2), groups).At(m.Factor("group", groups, rows))
	m.Observe("y", mc.Normal(mean, 0.1), y)
	m.Deterministic("residual", y.Sub(mean))
	centre := m.Param("centre", mc.Normal(mc.Mean(z), 1))
	m.Observe("z", mc.Custom("Peak", mc.Flat(), func(x mc.Expr) mc.Expr { return mc.Square(x.Sub(centre)).Neg() }), z)
}

// Switched has a class for each row, and effects that need both a class and the data's leave.
func Switched(m *mc.Model) {
	rows, two := m.Dim("N"), m.DimOf("two", 2)
	m.Observe("y", mc.Normal(m.Param("class", mc.Bernoulli(0.25), rows).Mul(4), 1), m.Data("y", rows))
	effect := m.ParamIf(mc.And(m.Param("on", mc.Bernoulli(0.5), two), m.Data("allowed", two)), "effect", mc.Normal(6, 1), two)
	m.Observe("z", mc.Normal(effect, 1), m.Data("z", two))
}
