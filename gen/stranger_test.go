package gen_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

var (
	strangerCount = flag.Uint64("strangers", 1500, "how many models to make of calls at random")
	compileOneIn  = flag.Int("one-in", 30, "how few of those to compile")
)

// A stranger calls the language with whatever is at hand, right or wrong.
type stranger struct {
	*rand.Rand
	m     *mc.Model
	exprs []any
	dims  []mc.Dim
	dists []mc.Dist
	calls []string
}

var (
	exprCalls = []any{
		mc.Add, mc.Mul, mc.Pow, mc.Log, mc.Floor, mc.Lt, mc.Where, mc.Max, mc.Expr.At, mc.Expr.Pick, mc.Expr.PickOr, mc.Sum, mc.Mean,
		mc.MaxOver, mc.LogSumExp, mc.Dot, mc.SumBy, mc.PerGroup, mc.Stack, mc.Broadcast, mc.CumSum, mc.Softmax, mc.Identity, mc.Diagonal,
		mc.Transpose, mc.Cholesky, mc.SolveLower, mc.LogDet, mc.TimesTranspose, mc.Distance, mc.Matern32, mc.Scan, mc.ODE,
		mc.MatMul, mc.Outer, mc.MinOver, mc.ScanBack, mc.Phi, mc.HiddenMarkov, mc.Dim.Pos, mc.Dim.Size, mc.Dist.LogProb, mc.Dist.LogProb, mc.Dist.LogCDF, mc.Dist.LogCCDF,
	}
	distCalls = []any{
		mc.Dist.Truncated, mc.Dist.Censored, mc.Dist.Ordered, mc.Dist.Along, mc.Dist.NonCentered, mc.Mixture, mc.ZeroInflated, mc.Hurdle, mc.Custom,
	}
	declarations = []any{(*mc.Model).Param, (*mc.Model).Observe, (*mc.Model).ParamIf, (*mc.Model).ObserveIf, (*mc.Model).Deterministic, (*mc.Model).DimOf}
)

func oneOf[T any](r *rand.Rand, list []T) T {
	if r.IntN(3) == 0 {
		return list[len(list)-1]
	}
	return list[r.IntN(len(list))]
}

func (s *stranger) argument(t reflect.Type) any {
	switch reflect.Zero(t).Interface().(type) {
	case *mc.Model:
		return s.m
	case string:
		return fmt.Sprint("v", len(s.calls))
	case mc.Dim:
		return oneOf(s.Rand, s.dims)
	case mc.Dist:
		return oneOf(s.Rand, s.dists)
	case mc.Expr:
		return mc.Add(oneOf(s.Rand, s.exprs))
	case mc.ODEOptions:
		return mc.ODEOptions{}
	case func(mc.Expr) mc.Expr:
		return s.step
	case func(_, _ mc.Expr) mc.Expr:
		return func(t, z mc.Expr) mc.Expr { return s.step(z).Add(t) }
	}
	return oneOf(s.Rand, s.exprs)
}

func (s *stranger) step(x mc.Expr) mc.Expr {
	s.exprs = append(s.exprs, x)
	s.call(exprCalls)
	return mc.Add(s.exprs[len(s.exprs)-1])
}

func (s *stranger) call(functions []any) {
	f := reflect.ValueOf(functions[s.IntN(len(functions))])
	var args []reflect.Value
	for i := range f.Type().NumIn() {
		t, count := f.Type().In(i), 1
		if f.Type().IsVariadic() && i == f.Type().NumIn()-1 {
			t, count = t.Elem(), s.IntN(3)
		}
		for range count {
			args = append(args, reflect.ValueOf(s.argument(t)))
		}
	}
	call := runtime.FuncForPC(f.Pointer()).Name()
	for _, arg := range args {
		if text, ok := arg.Interface().(fmt.Stringer); ok || arg.CanInt() || arg.CanFloat() {
			call += fmt.Sprintf(" ‹%v›", map[bool]any{true: text, false: arg}[ok])
		}
	}
	s.calls = append(s.calls, call[strings.LastIndex(call, "/mc.")+1:])
	for _, result := range f.Call(args) {
		switch result := result.Interface().(type) {
		case mc.Expr:
			s.exprs = append(s.exprs, result)
		case mc.HMM:
			s.exprs = append(s.exprs, result.Smoothed, result.LogLik)
		case mc.Dist:
			s.dists = append(s.dists, result)
		case mc.Dim:
			s.dims = append(s.dims, result)
		}
	}
}

