package dosing

import (
	"math"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

// Dosing follows oral doses of a drug whose elimination saturates (Michaelis-Menten).
func Dosing(m *mc.Model) {
	doses, times, place := m.Dim("D"), m.Dim("T"), m.DimOf("place", 2)

	ka := m.Param("ka", mc.LogNormal(0, 0.5))
	volume := m.Param("volume", mc.LogNormal(math.Log(30), 0.5))
	vmax := m.Param("vmax", mc.LogNormal(0, 0.5))
	km := m.Param("km", mc.LogNormal(math.Log(5), 0.5))
	sigma := m.Param("sigma", mc.HalfNormal(0.5))

	course := mc.ODE(mc.Stack(place, m.Data("dose", doses), 0), 0, m.Data("hour", times), func(_, z mc.Expr) mc.Expr {
		gut, plasma := z.Pick(place, 0), z.Pick(place, 1)
		absorbed := ka.Mul(gut)
		return mc.Stack(place, absorbed.Neg(), absorbed.Div(volume).Sub(vmax.Mul(plasma).Div(km.Add(plasma))))
	})
	m.Observe("concentration", mc.LogNormal(mc.Log(course.Pick(place, 1)), sigma), m.Data("concentration", times, doses))
}
