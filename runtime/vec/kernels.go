package vec

import (
	"math"
	"math/bits"
)

// Each kernel is inlined into a direct call of the best version that was built.

// Fill sets every dst[i] to k.
func Fill(dst []float64, k float64) { fill(dst, k) }

// Add sets dst = x + y.
func Add(dst, x, y []float64) { add(dst, x, y) }

// Sub sets dst = x - y.
func Sub(dst, x, y []float64) { sub(dst, x, y) }

// Mul sets dst = x*y.
func Mul(dst, x, y []float64) { mul(dst, x, y) }

// Div sets dst = x/y.
func Div(dst, x, y []float64) { div(dst, x, y) }

// Scale sets dst = a*x.
func Scale(dst []float64, a float64, x []float64) { scale(dst, a, x) }

// Linear1 sets dst = k + a*x.
func Linear1(dst []float64, k, a float64, x []float64) { linear1(dst, k, a, x) }

// Linear2 sets dst = k + a*x + b*y.
func Linear2(dst []float64, k, a float64, x []float64, b float64, y []float64) {
	linear2(dst, k, a, x, b, y)
}

// Linear3 sets dst = k + a*x + b*y + c*z.
func Linear3(dst []float64, k, a float64, x []float64, b float64, y []float64, c float64, z []float64) {
	linear3(dst, k, a, x, b, y, c, z)
}

// Linear4 sets dst = k + a*x + b*y + c*z + d*w.
func Linear4(dst []float64, k, a float64, x []float64, b float64, y []float64, c float64, z []float64, d float64, w []float64) {
	linear4(dst, k, a, x, b, y, c, z, d, w)
}

// AddScaled sets dst = x + a*y.
func AddScaled(dst, x []float64, a float64, y []float64) { addScaled(dst, x, a, y) }

// MulScaled sets dst = a*x*y.
func MulScaled(dst []float64, a float64, x, y []float64) { mulScaled(dst, a, x, y) }

// MulAdd sets dst = x + a*y*z.
func MulAdd(dst, x []float64, a float64, y, z []float64) { mulAdd(dst, x, a, y, z) }

// Reciprocal sets dst = a/x.
func Reciprocal(dst []float64, a float64, x []float64) { reciprocal(dst, a, x) }

// Weigh sets dst = x*y, but 0 where x or y is 0, even if the other is infinite or NaN.
func Weigh(dst, x, y []float64) { weigh(dst, x, y) }

// WeighDiv sets dst = x/y, but 0 where x is 0.
func WeighDiv(dst, x, y []float64) { weighDiv(dst, x, y) }

// Sqrt sets dst = √x.
func Sqrt(dst, x []float64) { sqrt(dst, x) }

// Abs sets dst = |x|.
func Abs(dst, x []float64) { abs(dst, x) }

// Floor sets dst = ⌊x⌋.
func Floor(dst, x []float64) { floor(dst, x) }

// Min sets dst to the lesser of x and y, or NaN if either is NaN.
func Min(dst, x, y []float64) { lesser(dst, x, y) }

// Max sets dst to the greater of x and y, or NaN if either is NaN.
func Max(dst, x, y []float64) { greater(dst, x, y) }

// Less sets dst to 1 where x < y and to 0 elsewhere.
func Less(dst, x, y []float64) { less(dst, x, y) }

// LessEq sets dst to 1 where x <= y and to 0 elsewhere.
func LessEq(dst, x, y []float64) { lessEq(dst, x, y) }

// Equal sets dst to 1 where x == y and to 0 elsewhere.
func Equal(dst, x, y []float64) { equal(dst, x, y) }

// NotEqual sets dst to 1 where x != y and to 0 elsewhere.
func NotEqual(dst, x, y []float64) { notEqual(dst, x, y) }

// Where sets dst to x where cond != 0 and to y elsewhere.
func Where(dst, cond, x, y []float64) { where(dst, cond, x, y) }

// Exp sets dst = eˣ.
func Exp(dst, x []float64) { exp(dst, x) }

// Expm1 sets dst = eˣ - 1.
func Expm1(dst, x []float64) { expm1(dst, x) }

// Log sets dst = log x.
func Log(dst, x []float64) { log(dst, x) }

// Log1p sets dst = log(1 + x).
func Log1p(dst, x []float64) { log1p(dst, x) }

// Logistic sets dst = 1/(1 + e⁻ˣ).
func Logistic(dst, x []float64) { logistic(dst, x) }

// Softplus sets dst = log(1 + eˣ).
func Softplus(dst, x []float64) { softplus(dst, x) }

// SoftplusLogistic computes [Softplus] and [Logistic] from one exponential. Either output may be x.
func SoftplusLogistic(softplus, logistic, x []float64) { softplusLogistic(softplus, logistic, x) }

// Tanh sets dst = tanh x.
func Tanh(dst, x []float64) { tanh(dst, x) }

