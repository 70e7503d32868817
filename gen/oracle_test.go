package gen_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// constructors has each distribution of the oracle, under the oracle's name for it.
var constructors = map[string]any{
	"Normal": mc.Normal, "Cauchy": mc.Cauchy, "Laplace": mc.Laplace, "Logistic": mc.LogisticDist, "Gumbel": mc.Gumbel,
	"StudentT": mc.StudentT, "HalfNormal": mc.HalfNormal, "HalfCauchy": mc.HalfCauchy, "HalfStudentT": mc.HalfStudentT,
	"LogNormal": mc.LogNormal, "Uniform": mc.Uniform, "Exponential": mc.Exponential, "Gamma": mc.Gamma, "InvGamma": mc.InvGamma,
	"ChiSquared": mc.ChiSquared, "Weibull": mc.Weibull, "Pareto": mc.Pareto, "Beta": mc.Beta, "VonMises": mc.VonMises,
	"SkewNormal": mc.SkewNormal, "Bernoulli": mc.Bernoulli, "BernoulliLogit": mc.BernoulliLogit, "Binomial": mc.Binomial,
	"BinomialLogit": mc.BinomialLogit, "BetaBinomial": mc.BetaBinomial, "Poisson": mc.Poisson, "PoissonLog": mc.PoissonLog,
	"NegBinomial": mc.NegBinomial, "NegBinomialLog": mc.NegBinomialLog, "Geometric": mc.Geometric,
	"DiscreteUniform": mc.DiscreteUniform, "Categorical": mc.Categorical, "CategoricalLogit": mc.CategoricalLogit,
	"OrderedLogistic": mc.OrderedLogistic, "Multinomial": mc.Multinomial, "Dirichlet": mc.Dirichlet, "MvNormal": mc.MvNormal,
	"MvNormalCholesky": mc.MvNormalCholesky, "MvStudentT": mc.MvStudentT, "LKJCholesky": mc.LKJCholesky, "Wishart": mc.Wishart,
}

func construct(name string, args []mc.Expr) mc.Dist {
	switch f := constructors[name].(type) {
	case func(any) mc.Dist:
		return f(args[0])
	case func(a, b any) mc.Dist:
		return f(args[0], args[1])
	default:
		return f.(func(a, b, c any) mc.Dist)(args[0], args[1], args[2])
	}
}

// An array is a number, vector or square matrix of the oracle, flattened. A null is NaN.
type array struct {
	flat       []float64
	rank, size int
}

func (a *array) UnmarshalJSON(src []byte) (err error) {
	var parts []array
	if src[0] != '[' {
		x, err := strconv.ParseFloat(strings.NewReplacer(`"`, "", "null", "NaN").Replace(string(src)), 64)
		a.flat = []float64{x}
		return err
	}
	err = json.Unmarshal(src, &parts)
	for _, part := range parts {
		a.flat, a.rank, a.size = append(a.flat, part.flat...), part.rank+1, len(parts)
	}
	return err
}

type oracleCase struct {
	X                     array
	Params                map[string]array
	Logp, Logcdf, Logccdf array
	Grad                  map[string]array
	LogcdfGrad            map[string]array `json:"logcdf_grad"`
	LogccdfGrad           map[string]array `json:"logccdf_grad"`
	Hard                  []string
}

func (c oracleCase) operand(name string) array {
	if name == "x" {
		return c.X
	}
	return c.Params[name]
}

func (c oracleCase) expected(function string) (value array, grad map[string]array) {
	switch function {
	case "logcdf":
		return c.Logcdf, c.LogcdfGrad
	case "logccdf":
		return c.Logccdf, c.LogccdfGrad
	}
	return c.Logp, c.Grad
}

type oracleEntry struct {
	Params   []string
	Discrete bool
	Cases    []oracleCase
}

// An oracleModel scores one function of one distribution on rows that all hold
// the same case. Its real operands are flat parameters, so that each has a partial.
type oracleModel struct {
	oracleEntry
	dist, function string
}

// oracleRows fills a vector register twice and leaves a tail.
const oracleRows = 19

func (o oracleModel) name() string       { return o.dist + "_" + o.function }
func (o oracleModel) operands() []string { return append([]string{"x"}, o.Params...) }

func (o oracleModel) isCount(name string) bool {
	return name == "n" || o.dist == "DiscreteUniform" || name == "x" && o.Discrete
}

func (o oracleModel) isData(name string) bool {
	return o.isCount(name) || name == "x" && o.function == "observe"
}

