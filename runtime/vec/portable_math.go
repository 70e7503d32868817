package vec

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/special"
)

func expGo(dst, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = math.Exp(x[i])
	}
}

func expm1Go(dst, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = math.Expm1(x[i])
	}
}

func logGo(dst, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = math.Log(x[i])
	}
}

func log1pGo(dst, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = math.Log1p(x[i])
	}
}

func tanhGo(dst, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = math.Tanh(x[i])
	}
}

func logisticGo(dst, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = special.Logistic(x[i])
	}
}

func softplusGo(dst, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = special.Softplus(x[i])
	}
}

func logGammaGo(dst, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = special.LogGamma(x[i])
	}
}

func digammaGo(dst, x []float64) {
	x = first(x, len(dst))
	for i := range dst {
		dst[i] = special.Digamma(x[i])
	}
}

func softplusLogisticGo(softplus, logistic, x []float64) {
	logistic = first(logistic, len(softplus))
	for i, v := range first(x, len(softplus)) {
		softplus[i], logistic[i] = special.Softplus(v), special.Logistic(v)
	}
}

func sumLogGo(x []float64) (sum float64) {
	for _, v := range x {
		sum += math.Log(v)
	}
	return sum
}

func sumSoftplusGo(logistic, x []float64) (sum float64) {
	for i, v := range first(x, len(logistic)) {
		sum += special.Softplus(v)
		logistic[i] = special.Logistic(v)
	}
	return sum
}
