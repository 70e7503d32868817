package special

import "math"

// Exp and Log follow Tang (1989, 1990): a table takes the argument so close to
// 0 or 1 that a short polynomial, in parts that run side by side, does the rest.
const (
	tableBits    = 7
	tableSize    = 1 << tableBits
	fractionBits = 52
	indexShift   = fractionBits - tableBits

	ln2High = 0x1.62e42feep-1 // short, so that its multiples are exact
	ln2Low  = math.Ln2 - ln2High

	// logTableStart is the bit pattern of 0.6875. Log reduces its argument to
	// between this and twice this, so that 1 is in the middle of the table.
	logTableStart = 0x3fe6 << 48
)

// expTable[j] holds the bits of 2^(j/tableSize), less the j that Exp adds back.
var expTable = func() (table [tableSize]uint64) {
	for j := range uint64(tableSize) {
		table[j] = math.Float64bits(math.Exp2(float64(j)/tableSize)) - j<<indexShift
	}
	return table
}()

// ExpLimit bounds the |x| for which [ExpReduce] holds.
const ExpLimit = 700

// Exp returns eˣ to within 2 ulps, sooner than math.Exp does.
func Exp(x float64) float64 {
	if !(x > -ExpLimit && x < ExpLimit) {
		return extremeExp(x)
	}
	return ExpFinish(ExpReduce(x))
}

// ExpReduce writes eˣ = scale·eʳ with a small r, for |x| < [ExpLimit].
// It and [ExpFinish] are the halves of Exp, each short enough for a loop to inline.
func ExpReduce(x float64) (scale, r float64) {
	const rounder = 0x1.8p52 // adding it leaves the nearest integer in the low bits
	k := x*(tableSize/math.Ln2) + rounder
	bits := math.Float64bits(k)
	k -= rounder
	return math.Float64frombits(expTable[bits%tableSize] + bits<<indexShift), x - k*(ln2High/tableSize) - k*(ln2Low/tableSize)
}

// ExpFinish returns scale·eʳ, for the results of [ExpReduce].
func ExpFinish(scale, r float64) float64 {
	r2 := r * r
	return scale + scale*(r+r2*(1.0/2+r*(1.0/6))+r2*r2*(1.0/24+r*(1.0/120)))
}

// extremeExp handles NaN, and results at or near the ends of float64.
func extremeExp(x float64) float64 {
	switch {
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	case math.IsNaN(x):
		return x
	}
	// eˣ = 2ᵏ·exp(x − k·ln2High)·exp(−k·ln2Low), and the subtraction is exact.
	k := math.Copysign(128, x)
	e, low := Exp(x-k*ln2High), k*ln2Low
	return math.Ldexp(e-e*low*(1-low/2), int(k))
}

// logTable holds log c, in a short part and the rest, for each c with tableBits
// bits of fraction. The rest comes from log c = 2·atanh((c − 1)/(c + 1)).
var logTable = func() (table [tableSize]struct{ high, low float64 }) {
	for j := range uint64(tableSize) {
		c := math.Float64frombits(logTableStart + j<<indexShift)
		s := (c - 1) / (c + 1)
		rest := math.FMA(-s, c+1, c-1) / (c + 1)
		for n, power := 3.0, s*s*s; n < 25; n, power = n+2, power*s*s {
			rest += power / n
		}
		table[j].high = math.Round(2*(s+rest)*0x1p32) / 0x1p32
		table[j].low = 2*s - table[j].high + 2*rest
	}
	return table
}()

// Log returns the natural logarithm of x to within 2 ulps, sooner than math.Log does.
func Log(x float64) float64 {
	const leastNormal, infinity = 1 << fractionBits, 0x7ff << fractionBits
	bits := math.Float64bits(x)
	if bits-leastNormal >= infinity-leastNormal {
		return extremeLog(x)
	}
	// x = 2ᵏ·z, and c is the table's nearest point to z.
	offset := bits + (1<<(indexShift-1) - logTableStart + 1<<64)
	exponent := int64(offset) >> fractionBits
	z := math.Float64frombits(bits - uint64(exponent)<<fractionBits)
	j := offset >> indexShift % tableSize
	c := math.Float64frombits(logTableStart + j<<indexShift)
	k, r := float64(exponent), (z-c)/c
	r2 := r * r
	return k*ln2High + logTable[j].high + r +
		(k*ln2Low + logTable[j].low + r2*(r*(1.0/3)-1.0/2) + r2*r2*(r*(1.0/5)-1.0/4+r2*(r*(1.0/7)-1.0/6)))
}

// extremeLog handles all but the positive normal numbers.
func extremeLog(x float64) float64 {
	if x > 0 && x < 1 {
		return Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}

// Log1p returns log(1 + x) to within 2 ulps, sooner than math.Log1p does.
func Log1p(x float64) float64 {
	u := 1 + x
	if !(u > 0 && u <= math.MaxFloat64) {
		return math.Log1p(x)
	}
	return Log(u) + (x-(u-1))/u // the second term puts back what rounding u lost
}

// expExcess returns eˣ − 1 − x, which is about x²/2 near 0.
func expExcess(x float64) float64 {
	if !(math.Abs(x) < 0.25) {
		return Exp(x) - 1 - x
	}
	w := x * x
	even := 1.0/2 + w*(1.0/24+w*(1.0/720+w*(1.0/40320+w*(1.0/3628800+w*(1.0/479001600)))))
	odd := 1.0/6 + w*(1.0/120+w*(1.0/5040+w*(1.0/362880+w*(1.0/39916800+w*(1.0/6227020800)))))
	return w * (even + x*odd)
}
