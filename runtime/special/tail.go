package special

import "math"

const (
	// negligible is the relative size of a term at which a series stops.
	negligible = 1e-17
	// maxTerms bounds every series and search. None that converges gets this far.
	maxTerms = 100
)

// A tail is the log of the mass on one side of a point, with its partials in
// the distribution's shapes a and b.
type tail struct {
	log, slopeA, slopeB float64
	upper               bool
}

// side returns the upper or the lower tail, which is t or its complement.
func (t tail) side(upper bool) tail {
	if t.upper == upper {
		return t
	}
	if t.log == 0 {
		return tail{log: math.Inf(-1), upper: upper}
	}
	odds := 1 / math.Expm1(-t.log)
	return tail{Log1mExp(t.log), Weigh(-odds, t.slopeA), Weigh(-odds, t.slopeB), upper}
}

func emptyTail(upper bool) tail { return tail{log: math.Inf(-1), upper: upper} }

func undefinedTail() tail { return tail{log: math.NaN(), slopeA: math.NaN(), slopeB: math.NaN()} }

// legendre holds the positive half of the 16-point Gauss-Legendre rule on [−1, 1].
var legendre = [...]struct{ node, weight float64 }{
	{0.09501250983763744, 0.1894506104550685},
	{0.2816035507792589, 0.18260341504492358},
	{0.45801677765722737, 0.16915651939500254},
	{0.6178762444026438, 0.14959598881657674},
	{0.755404408355003, 0.12462897125553388},
	{0.8656312023878318, 0.09515851168249279},
	{0.9445750230732326, 0.062253523938647894},
	{0.9894009349916499, 0.027152459411754096},
}

// A descent gives, at a distance s into a tail, how far the log density has
// dropped and how much its partials in a and b have changed.
type descent func(s float64) (drop, changeA, changeB float64)

// integrate turns t from a log density at the start of a tail into the tail's
// log mass. The drop must be convex, and start from 0 with the given slope and
// curvature. Unlike a continued fraction, this costs the same for any shape.
func (t tail) integrate(slope, curvature float64, at descent) tail {
	const (
		firstDrop = 12 // the most that the first panel may fall; later ones matter less
		lastDrop  = 40
	)
	var mass, sumA, sumB, start, dropped float64
	unit := 1 / (slope/10 + math.Sqrt(curvature)/1.5)
	width := unit
	for try := 0; try < maxTerms && dropped < lastDrop; try++ {
		end, _, _ := at(start + width)
		if end > firstDrop+3*dropped {
			width /= 2
			continue
		}
		for _, point := range legendre {
			for _, node := range [...]float64{-point.node, point.node} {
				drop, changeA, changeB := at(start + width*(1+node)/2)
				m := width / unit * point.weight / 2 * Exp(-drop)
				mass, sumA, sumB = mass+m, sumA+m*changeA, sumB+m*changeB
			}
		}
		start, dropped, width = start+width, end, 2*width
	}
	return tail{t.log + Log(mass*unit), t.slopeA + sumA/mass, t.slopeB + sumB/mass, t.upper}
}

// deviance returns log(x/shape) and shape·(x/shape − 1 − log(x/shape)), given
// also excess = x − shape, which has digits that x lacks (Loader 2000).
func deviance(shape, x, excess float64) (logRatio, value float64) {
	if math.Abs(excess) < shape/2 {
		logRatio = Log1p(excess / shape)
		return logRatio, shape * expExcess(logRatio)
	}
	if logRatio = Log(x / shape); math.IsInf(logRatio, 0) {
		logRatio = Log(x) - Log(shape)
	}
	return logRatio, excess - shape*logRatio
}
