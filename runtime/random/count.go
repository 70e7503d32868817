package random

import (
	"math"
	"math/rand/v2"
)

// gonum's Poisson never draws 0 from a mean of 10 up, and both it and gonum's Binomial
// subtract log factorials, which lose every digit for large counts. These use the recursive
// methods of Devroye, Non-Uniform Random Variate Generation (1986), X.3.3 and X.4.3, instead.
// They are exact, and each round leaves about the square root of the mean still to draw.

// invertBelow is the mean under which walking up the CDF is faster than another round.
const invertBelow = 32

// Poisson draws a count with the given mean.
func Poisson(r *rand.Rand, mean float64) float64 {
	if !(mean >= 0 && mean <= math.MaxFloat64) {
		return math.NaN()
	}
	count := 0.0
	for mean >= invertBelow {
		// Count the arrivals of a unit-rate process up to the time mean. The kth comes at a Gamma(k) time.
		k := math.Floor(mean)
		arrival := gamma(r, k)
		if arrival > mean {
			return count + (k - 1 - Binomial(r, k-1, (arrival-mean)/arrival))
		}
		count, mean = count+k, mean-arrival
	}
	return count + invert(r, math.Exp(-mean), mean, 0)
}

// Binomial draws the number of successes in n trials of probability p.
func Binomial(r *rand.Rand, n, p float64) float64 {
	switch {
	case !(n >= 0 && n <= math.MaxFloat64 && n == math.Floor(n) && p >= 0 && p <= 1):
		return math.NaN()
	case p > 0.5:
		return n - Binomial(r, n, 1-p)
	case n == 1:
		if Uniform(r) <= 1-p {
			return 0
		}
		return 1
	case n*p < invertBelow:
		odds := p / (1 - p)
		return min(n, invert(r, math.Exp(n*math.Log1p(-p)), n*odds, odds))
	}
	// Count the uniforms below p. The kth least of n is Beta(k, n + 1 − k).
	k := math.Floor(n * p)
	ratio := gamma(r, k) / gamma(r, n+1-k)
	kth := ratio / (1 + ratio)
	if kth > p {
		return k - 1 - Binomial(r, k-1, (kth-p)/kth)
	}
	return k + Binomial(r, n-k, (p-kth)/(1-kth))
}

// invert draws from the distribution with P(0) = atZero and P(k + 1) = P(k)·(a − b·k)/(k + 1).
func invert(r *rand.Rand, atZero, a, b float64) float64 {
	for { // again only if rounding left the masses' sum short of u
		u := Uniform(r)
		for k, mass := 0.0, atZero; mass > 0; k++ {
			if u -= mass; u <= 0 {
				return k
			}
			mass *= (a - b*k) / (k + 1)
		}
	}
}
