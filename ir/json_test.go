package ir_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// varied has every kind of declaration, and every structural op.
func varied(t *testing.T) (*ir.Model, []byte) {
	model, err := mc.Build("Varied", func(m *mc.Model) {
		n, j := m.Dim("N"), m.DimOf("J", 2)
		m.Labels("names", j)
		y, given := m.DataWithGaps("y", n)
		a := m.Param("a", mc.MvNormal(m.Param("mu", mc.Normal(0, 1)), m.Data("cov", j, j.Twin())), j)
		level := mc.Scan(n, mc.MaxOver(a), func(x mc.Expr) mc.Expr { return x.Mul(a.At(m.Factor("g", j, n))) })
		m.ObserveIf(given, "y", mc.Normal(level, 1).Censored(math.Inf(-1), 3), y)
		m.Deterministic("z", mc.ODE(mc.Stack(j, 1, 2), 0, n.Pos(), func(_, z mc.Expr) mc.Expr { return z.Mul(a) }))
		m.External("f", a)
	})
	if err != nil {
		t.Fatal(err)
	}
	src, err := json.Marshal(model)
	if err != nil {
		t.Fatal(err)
	}
	return model, src
}

func TestJSONRoundTrip(t *testing.T) {
	model, src := varied(t)
	var read ir.Model
	if err := json.Unmarshal(src, &read); err != nil {
		t.Fatal(err)
	}
	same := func(a, b *ir.Node) bool {
		return a.Op == b.Op && a.Value == b.Value && a.Name == b.Name && a.Slot == b.Slot && a.Dims.String() == b.Dims.String() &&
			a.Type == b.Type && a.Stage == b.Stage && a.Range == b.Range && ir.Definition(a) == ir.Definition(b)
	}
	if !slices.EqualFunc(ir.Reach(model.Roots()...), ir.Reach(read.Roots()...), same) {
		t.Error("the nodes changed")
	}
	clone, err := read.Clone()
	if err != nil {
		t.Fatal(err)
	}
	second, _ := json.Marshal(&read)
	if third, _ := json.Marshal(clone); !bytes.Equal(second, third) {
		t.Error("a second round trip changed the text")
	}
}

// TestDamagedJSON wants an error or a model that verifies, never a panic.
func TestDamagedJSON(t *testing.T) {
	_, src := varied(t)
	r, refused := rand.New(rand.NewPCG(1, 2)), 0
	values := regexp.MustCompile(`-?\d+|\[[\d,]*\]|"[a-z_]+"`).FindAllIndex(src, -1)
	damage := strings.Fields(`null -1 0 1 2 3 7 40 99999 [] [0] [null] [1,1,1] "scan" "ode" "select" "carry" "cholesky" "sum" "const" "merge_rows"`)
	const trials = 600
	for range trials {
		at, with := values[r.IntN(len(values))], damage[r.IntN(len(damage))]
		func() {
			defer func() {
				if fault := recover(); fault != nil {
					t.Errorf("%s, with %s after it: %v", src[max(0, at[0]-60):at[0]], with, fault)
				}
			}()
			if json.Unmarshal(slices.Concat(src[:at[0]], []byte(with), src[at[1]:]), new(ir.Model)) != nil {
				refused++
			}
		}()
	}
	if refused < trials/2 {
		t.Errorf("only %d of %d damaged models were refused", refused, trials)
	}
	for _, text := range []string{string(src[:len(src)/2]), `{}`, `[]`, `{"Version": 99}`} {
		if json.Unmarshal([]byte(text), new(ir.Model)) == nil {
			t.Errorf("%.20s was accepted", text)
		}
	}
}
