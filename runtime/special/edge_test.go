package special

import (
	"math"
	"testing"
)

var inf, nan = math.Inf(1), math.NaN()

func TestEdgesAndClosedForms(t *testing.T) {
	// Each list alternates a result and what it should be.
	for name, pairs := range map[string][]float64{
		"Bool":     {Bool(true), 1, Bool(false), 0},
		"Weigh":    {Weigh(2, 3), 6, Weigh(0, inf), 0, Weigh(nan, 0), 0, Weigh(1, nan), nan},
		"WeighDiv": {WeighDiv(6, 3), 2, WeighDiv(0, 0), 0, WeighDiv(0, nan), 0, WeighDiv(1, 0), inf},
		"Where":    {Where(-1, 2, nan), 2, Where(0, nan, 3), 3},
		"Sign":     {Sign(-inf), -1, Sign(0), 0, Sign(1e-320), 1, Sign(nan), nan},
		"Exp":      {Exp(0), 1, Exp(-inf), 0, Exp(inf), inf, Exp(709.79), inf, Exp(-745.2), 0, Exp(nan), nan},
		"Log":      {Log(1), 0, Log(0), -inf, Log(math.Copysign(0, -1)), -inf, Log(-1), nan, Log(inf), inf, Log(nan), nan},
		"Log1p":    {Log1p(-1), -inf, Log1p(-2), nan, Log1p(inf), inf, Log1p(1e-320), 1e-320, Log1p(nan), nan},
		"Softplus": {Softplus(0), math.Ln2, Softplus(800), 800, Softplus(-50), math.Exp(-50), Softplus(-inf), 0, Softplus(inf), inf, Softplus(nan), nan},
		"Logistic": {Logistic(math.Ln2), 2.0 / 3, Logistic(-700), math.Exp(-700), Logistic(-inf), 0, Logistic(inf), 1, Logistic(nan), nan},
		"Logit":    {Logit(0), -inf, Logit(1), inf, Logit(0.2), -2 * math.Ln2, Logit(0.5 + 0x1p-40), 0x1p-38, Logit(2), nan, Logit(-1), nan},
		"Log1mExp": {Log1mExp(0), -inf, Log1mExp(-inf), 0, Log1mExp(-0x1p-70), -70 * math.Ln2, Log1mExp(-50), -math.Exp(-50), Log1mExp(1), nan},
		"LogAddExp": {
			LogAddExp(0, math.Log(3)), 2 * math.Ln2, LogAddExp(-inf, -inf), -inf, LogAddExp(inf, inf), inf,
			LogAddExp(-inf, 2), 2, LogAddExp(inf, -inf), inf, LogAddExp(inf, nan), nan, LogAddExp(800, 800), 800 + math.Ln2,
		},
		"LogGamma":    {LogGamma(0), inf, LogGamma(inf), inf, LogGamma(0x1p-1070), 1070 * math.Ln2, LogGamma(nan), nan},
		"Digamma":     {Digamma(0), -inf, Digamma(inf), inf, Digamma(-2), nan, Digamma(-inf), nan, Digamma(nan), nan},
		"LogRising":   {LogRising(0, 0), 0, LogRising(0, 2), -inf, LogRising(2, -2), inf, LogRising(inf, 1), inf, LogRising(1, inf), inf, LogRising(1, -2), nan},
		"DigammaDiff": {DigammaDiff(0, 0), 0, DigammaDiff(0, 1), inf, DigammaDiff(inf, 1), 0, DigammaDiff(1, inf), inf, DigammaDiff(-1, 3), nan},
		"LogBeta":     {LogBeta(0, 1), inf, LogBeta(1, inf), -inf, LogBeta(-1, 2), nan, LogBeta(inf, nan), nan},
		"LogPhi":      {LogPhi(-inf), -inf, LogPhi(inf), 0, LogPhi(nan), nan, LogPhiSlope(-inf), 0, LogPhiSlope(inf), 0, LogPhiSlope(nan), nan},
		"LogI0":       {LogI0(-inf), inf, LogI0(nan), nan, LogI0Slope(inf), 1, LogI0Slope(-inf), -1, LogI0Slope(nan), nan},
	} {
		for i := 0; i < len(pairs); i += 2 {
			if !near(pairs[i], pairs[i+1], 1e-15, 0) {
				t.Errorf("%s, case %d: got %v, want %v", name, i/2, pairs[i], pairs[i+1])
			}
		}
	}
}

