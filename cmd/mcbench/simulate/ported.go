package simulate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// The truth of each recipe here lists only quantities that the posterior
// identifies, under the names that the model and its Stan twin share.

func raters(s source, rows, columns int) (data, truth Values) {
	const count, tau = 25, 0.6
	cuts, beta, leniency := []float64{-1.5, -0.5, 0.4, 1.4}, s.normals(columns, 0, 0.5), s.normals(count, 0, tau)
	x, rater := s.matrix(rows, columns), tabulate(rows, func(int) int { return 1 + s.IntN(count) })
	y := tabulate(rows, func(i int) int {
		below, _ := slices.BinarySearch(cuts, floats.Dot(x[i], beta)+leniency[rater[i]-1]+s.NormFloat64())
		return 1 + below
	})
	return Values{"N": rows, "K": columns, "J": count, "grades": len(cuts) + 1, "x": x, "rater": rater, "y": y},
		Values{"cuts": cuts, "beta": beta, "tau": tau, "leniency": leniency}
}

func sparse(s source, rows, columns int) (data, truth Values) {
	beta, x := make([]float64, columns), s.matrix(rows, columns)
	copy(beta, []float64{2, -1.5, 1, -0.7})
	y := tabulate(rows, func(i int) int { return s.bernoulliLogit(0.3 + floats.Dot(x[i], beta)) })
	return Values{"N": rows, "K": columns, "x": x, "y": y, "expected": 5.0},
		Values{"alpha": 0.3, "tau": 0.05, "slab": 4, "lambda": slices.Repeat([]float64{1}, columns), "beta": beta}
}

func growth(s source, rows, _ int) (data, truth Values) {
	const visits, sigma = 8, 1.5
	mu, tau := []float64{3, 1, -0.5}, []float64{1, 0.7, 0.5}
	l := [][]float64{{1, 0, 0}, {0.6, 0.8, 0}, {-0.36, 0.48, 0.8}}
	beta := tabulate(rows/visits, func(int) []float64 {
		z := s.normals(len(mu), 0, 1)
		return tabulate(len(mu), func(k int) float64 { return mu[k] + tau[k]*floats.Dot(l[k], z) })
	})
	child := tabulate(rows, func(i int) int { return 1 + i%len(beta) })
	x := tabulate(rows, func(int) []float64 { return []float64{1, s.NormFloat64(), s.NormFloat64()} })
	y := tabulate(rows, func(i int) float64 { return floats.Dot(x[i], beta[child[i]-1]) + sigma*s.NormFloat64() })
	return Values{"N": rows, "J": len(beta), "K": len(mu), "child": child, "x": x, "y": y},
		Values{"mu": mu, "tau": tau, "L": l, "beta": beta, "sigma": sigma}
}

func returns(s source, rows, _ int) (data, truth Values) {
	const mu, phi, sigma, nu = -1, 0.95, 0.25, 6
	excess := sigma / math.Sqrt(1-phi*phi) * s.NormFloat64()
	h := tabulate(rows, func(int) float64 {
		excess = phi*excess + sigma*s.NormFloat64()
		return mu + excess
	})
	y := tabulate(rows, func(t int) float64 { return distuv.StudentsT{Sigma: math.Exp(h[t] / 2), Nu: nu, Src: s}.Rand() })
	return Values{"T": rows, "y": y}, Values{"mu": mu, "phi": phi, "sigma": sigma, "nu": nu, "h": h}
}

func trend(s source, rows, _ int) (data, truth Values) {
	const noise, damping = 1, 0.9
	drift := []float64{0.7, 0.2}
	var level, slope float64
	y := tabulate(rows, func(int) float64 {
		level, slope = level+slope+drift[0]*s.NormFloat64(), damping*slope+drift[1]*s.NormFloat64()
		return level + noise*s.NormFloat64()
	})
	return Values{"T": rows, "y": y}, Values{"noise": noise, "drift": drift, "damping": damping}
}

func exposure(s source, rows, columns int) (data, truth Values) {
	const mu, slope, tau, sigma, alpha, beta, gamma = 0.5, 0.4, 1, 0.7, -1, 0.9, 0.3
	age := s.normals(rows, 0, 1)
	actual := tabulate(rows, func(i int) float64 { return mu + slope*age[i] + tau*s.NormFloat64() })
	reading := tabulate(rows, func(i int) []float64 { return s.normals(columns, actual[i], sigma) })
	ill := tabulate(rows, func(i int) int { return s.bernoulliLogit(alpha + beta*actual[i] + gamma*age[i]) })
	return Values{"N": rows, "R": columns, "reading": reading, "age": age, "ill": ill},
		Values{"mu": mu, "slope": slope, "tau": tau, "sigma": sigma, "alpha": alpha, "beta": beta, "gamma": gamma, "exposure": actual}
}

