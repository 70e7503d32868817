package mc

import "math"

// A centring says in which form a location-scale parameter is sampled.
type centring uint8

const (
	tuned centring = iota // warm-up chooses
	centered
	nonCentered
)

// A family describes a prior's unconstrained form u as a location and a scale applied to a standard z.
type family struct {
	location, scale Expr
	standard        func(z Expr) Expr // the log density of each element of z
	colour          func(z Expr) (u Expr)
	whiten          func(u Expr) (z Expr)
	independent     bool    // u is location + scale·z, element by element
	inTurn          *serial // the same, if each element is so given those before it
}

// A serial describes each element of u as location + pull + scale·z.
type serial struct {
	scale Expr
	pull  func(deviation Expr) Expr // a scan over the earlier elements' scale·z
}

func shiftedAndScaled(location, scale Expr, standard func(z Expr) Expr) *family {
	return &family{
		location: location, scale: scale, standard: standard, independent: true,
		colour: func(z Expr) Expr { return location.Add(scale.Mul(z)) },
		whiten: func(u Expr) Expr { return u.Sub(location).Div(scale) },
	}
}

// NonCentered samples a parameter as (x − location)/scale, which suits a group
// effect that the data says little about. It is reported unchanged.
func (p Dist) NonCentered() Dist { return p.sampled("NonCentered", nonCentered) }

// Centered samples a parameter as it is written. With neither Centered nor
// NonCentered, warm-up chooses a blend of the two for each element.
func (p Dist) Centered() Dist { return p.sampled("Centered", centered) }

func (p Dist) sampled(method string, c centring) Dist {
	return p.modified(method, func(l law, _ []Expr) law {
		if l.family == nil && c == nonCentered {
			fail("%s has no location and scale to take out", p).try("drop NonCentered; it suits Normal, StudentT, LogNormal, MvNormal and their like")
		}
		l.centring = c
		return l
	})
}

// A standard is a distribution with location 0 and scale 1.
type standard struct {
	args            []argument // its shape, if it has one
	logProb         func(z Expr) Expr
	logCDF, logCCDF func(z Expr) Expr
	logCentral      func(z Expr) Expr // log P(|Z| ≤ z), for the halves
	draw            func(r source) Expr
}

// mirrored completes a standard that is symmetric about 0.
func (s standard) mirrored() standard {
	s.logCCDF = func(z Expr) Expr { return s.logCDF(z.Neg()) }
	return s
}

// at is the law of location + scale·Z.
func (s standard) at(location, scale argument) law {
	f := shiftedAndScaled(location.value, scale.value, s.logProb)
	l := law{
		args: append(s.args, location, scale), support: reals, family: f,
		logProb: func(x Expr) Expr { return s.logProb(f.whiten(x)).Sub(Log(f.scale)) },
		draw:    func(r source) Expr { return f.colour(s.draw(r)) },
	}
	if s.logCDF != nil {
		l.logCDF = func(x Expr) Expr { return s.logCDF(f.whiten(x)) }
		l.logCCDF = func(x Expr) Expr { return s.logCCDF(f.whiten(x)) }
	}
	return l
}

// half is the law of scale·|Z|. Its logarithm has location log scale.
func (s standard) half(scale argument) law {
	sigma := scale.value
	return law{
		args: append(s.args, scale), support: nonNegatives,
		family:  shiftedAndScaled(Log(sigma), num(1), func(z Expr) Expr { return s.logProb(Exp(z)).Add(z, math.Ln2) }),
		logProb: func(x Expr) Expr { return s.logProb(x.Div(sigma)).Sub(Log(sigma)).Add(math.Ln2) },
		logCDF:  func(x Expr) Expr { return s.logCentral(x.Div(sigma)) },
		logCCDF: func(x Expr) Expr { return s.logCCDF(x.Div(sigma)).Add(math.Ln2) },
		draw:    func(r source) Expr { return sigma.Mul(Abs(s.draw(r))) },
	}
}