func TestSoftplusLogisticIsBoth(t *testing.T) {
	for _, x := range []float64{-inf, -800, -3, 0, 0.1, 40, inf, nan} {
		if softplus, logistic := SoftplusLogistic(x); !near(softplus, Softplus(x), 0, 0) || !near(logistic, Logistic(x), 0, 0) {
			t.Errorf("at %v: %v and %v", x, softplus, logistic)
		}
	}
}

// checkTails wants the given lower mass, which is 0, 1 or NaN, and slopes of 0 or NaN to match.
func checkTails(t *testing.T, c []float64, lower, upper float64, slopes ...float64) {
	t.Helper()
	mass := c[len(c)-1]
	ok := near(lower, math.Log(mass), 0, 0) && near(upper, math.Log(1-mass), 0, 0)
	for _, slope := range slopes {
		ok = ok && near(slope, 0*mass, 0, 0)
	}
	if !ok {
		t.Errorf("%v: tails %v and %v, slopes %v", c, lower, upper, slopes)
	}
}

func TestEdgesOfTails(t *testing.T) {
	for _, c := range [][]float64{
		{2, 0, 0}, {2, inf, 1}, {0, 3, 1}, {0, 0, 1}, {inf, 3, 0},
		{inf, inf, nan}, {-1, 1, nan}, {1, -1, nan}, {nan, 0, nan}, {0, nan, nan},
	} {
		a, x := c[0], c[1]
		checkTails(t, c, LogGammaP(a, x), LogGammaQ(a, x), LogGammaPShapeSlope(a, x), LogGammaQShapeSlope(a, x))
	}
	for _, c := range [][]float64{
		{2, 3, 0, 0}, {2, 3, 1, 1}, {0, 3, 0, 1}, {0, 3, 0.9, 1}, {2, 0, 1, 0}, {inf, 3, 0.9, 0}, {2, inf, 0.9, 1},
		{0, 0, 0.5, nan}, {inf, inf, 0.5, nan}, {-1, 3, 0.5, nan}, {2, 3, 1.5, nan}, {2, nan, 0, nan}, {2, 3, nan, nan},
	} {
		a, b, x, y := c[0], c[1], c[2], 1-c[2]
		checkTails(t, c, LogBetaI(a, b, x, y), LogBetaI(b, a, y, x), LogBetaISlopeA(a, b, x, y), LogBetaISlopeB(a, b, x, y))
	}
}

func TestTailsAreProbabilitiesAtAnyScale(t *testing.T) {
	sizes := []float64{1e-300, 1e-100, 1e-17, 1e-3, 0.5, 1, 1.5, 7, 1e3, 1e17, 1e100, 1e300}
	// Raising a moves mass up, and raising b moves it down.
	sound := func(lower, upper, slopeA, slopeB float64) bool {
		return lower <= 0 && upper <= 0 && math.Abs(LogAddExp(lower, upper)) < 1e-12 && slopeA <= 0 && slopeB >= 0
	}
	for _, a := range sizes {
		for _, b := range sizes {
			if !sound(LogGammaP(a, b), LogGammaQ(a, b), LogGammaPShapeSlope(a, b), LogGammaQShapeSlope(a, b)) {
				t.Errorf("gamma(%v, %v): %+v", a, b, gammaTail(a, b))
			}
			for _, x := range sizes[:5] {
				if y := 1 - x; !sound(LogBetaI(a, b, x, y), LogBetaI(b, a, y, x), LogBetaISlopeA(a, b, x, y), LogBetaISlopeB(a, b, x, y)) {
					t.Errorf("beta(%v, %v, %v): %+v", a, b, x, betaTail(a, b, x))
				}
			}
		}
	}
}
