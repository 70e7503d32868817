package sites_test

import (
	"math"
	"slices"
	"testing"
)

func near(a, b float64) bool {
	return a == b || math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) < 1e-9*max(1, min(math.Abs(a), math.Abs(b)))
}

func TestShortcutsGiveTheGeneralRatio(t *testing.T) {
	compared := map[string]int{}
	for _, model := range examples() {
		c := newChain(model, 3)
		for range 1500 {
			c.run(t, 1)
			for _, m := range c.moves {
				short, general, applies, err := m.BothWays()
				if err != nil {
					t.Fatal(err)
				}
				if !near(short.LogRatio, general.LogRatio) || !slices.EqualFunc(short.State, general.State, near) {
					t.Fatalf("%s from %v: the shortcut gives\n%v, and the general steps\n%v", m.Name, c.Snapshot(), short, general)
				}
				if applies && short.State != nil {
					compared[model.Name()+" "+m.Name]++
				}
			}
		}
	}
	for _, name := range []string{"ChangePoints birth_death", "Mixture split_merge", "Polynomial birth_death"} {
		if compared[name] < 500 {
			t.Errorf("only %d finite ratios of %s were compared", compared[name], name)
		}
	}
}

// BenchmarkMoves times a proposal of each example's moves.
func BenchmarkMoves(b *testing.B) {
	for _, model := range examples() {
		c := newChain(model, 1)
		for _, m := range c.moves {
			b.Run(model.Name()+"/"+m.Name, func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					if err := m.Step(); err != nil {
						b.Fatal(err)
					}
					if i%500 == 0 {
						c.run(b, 1)
					}
				}
			})
		}
	}
}
