package vec

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/special"
)

// The compiler unrolls nothing, so the commonest loops are unrolled by hand.

func fillGo(dst []float64, k float64) {
	i := 0
	for ; i < len(dst)-3; i += 4 {
		dst[i] = k
		dst[i+1] = k
		dst[i+2] = k
		dst[i+3] = k
	}
	for ; i < len(dst); i++ {
		dst[i] = k
	}
}

func addGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	i := 0
	for ; i < len(dst)-3; i += 4 {
		dst[i] = x[i] + y[i]
		dst[i+1] = x[i+1] + y[i+1]
		dst[i+2] = x[i+2] + y[i+2]
		dst[i+3] = x[i+3] + y[i+3]
	}
	for ; i < len(dst); i++ {
		dst[i] = x[i] + y[i]
	}
}

func subGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	i := 0
	for ; i < len(dst)-3; i += 4 {
		dst[i] = x[i] - y[i]
		dst[i+1] = x[i+1] - y[i+1]
		dst[i+2] = x[i+2] - y[i+2]
		dst[i+3] = x[i+3] - y[i+3]
	}
	for ; i < len(dst); i++ {
		dst[i] = x[i] - y[i]
	}
}

func mulGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	i := 0
	for ; i < len(dst)-3; i += 4 {
		dst[i] = x[i] * y[i]
		dst[i+1] = x[i+1] * y[i+1]
		dst[i+2] = x[i+2] * y[i+2]
		dst[i+3] = x[i+3] * y[i+3]
	}
	for ; i < len(dst); i++ {
		dst[i] = x[i] * y[i]
	}
}

func divGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = x[i] / y[i]
	}
}

func scaleGo(dst []float64, a float64, x []float64) {
	x = first(x, len(dst))
	i := 0
	for ; i < len(dst)-3; i += 4 {
		dst[i] = a * x[i]
		dst[i+1] = a * x[i+1]
		dst[i+2] = a * x[i+2]
		dst[i+3] = a * x[i+3]
	}
	for ; i < len(dst); i++ {
		dst[i] = a * x[i]
	}
}

func linear1Go(dst []float64, k, a float64, x []float64) {
	x = first(x, len(dst))
	i := 0
	for ; i < len(dst)-3; i += 4 {
		dst[i] = k + a*x[i]
		dst[i+1] = k + a*x[i+1]
		dst[i+2] = k + a*x[i+2]
		dst[i+3] = k + a*x[i+3]
	}
	for ; i < len(dst); i++ {
		dst[i] = k + a*x[i]
	}
}

func linear2Go(dst []float64, k, a float64, x []float64, b float64, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	i := 0
	for ; i < len(dst)-3; i += 4 {
		dst[i] = k + a*x[i] + b*y[i]
		dst[i+1] = k + a*x[i+1] + b*y[i+1]
		dst[i+2] = k + a*x[i+2] + b*y[i+2]
		dst[i+3] = k + a*x[i+3] + b*y[i+3]
	}
	for ; i < len(dst); i++ {
		dst[i] = k + a*x[i] + b*y[i]
	}
}

func linear3Go(dst []float64, k, a float64, x []float64, b float64, y []float64, c float64, z []float64) {
	x, y, z = first(x, len(dst)), first(y, len(dst)), first(z, len(dst))
	i := 0
	for ; i < len(dst)-3; i += 4 {
		dst[i] = k + a*x[i] + b*y[i] + c*z[i]
		dst[i+1] = k + a*x[i+1] + b*y[i+1] + c*z[i+1]
		dst[i+2] = k + a*x[i+2] + b*y[i+2] + c*z[i+2]
		dst[i+3] = k + a*x[i+3] + b*y[i+3] + c*z[i+3]
	}
	for ; i < len(dst); i++ {
		dst[i] = k + a*x[i] + b*y[i] + c*z[i]
	}
}

func linear4Go(dst []float64, k, a float64, x []float64, b float64, y []float64, c float64, z []float64, d float64, w []float64) {
	x, y, z, w = first(x, len(dst)), first(y, len(dst)), first(z, len(dst)), first(w, len(dst))
	for i := range dst {
		dst[i] = k + a*x[i] + b*y[i] + c*z[i] + d*w[i]
	}
}

func addScaledGo(dst, x []float64, a float64, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	i := 0
	for ; i < len(dst)-3; i += 4 {
		dst[i] = x[i] + a*y[i]
		dst[i+1] = x[i+1] + a*y[i+1]
		dst[i+2] = x[i+2] + a*y[i+2]
		dst[i+3] = x[i+3] + a*y[i+3]
	}
	for ; i < len(dst); i++ {
		dst[i] = x[i] + a*y[i]
	}
}

func mulScaledGo(dst []float64, a float64, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	i := 0
	for ; i < len(dst)-3; i += 4 {
		dst[i] = a * x[i] * y[i]
		dst[i+1] = a * x[i+1] * y[i+1]
		dst[i+2] = a * x[i+2] * y[i+2]
		dst[i+3] = a * x[i+3] * y[i+3]
	}
	for ; i < len(dst); i++ {
		dst[i] = a * x[i] * y[i]
	}
}

func mulAddGo(dst, x []float64, a float64, y, z []float64) {
	x, y, z = first(x, len(dst)), first(y, len(dst)), first(z, len(dst))
	i := 0
	for ; i < len(dst)-3; i += 4 {
		dst[i] = x[i] + a*y[i]*z[i]
		dst[i+1] = x[i+1] + a*y[i+1]*z[i+1]
		dst[i+2] = x[i+2] + a*y[i+2]*z[i+2]
		dst[i+3] = x[i+3] + a*y[i+3]*z[i+3]
	}
	for ; i < len(dst); i++ {
		dst[i] = x[i] + a*y[i]*z[i]
	}
}

func reciprocalGo(dst []float64, a float64, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = a / x[i]
	}
}

func weighGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = special.Weigh(x[i], y[i])
	}
}

func weighDivGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = special.WeighDiv(x[i], y[i])
	}
}

func sqrtGo(dst, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = math.Sqrt(x[i])
	}
}

func absGo(dst, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = math.Abs(x[i])
	}
}

func floorGo(dst, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = math.Floor(x[i])
	}
}

func lesserGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = min(x[i], y[i])
	}
}

func greaterGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = max(x[i], y[i])
	}
}

func lessGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = special.Bool(x[i] < y[i])
	}
}

func lessEqGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = special.Bool(x[i] <= y[i])
	}
}

func equalGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = special.Bool(x[i] == y[i])
	}
}

func notEqualGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = special.Bool(x[i] != y[i])
	}
}

func whereGo(dst, cond, x, y []float64) {
	cond, x, y = first(cond, len(dst)), first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = special.Where(cond[i], x[i], y[i])
	}
}
