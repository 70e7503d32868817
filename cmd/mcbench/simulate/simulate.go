// Package simulate makes data for the models that only the benchmark uses.
package simulate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Values are numbers, and slices of them, by their names in a model.
type Values map[string]any

// A Size says how much data to make. Not every model has columns.
type Size struct{ Rows, Columns int }

// For returns data for the named model, and the parameters that made them. They are the same at every call.
func For(model string, size Size) (data, truth Values, err error) {
	recipe, ok := recipes[model]
	if !ok {
		return nil, nil, fmt.Errorf("no way to simulate data for %s", model)
	}
	data, truth = recipe(source{rand.New(rand.NewPCG(1, 2))}, size.Rows, size.Columns)
	return data, truth, nil
}

// Fill points the fields of a generated data struct at the values, which it does not copy.
func (v Values) Fill(data any) {
	for field, value := range reflect.ValueOf(data).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if given, ok := v[name]; ok {
			value.Set(reflect.ValueOf(given))
		}
	}
}

type source struct{ *rand.Rand }

func tabulate[T any](n int, f func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}

func (s source) normals(n int, mean, sd float64) []float64 {
	return tabulate(n, func(int) float64 { return mean + sd*s.NormFloat64() })
}

func (s source) matrix(rows, columns int) [][]float64 {
	return slices.AppendSeq(make([][]float64, 0, rows), slices.Chunk(s.normals(rows*columns, 0, 1), columns))
}

// logisticError is the error under which crossing a threshold has the logistic probability.
func (s source) logisticError() float64 { return math.Log(s.ExpFloat64() / s.ExpFloat64()) }

func (s source) bernoulliLogit(eta float64) int {
	if s.logisticError() < eta {
		return 1
	}
	return 0
}

func (s source) negativeBinomial(mean, phi float64) int {
	rate := distuv.Gamma{Alpha: phi, Beta: phi / mean, Src: s}.Rand()
	return int(distuv.Poisson{Lambda: rate, Src: s}.Rand())
}

func (s source) regress(x [][]float64, alpha float64, beta []float64, sigma float64) []float64 {
	return tabulate(len(x), func(i int) float64 { return alpha + floats.Dot(x[i], beta) + sigma*s.NormFloat64() })
}
