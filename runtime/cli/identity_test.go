package cli

import (
	"encoding/json"
	"testing"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

func TestOnlyWhatAModelSaysIsInItsDigest(t *testing.T) {
	digestOf := func(model func(*mc.Model)) string {
		built, err := mc.Build("M", model)
		check(t, err)
		encoded, err := json.Marshal(built)
		check(t, err)
		return modelDigest(normal{}, encoded)
	}
	here := func(scale, step float64) string {
		return digestOf(func(m *mc.Model) {
			x := m.Param("x", mc.Normal(0, m.Data("s").Mul(scale)))
			m.Deterministic("y", x.Neg())
			m.Move("reflect", func(mv *mc.Move) { mv.Set(x, mc.Sub(step, x)) })
		})
	}
	elsewhere := digestOf(func(m *mc.Model) {
		x := m.Param("x", mc.Normal(0, m.Data("s").Mul(2)))
		m.Deterministic("y", x.Neg())
		m.Move("reflect", func(mv *mc.Move) { mv.Set(x, mc.Sub(1, x)) })
	})
	if here(2, 1) != elsewhere || here(3, 1) == elsewhere || here(2, 4) == elsewhere {
		t.Errorf("against %s, the same model gives %s, another prior %s and another move %s", elsewhere, here(2, 1), here(3, 1), here(2, 4))
	}
}
