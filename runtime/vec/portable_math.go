package vec

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/special"
)

// apply sets dst = f(x). It is inlined, so f is called directly.
func apply(dst, x []float64, f func(float64) float64) {
	for i, v := range first(x, len(dst)) {
		dst[i] = f(v)
	}
}

func expm1Go(dst, x []float64)    { apply(dst, x, scalarExpm1) }
func logGo(dst, x []float64)      { apply(dst, x, special.Log) }
func log1pGo(dst, x []float64)    { apply(dst, x, special.Log1p) }
func logisticGo(dst, x []float64) { apply(dst, x, special.Logistic) }
func softplusGo(dst, x []float64) { apply(dst, x, special.Softplus) }
func tanhGo(dst, x []float64)     { apply(dst, x, math.Tanh) }
func logGammaGo(dst, x []float64) { apply(dst, x, special.LogGamma) }
func digammaGo(dst, x []float64)  { apply(dst, x, special.Digamma) }

// expGo keeps calls out of its inner loop, which it leaves only for a rare argument.
func expGo(dst, x []float64) {
	x = first(x, len(dst))
	for i := 0; i < len(x); i++ {
		for ; uint(i) < uint(len(x)) && isModerate(x[i]); i++ {
			dst[i] = special.ExpFinish(special.ExpReduce(x[i]))
		}
		if i < len(x) {
			dst[i] = special.Exp(x[i])
		}
	}
}

// isModerate reports whether |x| < special.ExpLimit, with one comparison.
func isModerate(x float64) bool {
	return math.Float64bits(x)<<1 < math.Float64bits(special.ExpLimit)<<1
}

func scalarExpm1(x float64) float64 {
	if x > 709 { // math.Expm1 overflows just too early
		return special.Exp(x)
	}
	return math.Expm1(x)
}

func softplusLogisticGo(softplus, logistic, x []float64) {
	logistic = first(logistic, len(softplus))
	for i, v := range first(x, len(softplus)) {
		softplus[i], logistic[i] = special.SoftplusLogistic(v)
	}
}

// maxFactors is the most rows that SumLog and SumSoftplus multiply together. Each
// factor is between ½ and 2, so the product is finite and normal. Longer calls are split.
const maxFactors = 1000

// split returns a cut near the middle of n rows that keeps both parts aligned.
func split(n int) int { return n / 2 &^ 63 }

func sumLogGo(x []float64) float64 {
	if len(x) > maxFactors {
		cut := split(len(x))
		return SumLog(x[:cut]) + SumLog(x[cut:])
	}
	const leastNormal, infinity = 1 << 52, 0x7ff << 52
	product, exponents, unusual := 1.0, int64(0), 0.0
	for _, v := range x {
		if math.Float64bits(v)-leastNormal >= infinity-leastNormal {
			unusual += special.Log(v)
			continue
		}
		mantissa, exponent := frexpNormal(v)
		product *= mantissa
		exponents += exponent
	}
	mantissa, exponent := frexpNormal(product)
	return special.Log(mantissa) + float64(exponents+exponent)*math.Ln2 + unusual
}

// frexpNormal writes a positive normal x as mantissa·2^exponent, with mantissa in [0.75, 1.5).
func frexpNormal(x float64) (mantissa float64, exponent int64) {
	bits := math.Float64bits(x)
	exponent = int64(bits-math.Float64bits(0.75)) >> 52
	return math.Float64frombits(bits - uint64(exponent)<<52), exponent
}

// sumSoftplusGo is Σ max(x, 0) + log Π(1 + e), with e = e^-|x|. It carries the product less one.
func sumSoftplusGo(logistic, x []float64) float64 {
	x = first(x, len(logistic))
	if len(x) > maxFactors {
		cut := split(len(x))
		return SumSoftplus(logistic[:cut], x[:cut]) + SumSoftplus(logistic[cut:], x[cut:])
	}
	var positive, excess float64
	var buffer [64]reduced
	for len(x) > 0 {
		parts, sum := reduceNegAbs(buffer[:min(len(buffer), len(x))], x)
		done := len(parts)
		if done == 0 {
			sum, logistic[0] = special.SoftplusLogistic(x[0])
			done = 1
		}
		positive, excess = positive+sum, finishLogistic(logistic, parts, excess)
		logistic, x = logistic[done:], x[done:]
	}
	return positive + special.Log1p(excess)
}

// A reduced is e^-|x|, half computed. Two short loops beat one long one by a quarter,
// since the processor can then work on more rows at once.
type reduced struct {
	scale, r float64
	sign     uint64
}

// signs holds factors by sign bit, with which to choose without a branch.
var signs = [2]struct{ toNegative, positive, negative, _ float64 }{{toNegative: -1, positive: 1}, {toNegative: 1, negative: 1}}

// reduceNegAbs fills parts as far as the first x that is not moderate, and sums max(x, 0) that far.
func reduceNegAbs(parts []reduced, x []float64) (filled []reduced, positive float64) {
	for i, v := range first(x, len(parts)) {
		if !isModerate(v) {
			return parts[:i], positive
		}
		p, sign := &parts[i], math.Float64bits(v)>>63
		positive += v * signs[sign].positive
		p.sign = sign
		p.scale, p.r = special.ExpReduce(v * signs[sign].toNegative)
	}
	return parts, positive
}

// finishLogistic writes a logistic for each part, and multiplies 1 + excess by each 1 + e^-|x|.
func finishLogistic(logistic []float64, parts []reduced, excess float64) float64 {
	logistic = first(logistic, len(parts))
	for i := range parts {
		p := &parts[i]
		e, sign := special.ExpFinish(p.scale, p.r), &signs[p.sign&1]
		excess = excess*(1+e) + e
		logistic[i] = (sign.positive + e*sign.negative) / (1 + e)
	}
	return excess
}

func dotLogGo(w, x []float64) (sum float64) {
	for i, v := range first(x, len(w)) {
		if w[i] != 0 {
			sum += w[i] * special.Log(v)
		}
	}
	return sum
}

func dotSoftplusGo(logistic, w, x []float64) (sum float64) {
	w = first(w, len(logistic))
	for i, v := range first(x, len(logistic)) {
		e := special.Exp(-math.Abs(v))
		if w[i] != 0 {
			sum += w[i] * (bySign(v, 0, v) + special.Log1p(e))
		}
		logistic[i] = bySign(v, e, 1) / (1 + e)
	}
	return sum
}

// bySign returns set if x has its sign bit, and unset otherwise.
// It does not branch, since the signs of residuals cannot be predicted.
func bySign(x, set, unset float64) float64 {
	sign := uint64(int64(math.Float64bits(x)) >> 63)
	return math.Float64frombits(math.Float64bits(set)&sign | math.Float64bits(unset)&^sign)
}
