// Package changepoints finds the times at which the rate of some events changed, as in
// section 4 of Green (1995), "Reversible jump Markov chain Monte Carlo computation and
// Bayesian model determination".
package changepoints

import "github.com/mcgen-dev/mcgen/ir/mc"

//go:generate go tool mcgen model.go

// ChangePoints is a Poisson process on [0, L] whose rate steps k times. Events were recorded up to the time until.
func ChangePoints(m *mc.Model) {
	events := m.Dim("N")
	t, span, until := m.Data("t", events), m.Data("L"), m.Data("until")

	k := m.Param("k", mc.Poisson(m.Data("k_rate")).Truncated(0, m.IntData("k_max")))
	changes, segments := m.DimOf("changes", k), m.DimOf("segments", k.Add(1))
	s := m.Param("s", mc.Uniform(0, span).Ordered(changes), changes)
	h := m.Param("h", mc.Gamma(m.Data("height_shape"), m.Data("height_rate")), segments)

	j := segments.Pos()
	start, end := s.PickOr(changes, j.Sub(1), 0), s.PickOr(changes, j, span)
	// The change points are every second one of 2k + 1 uniform times, which makes short segments rare.
	m.Potential("spacing", mc.Sum(mc.Log(end.Sub(start).Div(span))).Add(mc.LogGamma(k.Mul(2).Add(2))).Sub(mc.LogGamma(k.Add(1))))

	before := mc.Sum(mc.Lt(t, s), events)
	count := before.PickOr(changes, j, events.Size()).Sub(before.PickOr(changes, j.Sub(1), 0))
	exposure := mc.Min(end, until).Sub(mc.Min(start, until))
	m.Potential("events", count.Mul(mc.Log(h)).Sub(h.Mul(exposure)))

	// A birth cuts a segment in two, and keeps the time-weighted geometric mean of its height.
	m.Move("birth_death", func(mv *mc.Move) {
		birth := mv.Aux("birth", mc.Bernoulli(0.5))
		mv.SetAux("birth", mc.Not(birth))
		mv.If(birth, func() {
			at, u := mv.Aux("at", mc.Uniform(0, span)), mv.Aux("u", mc.Uniform(0, 1))
			i := mc.Sum(mc.Lt(s, at))
			share := at.Sub(start.At(i)).Div(end.At(i).Sub(start.At(i)))
			ratio := mc.Sub(1, u).Div(u)
			right := h.At(i).Mul(ratio.Pow(share))
			mv.Set(k, k.Add(1))
			mv.Set(s, s.Insert(i, at))
			mv.Set(h, h.Replace(i, right).Insert(i, right.Div(ratio)))
			mv.SetAux("i", i)
		}, func() {
			i := mv.Aux("i", mc.DiscreteUniform(0, k.Sub(1)))
			share := s.At(i).Sub(start.At(i)).Div(end.At(i.Add(1)).Sub(start.At(i)))
			left, right := h.At(i), h.At(i.Add(1))
			mv.Set(k, k.Sub(1))
			mv.Set(s, s.Delete(i))
			mv.Set(h, h.Delete(i).Replace(i, right.Mul(left.Div(right).Pow(share))))
			mv.SetAux("at", s.At(i))
			mv.SetAux("u", left.Div(left.Add(right)))
		})
	})
}