func (o oracleModel) define(m *mc.Model) {
	dims := []mc.Dim{m.Dim("N")}
	var x []mc.Expr
	for _, name := range o.operands() {
		rank := o.Cases[0].operand(name).rank
		if rank > 0 {
			dims = append(dims[:1], m.Dim("K"), m.Dim("K").Twin())
		}
		switch over := dims[:rank+1]; {
		case o.isCount(name):
			x = append(x, m.IntData(name, over...))
		case o.isData(name):
			x = append(x, m.Data(name, over...))
		default:
			x = append(x, m.Param(name, mc.Flat(), over...))
		}
	}
	dist := construct(o.dist, x[1:])
	if len(dims) > 1 {
		dist = dist.Along(dims[1])
	}
	if o.function == "observe" {
		m.Observe("term", dist, x[0])
		return
	}
	term := map[string]func(any) mc.Expr{"logp": dist.LogProb, "logcdf": dist.LogCDF, "logccdf": dist.LogCCDF}[o.function](x[0])
	m.Potential("term", mc.Broadcast(term, dims[0]))
}

func (o oracleModel) point(c oracleCase) (data trial.Data, q []float64) {
	data = trial.Data{Sizes: map[string]int{"N": oracleRows}, Arrays: map[string][]float64{}}
	for _, name := range o.operands() {
		a := c.operand(name)
		if a.rank > 0 {
			data.Sizes["K"] = a.size
		}
		if o.isData(name) {
			data.Arrays[name] = slices.Repeat(a.flat, oracleRows)
		} else {
			q = append(q, slices.Repeat(a.flat, oracleRows)...)
		}
	}
	return data, q
}

func (o oracleModel) judge(t *testing.T, c oracleCase, reply driver.Reply) {
	value, grads := c.expected(o.function)
	want := value.flat[0]
	if reply.Err != "" {
		// Where a shape is a parameter, an observation at the end of the support would make the density 0 or infinite.
		if o.function != "observe" || !math.IsInf(want, -1) && !strings.Contains(reply.Err, "zero or infinite") {
			t.Error(reply.Err)
		}
		return
	}
	valueTolerance, gradTolerance := 1e-9, 1e-7
	if slices.Contains(c.Hard, strings.Replace(o.function, "observe", "logp", 1)) {
		valueTolerance, gradTolerance = 1e-6, 1e-6
	}
	p := reply.Points[0]
	near(t, "values", []float64{p.Value / oracleRows, p.ValueOnly / oracleRows, p.Natural.Value / oracleRows}, []float64{want, want, want}, valueTolerance)
	for _, v := range reply.Variables {
		if grads[v.Name].flat == nil {
			continue
		}
		want := slices.Repeat(grads[v.Name].flat, oracleRows)
		for method, grad := range map[string][]float64{"LogProbGrad": p.Grad, "Grad": p.GradOnly, "LogDensity": p.Natural.Grad} {
			got := slices.Clone(v.Row.Of(grad))
			for i := range want {
				if math.IsNaN(want[i]) { // there is no such partial
					got[i] = 0
				}
			}
			near(t, method+" in "+v.Name, got, withoutNaN(want), gradTolerance)
		}
	}
}

func withoutNaN(x []float64) []float64 {
	x = slices.Clone(x)
	for i := range x {
		if math.IsNaN(x[i]) {
			x[i] = 0
		}
	}
	return x
}

// TestDistributionsMatchOracle puts every case through generated code, on every path.
func TestDistributionsMatchOracle(t *testing.T) {
	t.Parallel()
	src, err := os.ReadFile("../testdata/oracles/distributions.json")
	if err != nil {
		t.Fatal(err)
	}
	var oracle map[string]oracleEntry
	if err := json.Unmarshal(src, &oracle); err != nil || len(oracle) != len(constructors) {
		t.Fatalf("read %d distributions, want %d: %v", len(oracle), len(constructors), err)
	}
	program := trial.New(t)
	for _, dist := range slices.Sorted(maps.Keys(oracle)) {
		for _, function := range []string{"logp", "observe", "logcdf", "logccdf"} {
			o := oracleModel{oracle[dist], dist, function}
			model := program.Lazily(o.name(), o.define)
			for i, c := range o.Cases {
				if value, _ := c.expected(function); value.flat != nil {
					data, q := o.point(c)
					request := driver.Request{Model: o.name(), Data: data.JSON(model()), Points: [][]float64{q}}
					program.Expect(fmt.Sprint(o.name(), "/", i), request, func(t *testing.T, reply driver.Reply) {
						if o.judge(t, c, reply); t.Failed() {
							t.Log(c.X.flat, c.Params)
						}
					})
				}
			}
		}
	}
	program.Judge(t)
}