func (s *stranger) write(m *mc.Model) {
	defer func() {
		if fault := recover(); fault != nil {
			panic(fmt.Sprintf("%v\n%s", fault, debug.Stack()))
		}
	}()
	n, k := m.Dim("N"), m.DimOf("K", 2)
	s.m, s.dims = m, []mc.Dim{{}, m.DimOf("none", 0), n, n, n.Twin(), k.Twin(), k}
	s.dists = []mc.Dist{{}, mc.Poisson(2), mc.Normal(0, 1)}
	s.exprs = []any{mc.Expr{}, 0, 1, -1, 0.5, infinity, m.IntData("count"), m.Data("x", n), m.IntData("y", n), m.Index("g", k, n), m.Data("a", k, k.Twin()),
		m.Param("mu", mc.Normal(0, 1)), m.Param("w", mc.Dirichlet(1), k), m.Param("s", mc.HalfNormal(1), k, k.Twin())}
	families := []any{mc.FlatOn, mc.ZeroSumNormal, mc.WishartCholesky, mc.AR1, mc.RandomWalk, mc.OrderedProbit, mc.DirichletMultinomial}
	for _, name := range slices.Sorted(maps.Keys(constructors)) {
		families = append(families, constructors[name])
	}
	for _, functions := range [][]any{exprCalls, families, distCalls, declarations, exprCalls} {
		if s.IntN(2) == 0 {
			s.call(functions)
		}
	}
	m.Potential("last", s.exprs[len(s.exprs)-1])
}

// TestStrangersGetMistakesOrCode wants every sequence of calls to end in mistakes, or in
// code that refuses the data or agrees with the interpreter. Only some of the models are compiled.
func TestStrangersGetMistakesOrCode(t *testing.T) {
	t.Parallel()
	program := trial.New(t)
	for seed := range *strangerCount {
		s := &stranger{Rand: rand.New(rand.NewPCG(seed, 1))}
		model, err := mc.Build(fmt.Sprint("Stranger", seed), s.write)
		if errors.As(err, new(mc.Mistakes)) && !strings.Contains(err.Error(), "panicked") {
			continue
		}
		if err != nil {
			t.Errorf("seed %d: %s: %v", seed, strings.Join(s.calls, "; "), err)
		} else if s.IntN(*compileOneIn) == 0 {
			program.Add(model)
			s.expect(program, model)
		}
	}
	program.Judge(t)
}

func (s *stranger) expect(program *trial.Program, model *ir.Model) {
	data := trial.Data{Sizes: map[string]int{"N": 3}, Arrays: map[string][]float64{
		"count": {1}, "x": {0.2, 0.3, 0.5}, "y": {0, 1, 1}, "g": {1, 0, 1}, "a": {1, 0.4, 0.4, 2}}}
	request := driver.Request{Model: model.Name, Data: data.JSON(model), Anywhere: true}
	program.Expect(model.Name, request, func(t *testing.T, reply driver.Reply) {
		discrete := slices.ContainsFunc(model.Params, func(p *ir.Param) bool { return p.Value.Kind != ir.Variable })
		if reply.Err != "" || discrete { // the reference has no discrete state
			return
		}
		got := reply.Points[0]
		want := data.Reference(model, got.Q).Unconstrained
		near(t, "values", vector(got.Value, got.ValueOnly), vector(want.Value, want.Value), 1e-6)
		if !math.IsInf(want.Value, 0) && !math.IsNaN(floats.Sum(want.Grad)) {
			near(t, "gradient", got.Grad, want.Grad, 1e-5)
		}
		if t.Failed() {
			t.Log(strings.Join(s.calls, "; "))
		}
	})
}