// LogGamma sets dst = log |Γ(x)|. Near its zeros the error is small in absolute terms only.
func LogGamma(dst, x []float64) { logGamma(dst, x) }

// Digamma sets dst = Γ′(x)/Γ(x). Near its zeros the error is small in absolute terms only.
func Digamma(dst, x []float64) { digamma(dst, x) }

// Sum returns Σ x.
func Sum(x []float64) float64 { return sum(x) }

// Dot returns Σ x*y.
func Dot(x, y []float64) float64 { return dot(x, y) }

// Dot2 returns w·x and w·y from one pass.
func Dot2(w, x, y []float64) (wx, wy float64) { return dot2(w, x, y) }

// Dot3 returns w·x, w·y and w·z from one pass.
func Dot3(w, x, y, z []float64) (wx, wy, wz float64) { return dot3(w, x, y, z) }

// Dot4 returns w·x1 to w·x4 from one pass.
func Dot4(w, x1, x2, x3, x4 []float64) (wx1, wx2, wx3, wx4 float64) {
	wx1, wx2, wx3, wx4 = dot4(w, x1, x2, x3, x4)
	return // returning the call itself would be too costly to inline
}

// MaxOf returns the greatest element: NaN if any is NaN, and -Inf if there is none.
func MaxOf(x []float64) float64 { return maxOf(x) }

// MaxRelativeError returns the greatest |e|/(floor + rate*(|x| + |y - x|)), which measures the error e of
// a step from x to y. It is NaN if any ratio is NaN or any y is not finite, and 0 if there are none.
func MaxRelativeError(e, x, y []float64, floor, rate float64) float64 {
	return maxRelativeError(e, x, y, floor, rate)
}

// SumLog returns Σ log x, taking one logarithm of a product that cannot overflow or underflow.
// The error is about 1e-16 per element in absolute terms.
func SumLog(x []float64) float64 { return sumLog(x) }

// SumSoftplus returns Σ log(1 + eˣ) and sets logistic = 1/(1 + e⁻ˣ).
// The sum's error is about 1e-16 per element in absolute terms.
func SumSoftplus(logistic, x []float64) float64 { return sumSoftplus(logistic, x) }

// DotLog returns Σ w*log x, to which a zero weight adds nothing, whatever x is.
// When all weights are 1 it is [SumLog].
func DotLog(w, x []float64) float64 {
	if allOnes(w) {
		return sumLog(first(x, len(w)))
	}
	return dotLog(w, x)
}

// DotSoftplus returns Σ w*log(1 + eˣ), to which a zero weight adds nothing, whatever x is.
// It sets logistic = 1/(1 + e⁻ˣ). When all weights are 1 it is [SumSoftplus].
func DotSoftplus(logistic, w, x []float64) float64 {
	if allOnes(first(w, len(logistic))) {
		return sumSoftplus(logistic, x)
	}
	return dotSoftplus(logistic, w, x)
}

func allOnes(w []float64) bool { return math.Float64bits(bitsUnlikeOne(w)) == 0 }

// MatVec adds a column-major matrix times coef to dst: dst[i] += Σₖ coef[k]*x[k*stride+i].
// dst must not overlap x or coef.
func MatVec(dst, x []float64, stride int, coef []float64) { matVec(dst, x, stride, coef) }

// MatVec4 is four products with one matrix, for the price of reading it once. For r < 4 and i < rows
// it sets dst[r*stride+i] = Σₖ coef[k*stride+r]*x[k*stride+i], over k < columns.
// stride is at least rows, and the entries written must not be among those read.
func MatVec4(dst []float64, rows int, x []float64, stride int, coef []float64, columns int) {
	if rows < 0 || columns < 0 || stride < rows || !reaches(dst, 4, stride, rows) ||
		!reaches(x, columns, stride, rows) || !reaches(coef, columns, stride, 4) {
		panic("vec: a matrix does not lie within its slice")
	}
	if columns == 0 {
		matVec4Go(dst, rows, x, stride, coef, columns)
	} else {
		matVec4(dst, rows, x, stride, coef, columns)
	}
}

// reaches reports whether x holds count runs of the given length, stride apart.
func reaches(x []float64, count, stride, length int) bool {
	overflow, start := bits.Mul(uint(count-1), uint(stride))
	return count == 0 || overflow == 0 && length <= len(x) && start <= uint(len(x)-length)
}

// AddScaledMatVec sets dst[i] = base[i] + a*Σₖ coef[k]*x[k*stride+i], which is a stage of a Runge-Kutta step.
// dst may be base, but must not overlap x or coef.
func AddScaledMatVec(dst, base []float64, a float64, x []float64, stride int, coef []float64) {
	addScaledMatVec(dst, base, a, x, stride, coef)
}

// MatTVec adds each column's product with w to acc: acc[k] += Σᵢ x[k*stride+i]*w[i].
// acc must not overlap x or w.
func MatTVec(acc, x []float64, stride int, w []float64) { matTVec(acc, x, stride, w) }
