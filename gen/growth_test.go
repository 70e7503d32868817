package gen_test

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/gen"
	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

func sourceOf(t testing.TB, f func(*mc.Model)) []byte {
	t.Helper()
	source, err := gen.Source(gen.Package{Name: "p", File: "model.go"}, trial.Model(t, "M", f))
	if err != nil {
		t.Fatal(err)
	}
	return source
}

// manyTerms declares separate parameters and observations, which share a scale and a linear predictor.
func manyTerms(count int) func(*mc.Model) {
	return func(m *mc.Model) {
		rows := m.Dim("N")
		sigma := m.Param("sigma", mc.HalfNormal(1))
		shared := mc.Tanh(m.Param("slope", mc.Normal(0, 1)).Mul(m.Data("x", rows)))
		for i := range count / 2 {
			mu := m.Param(fmt.Sprint("mu", i), mc.Normal(0, 1))
			m.Observe(fmt.Sprint("y", i), mc.Laplace(mu.Add(shared), sigma), m.Data(fmt.Sprint("y", i), rows))
		}
	}
}

func TestSourceGrowsLinearlyWithTerms(t *testing.T) {
	t.Parallel()
	small, large := sourceOf(t, manyTerms(50)), sourceOf(t, manyTerms(500))
	if len(large) > 12*len(small) {
		t.Errorf("500 terms take %d bytes, and 50 take %d", len(large), len(small))
	}
	// The Go compiler takes more than linear time over a function.
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", large, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && files.Position(f.End()).Line-files.Position(f.Pos()).Line > 2000 {
			t.Errorf("%s is over 2,000 lines long", f.Name)
		}
	}
}

func TestLongProgramsAreRightInParts(t *testing.T) {
	t.Parallel()
	program, model, r := trial.New(t), trial.Model(t, "Long", manyTerms(160)), rand.New(rand.NewPCG(3, 4))
	program.Add(model)
	data := trial.Data{Sizes: map[string]int{"N": 5}, Arrays: map[string][]float64{}}
	for _, in := range model.Data {
		data.Arrays[in.Name] = uniforms(r, 5, -1, 1)
	}
	q := uniforms(r, data.Dim(model), -1, 1)
	c := invention{driver.Request{Model: "Long", Data: data.JSON(model), Points: [][]float64{q}, Simulate: true}, data.Reference(model, q), 1e-10, 5}
	program.Expect("long", c.request, c.judge)
	program.Judge(t)
}

func TestSourceDoesNotGrowWithRows(t *testing.T) {
	regression := func(size int) func(*mc.Model) {
		return func(m *mc.Model) {
			rows := m.DimOf("N", size)
			m.Observe("y", mc.Normal(m.Param("b", mc.Normal(0, 1)).Mul(m.Data("x", rows)), 1), m.Data("y", rows))
		}
	}
	small, large := sourceOf(t, regression(100)), sourceOf(t, regression(1_000_000))
	if lines := []byte("\n"); bytes.Count(small, lines) != bytes.Count(large, lines) {
		t.Errorf("100 rows take %d lines, and a million %d", bytes.Count(small, lines), bytes.Count(large, lines))
	}
}

// Written as a tree, this gradient would have 2⁴⁰ terms.
func TestSharedWorkStaysShared(t *testing.T) {
	doubling := func(depth int) func(*mc.Model) {
		return func(m *mc.Model) {
			x := m.Param("x", mc.Normal(0, 1))
			for range depth {
				x = mc.Sin(x).Mul(x).Add(x)
			}
			m.Potential("deep", x)
		}
	}
	if small, large := sourceOf(t, doubling(20)), sourceOf(t, doubling(40)); len(large) > 2*len(small) {
		t.Errorf("depth 40 takes %d bytes, and depth 20 takes %d", len(large), len(small))
	}
}

func TestSourceIsDeterministic(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		model := func(m *mc.Model) { invent(seed, m) }
		if first, second := sourceOf(t, model), sourceOf(t, model); !bytes.Equal(first, second) {
			t.Errorf("seed %d gives two different files", seed)
		}
	}
}

func BenchmarkSource(b *testing.B) {
	for _, terms := range []int{50, 500, 5000} {
		b.Run(fmt.Sprint(terms, "-terms"), func(b *testing.B) {
			for b.Loop() {
				sourceOf(b, manyTerms(terms))
			}
		})
	}
}
