package simulate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

var recipes = map[string]func(s source, rows, columns int) (data, truth Values){
	"gaussian": gaussian, "logistic": logistic, "columns": table, "clusters": clusters, "garch": garch, "process": process,
	"ordinal": ordinal, "counts": counts, "volatility": volatility, "horseshoe": horseshoe, "slopes": slopes, "labels": labels,
	"raters": raters, "sparse": sparse, "growth": growth, "returns": returns, "trend": trend,
	"exposure": exposure, "recapture": recapture, "factors": factors, "dosing": dosing, "forests": forests,
}

func gaussian(s source, rows, columns int) (data, truth Values) {
	beta, x := s.normals(columns, 0, 1), s.matrix(rows, columns)
	return Values{"x": x, "y": s.regress(x, 1, beta, 2)}, Values{"alpha": 1, "beta": beta, "sigma": 2}
}

func logistic(s source, rows, columns int) (data, truth Values) {
	beta, x := s.normals(columns, 0, 0.3), s.matrix(rows, columns)
	y := tabulate(rows, func(i int) int { return s.bernoulliLogit(0.5 + floats.Dot(x[i], beta)) })
	return Values{"x": x, "y": y}, Values{"alpha": 0.5, "beta": beta}
}

func table(s source, rows, _ int) (data, truth Values) {
	u, v, w := s.normals(rows, 0, 1), s.normals(rows, 0, 1), s.normals(rows, 0, 1)
	y := tabulate(rows, func(i int) int { return s.bernoulliLogit(u[i] - v[i]) })
	return Values{"u": u, "v": v, "w": w, "y": y}, Values{"alpha": 0, "beta_u": 1, "beta_v": -1, "beta_w": 0}
}

func clusters(s source, rows, _ int) (data, truth Values) {
	mu, sigma := []float64{-6, -3, 0, 3, 6}, []float64{1, 0.5, 1, 0.7, 1.2}
	y := tabulate(rows, func(int) float64 {
		k := s.IntN(len(mu))
		return mu[k] + sigma[k]*s.NormFloat64()
	})
	return Values{"y": y}, Values{"weights": slices.Repeat([]float64{0.2}, len(mu)), "mu": mu, "sigma": sigma}
}

func garch(s source, rows, _ int) (data, truth Values) {
	const mu, alpha0, alpha1, beta1 = 0.1, 0.2, 0.2, 0.6
	variance := 1.0
	y := tabulate(rows, func(int) float64 {
		shock := math.Sqrt(variance) * s.NormFloat64()
		variance = alpha0 + alpha1*shock*shock + beta1*variance
		return mu + shock
	})
	return Values{"y": y, "sigma1": 1.0}, Values{"mu": mu, "alpha0": alpha0, "alpha1": alpha1, "beta1": beta1}
}

// process observes a sine wave, which is a plausible draw of the Gaussian process.
func process(s source, rows, _ int) (data, truth Values) {
	x := tabulate(rows, func(int) float64 { return 20 * s.Float64() })
	y := tabulate(rows, func(i int) float64 { return 1.5*math.Sin(x[i]) + 0.3*s.NormFloat64() })
	return Values{"x": x, "y": y}, Values{"amplitude": 1.5, "length": 1, "noise": 0.3}
}

func ordinal(s source, rows, columns int) (data, truth Values) {
	beta, cuts, x := s.normals(columns, 0, 0.5), []float64{-2, -0.5, 0.7, 2.2}, s.matrix(rows, columns)
	rating := tabulate(rows, func(i int) int {
		grade, _ := slices.BinarySearch(cuts, floats.Dot(x[i], beta)+s.logisticError())
		return grade
	})
	return Values{"N": rows, "K": columns, "x": x, "rating": rating}, Values{"beta": beta, "cuts": cuts}
}

func counts(s source, rows, _ int) (data, truth Values) {
	const clinics, base, tau, beta, phi = 100, 1, 0.5, 0.3, 3
	level, x := s.normals(clinics, base, tau), s.normals(rows, 0, 1)
	clinic := tabulate(rows, func(int) int { return 1 + s.IntN(clinics) })
	exposure := tabulate(rows, func(int) float64 { return 0.5 + 2*s.Float64() })
	y := tabulate(rows, func(i int) int { return s.negativeBinomial(exposure[i]*math.Exp(level[clinic[i]-1]+beta*x[i]), phi) })
	return Values{"N": rows, "J": clinics, "clinic": clinic, "x": x, "exposure": exposure, "y": y},
		Values{"base": base, "tau": tau, "level": level, "beta": beta, "phi": phi}
}

func volatility(s source, rows, _ int) (data, truth Values) {
	const mu, phi, sigma, first = -1, 0.95, 0.25, 0.4
	shock, h := s.normals(rows, 0, 1), mu+sigma*first/math.Sqrt(1-phi*phi)
	y := tabulate(rows, func(t int) float64 {
		today := math.Exp(h/2) * s.NormFloat64()
		h = mu + phi*(h-mu) + sigma*shock[t]
		return today
	})
	return Values{"T": rows, "y": y}, Values{"mu": mu, "phi": phi, "sigma": sigma, "first": first, "shock": shock}
}

func horseshoe(s source, rows, columns int) (data, truth Values) {
	const alpha, sigma, tau, slab = 1, 1, 0.05, 4
	x, z := s.matrix(rows, columns), s.normals(columns, 0, 1)
	lambda := tabulate(columns, func(int) float64 { return math.Tan(math.Pi / 2 * s.Float64()) })
	beta := tabulate(columns, func(k int) float64 { return z[k] / math.Sqrt(1.0/slab+1/(tau*tau*lambda[k]*lambda[k])) })
	return Values{"N": rows, "K": columns, "x": x, "y": s.regress(x, alpha, beta, sigma)},
		Values{"alpha": alpha, "sigma": sigma, "tau": tau, "slab": slab, "lambda": lambda, "z": z}
}

func slopes(s source, rows, _ int) (data, truth Values) {
	const trialsEach, terms, sigma = 20, 3, 0.7
	mu, tau := []float64{2, 1, -0.5}, []float64{1, 0.5, 0.3}
	l := [][]float64{{1, 0, 0}, {0.6, 0.8, 0}, {-0.36, 0.48, 0.8}}
	b := tabulate(rows/trialsEach, func(int) []float64 {
		z := s.normals(terms, 0, 1)
		return tabulate(terms, func(k int) float64 { return mu[k] + tau[k]*floats.Dot(l[k], z) })
	})
	subject := tabulate(rows, func(i int) int { return 1 + i/trialsEach })
	x := tabulate(rows, func(int) []float64 { return []float64{1, s.NormFloat64(), s.NormFloat64()} })
	y := tabulate(rows, func(i int) float64 {
		return distuv.StudentsT{Mu: floats.Dot(x[i], b[subject[i]-1]), Sigma: sigma, Nu: 4, Src: s}.Rand()
	})
	return Values{"N": rows, "J": len(b), "K": terms, "subject": subject, "x": x, "y": y},
		Values{"mu": mu, "tau": tau, "L": l, "b": b, "sigma": sigma}
}

// labels leaves the labels themselves out of the truth.
func labels(s source, rows, _ int) (data, truth Values) {
	w, mu := []float64{0.3, 0.5, 0.2}, []float64{-4, 0, 4}
	label := distuv.NewCategorical(w, s)
	y := tabulate(rows, func(int) float64 { return mu[int(label.Rand())] + s.NormFloat64() })
	return Values{"centre": mu, "y": y}, Values{"w": w, "mu": mu, "sigma": 1}
}