func recapture(s source, rows, columns int) (data, truth Values) {
	const mu, tau, beta, p = 0.8, 0.4, 0.5, 0.6
	year, weight := s.normals(columns-1, mu, tau), s.normals(rows, 0, 1)
	seen := tabulate(rows, func(i int) []int {
		history, t := make([]int, columns), s.IntN(columns-1)
		for history[t] = 1; t < len(year) && s.bernoulliLogit(year[t]+beta*weight[i]) == 1; t++ {
			history[t+1] = int(distuv.Bernoulli{P: p, Src: s}.Rand())
		}
		return history
	})
	return Values{"I": rows, "T": columns, "seen": seen, "weight": weight},
		Values{"mu": mu, "tau": tau, "beta": beta, "p": p, "year": year}
}

func factors(s source, rows, columns int) (data, truth Values) {
	const count = 3
	mu, psi := s.normals(columns, 0, 1), tabulate(columns, func(int) float64 { return 0.5 + 0.4*s.Float64() })
	loading := tabulate(columns, func(p int) []float64 {
		row := s.normals(count, 0, 0.4)
		row[p%count] = 1
		clear(row[min(p+1, count):])
		return row
	})
	y := tabulate(rows, func(int) []float64 {
		scores := s.normals(count, 0, 1)
		return tabulate(columns, func(p int) float64 { return mu[p] + floats.Dot(loading[p], scores) + psi[p]*s.NormFloat64() })
	})
	covariance := tabulate(columns, func(p int) []float64 {
		row := tabulate(columns, func(q int) float64 { return floats.Dot(loading[p], loading[q]) })
		row[p] += psi[p] * psi[p]
		return row
	})
	return Values{"N": rows, "P": columns, "F": count, "y": y}, Values{"mu": mu, "psi": psi, "Sigma": covariance}
}

// dosing integrates by Euler's method, in steps whose error is far below the noise.
func dosing(s source, _, _ int) (data, truth Values) {
	const ka, volume, vmax, km, sigma, step = 1.2, 30, 1, 4, 0.15, 1.0 / 1024
	dose, hour := []float64{100, 300, 600}, []float64{0.25, 0.5, 1, 2, 3, 4, 6, 8, 12, 24}
	gut, plasma, now := slices.Clone(dose), make([]float64, len(dose)), 0.0
	concentration := tabulate(len(hour), func(t int) []float64 {
		for ; now < hour[t]; now += step {
			for d, c := range plasma {
				plasma[d] += step * (ka*gut[d]/volume - vmax*c/(km+c))
				gut[d] -= step * ka * gut[d]
			}
		}
		return tabulate(len(dose), func(d int) float64 { return plasma[d] * math.Exp(sigma*s.NormFloat64()) })
	})
	return Values{"D": len(dose), "T": len(hour), "dose": dose, "hour": hour, "concentration": concentration},
		Values{"ka": ka, "volume": volume, "vmax": vmax, "km": km, "sigma": sigma}
}

func forests(s source, rows, columns int) (data, truth Values) {
	const precision = 12
	base, slope, altitude := s.normals(columns, 0, 1), s.normals(columns, 0, 0.5), s.normals(rows, 0, 1)
	floats.AddConst(-floats.Sum(base)/float64(columns), base)
	floats.AddConst(-floats.Sum(slope)/float64(columns), slope)
	trees := tabulate(rows, func(i int) []int {
		eta := floats.AddScaledTo(make([]float64, columns), base, altitude[i], slope)
		species := distuv.NewCategorical(tabulate(columns, func(k int) float64 {
			return distuv.Gamma{Alpha: precision * math.Exp(eta[k]-floats.LogSumExp(eta)), Beta: 1, Src: s}.Rand()
		}), s)
		counts := make([]int, columns)
		for range 30 + s.IntN(70) {
			counts[int(species.Rand())]++
		}
		return counts
	})
	return Values{"N": rows, "K": columns, "altitude": altitude, "trees": trees},
		Values{"base": base, "slope": slope, "precision": precision}
}
