package vec

import (
	"math"
	"math/big"
)

// An exact is a number with so many digits that textbook formulas round correctly to float64.
type exact struct{ f *big.Float }

const exactBits = 128

func newBig() *big.Float { return new(big.Float).SetPrec(exactBits) }

func exactly(x float64) exact { return exact{newBig().SetFloat64(x)} }

func parsed(digits string) exact {
	f, _ := newBig().SetString(digits)
	return exact{f}
}

func (x exact) add(y exact) exact { return exact{newBig().Add(x.f, y.f)} }
func (x exact) sub(y exact) exact { return exact{newBig().Sub(x.f, y.f)} }
func (x exact) mul(y exact) exact { return exact{newBig().Mul(x.f, y.f)} }
func (x exact) div(y exact) exact { return exact{newBig().Quo(x.f, y.f)} }
func (x exact) neg() exact        { return exact{newBig().Neg(x.f)} }
func (x exact) ldexp(n int) exact { return exact{newBig().SetMantExp(x.f, n)} }

func (x exact) rounded() float64 {
	v, _ := x.f.Float64()
	return v
}

// negligibleBeside reports whether x would not change the first 90 bits of sum.
func (x exact) negligibleBeside(sum exact) bool {
	return x.f.Sign() == 0 || x.f.MantExp(nil) < sum.f.MantExp(nil)-90
}

var (
	one, two   = exactly(1), exactly(2)
	ln2        = parsed("0.693147180559945309417232121458176568075")
	halfLog2Pi = parsed("0.918938533204672741780329736405617639861")
)

func (x exact) expm1() exact {
	if math.Abs(x.rounded()) > 0.5 {
		return x.exp().sub(one)
	}
	sum := x
	for term, k := x, 2.0; !term.negligibleBeside(sum); k++ {
		term = term.mul(x).div(exactly(k))
		sum = sum.add(term)
	}
	return sum
}

// exp saturates far beyond the range of float64.
func (x exact) exp() exact {
	if v := x.rounded(); math.Abs(v) > 2000 {
		x = exactly(math.Copysign(2000, v))
	}
	n := math.Round(x.rounded() / math.Ln2)
	return x.sub(ln2.mul(exactly(n))).expm1().add(one).ldexp(int(n))
}

// log1p is 2 atanh(x/(2 + x)).
func (x exact) log1p() exact {
	if v := x.rounded(); v < -0.5 || v > 1 {
		return x.add(one).log()
	}
	s := x.div(x.add(two))
	sum := s
	for power, k := s, 3.0; !power.negligibleBeside(sum); k += 2 {
		power = power.mul(s).mul(s)
		sum = sum.add(power.div(exactly(k)))
	}
	return sum.ldexp(1)
}

func (x exact) log() exact {
	k := x.mul(exactly(0.7)).f.MantExp(nil)
	s := x.ldexp(-k).sub(one)
	return s.log1p().add(ln2.mul(exactly(float64(k))))
}

func (x exact) logistic() exact { return one.div(one.add(x.neg().exp())) }

func (x exact) softplus() exact {
	if x.f.Sign() > 0 {
		return x.add(x.neg().softplus())
	}
	return x.exp().log1p()
}

func (x exact) tanh() exact {
	t := x.ldexp(1).expm1()
	return t.div(t.add(two))
}

// From 50 up, five terms of Stirling's series leave an error under 1e-21.
const exactStirlingFrom = 50

var bernoulli = [][2]float64{{1, 6}, {-1, 30}, {1, 42}, {-1, 30}, {5, 66}}

// stirling returns Σ B₂ₖ/(divisor(2k)·x²ᵏ).
func (x exact) stirling(divisor func(twoK float64) float64) exact {
	sum, power := exactly(0), one
	for k, b := range bernoulli {
		power = power.mul(x).mul(x)
		sum = sum.add(exactly(b[0]).div(power.mul(exactly(b[1] * divisor(float64(2*k+2))))))
	}
	return sum
}

func (x exact) logGamma() exact {
	product := one
	for ; x.rounded() < exactStirlingFrom; x = x.add(one) {
		product = product.mul(x)
	}
	product.f = newBig().Abs(product.f)
	series := x.stirling(func(twoK float64) float64 { return twoK * (twoK - 1) }).mul(x)
	return x.sub(exactly(0.5)).mul(x.log()).sub(x).add(halfLog2Pi).add(series).sub(product.log())
}

func (x exact) digamma() exact {
	sum := exactly(0)
	for ; x.rounded() < exactStirlingFrom; x = x.add(one) {
		sum = sum.add(one.div(x))
	}
	return x.log().sub(exactly(0.5).div(x)).sub(x.stirling(func(twoK float64) float64 { return twoK })).sub(sum)
}

// ulps is the distance from got to want, in units of want's last place.
func ulps(got, want float64) float64 {
	if got == want || identical(got, want) {
		return 0
	}
	size := min(math.Abs(want), math.MaxFloat64/2)
	if d := math.Abs(got-want) / (math.Nextafter(size, inf) - size); !math.IsNaN(d) {
		return d
	}
	return inf
}
