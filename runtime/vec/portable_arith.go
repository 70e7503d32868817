package vec

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/special"
)

func fillGo(dst []float64, k float64) {
	for i := range dst {
		dst[i] = k
	}
}

func addGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = x[i] + y[i]
	}
}

func subGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = x[i] - y[i]
	}
}

func mulGo(dst, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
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
	for i := range dst {
		dst[i] = a * x[i]
	}
}

func linear1Go(dst []float64, k, a float64, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = k + a*x[i]
	}
}

func linear2Go(dst []float64, k, a float64, x []float64, b float64, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = k + a*x[i] + b*y[i]
	}
}

func linear3Go(dst []float64, k, a float64, x []float64, b float64, y []float64, c float64, z []float64) {
	x, y, z = first(x, len(dst)), first(y, len(dst)), first(z, len(dst))
	for i := range dst {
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
	for i := range dst {
		dst[i] = x[i] + a*y[i]
	}
}

func mulScaledGo(dst []float64, a float64, x, y []float64) {
	x, y = first(x, len(dst)), first(y, len(dst))
	for i := range dst {
		dst[i] = a * x[i] * y[i]
	}
}

func mulAddGo(dst, x []float64, a float64, y, z []float64) {
	x, y, z = first(x, len(dst)), first(y, len(dst)), first(z, len(dst))
	for i := range dst {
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
