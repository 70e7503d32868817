package adapt

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// This file finds the metric under which the posterior's score is closest to a
// standard normal's (Seyboldt, Carlson and Carpenter, arXiv:2603.18845). With C
// the covariance of the draws and F that of their gradients, it solves Σ·F·Σ = C.

const (
	scaleLimit    = 1e35 // on a coordinate's scale, and its inverse
	varianceLimit = 1e9  // on a direction's variance, and its inverse
	ridge         = 1e-5 // added to sums of squares, not to their means
)

// A cloud is the window, centred and in units of a diagonal metric.
type cloud struct {
	*Scratch
	n, dim int
	scale  []float64
	x, g   []float64 // a row for each draw; g is nil without gradients
}

// A direction is an eigenvector of the metric, in units of its diagonal part.
type direction struct {
	vector   []float64
	variance float64
}

func (d direction) strength() float64 { return math.Abs(math.Log(d.variance)) }

func sortByStrength(directions []direction) {
	slices.SortStableFunc(directions, func(a, b direction) int { return cmp.Compare(b.strength(), a.strength()) })
}

// newCloud scales each coordinate by (Var x / Var g)^¼. Where the gradient is
// constant or unknown it goes by x alone, and where x is too it keeps the old scale.
func newCloud(w *window, oldScale []float64, gradients bool, scratch *Scratch) *cloud {
	scratch.reset()
	c := &cloud{Scratch: scratch, n: w.len(), dim: len(oldScale), scale: slices.Clone(oldScale)}
	meanX, varX := moments(w.positions, scratch)
	meanG, varG := moments(w.gradients, scratch)
	for i := range c.scale {
		variance := varX[i]
		if gradients && varG[i] > 1e-24*meanG[i]*meanG[i] {
			variance = math.Sqrt(varX[i] / varG[i])
		}
		if variance > 0 && finite(variance) {
			c.scale[i] = min(max(math.Sqrt(variance), 1/scaleLimit), scaleLimit)
		}
	}
	c.x, c.g = c.take(c.n*c.dim), c.take(c.n*c.dim)
	for i := range c.n {
		vec.Sub(c.row(c.x, i), w.positions[i], meanX)
		vec.Sub(c.row(c.g, i), w.gradients[i], meanG)
	}
	if !gradients {
		c.g = nil
	}
	c.divide(c.scale)
	return c
}

func (c *cloud) row(matrix []float64, i int) []float64 { return matrix[i*c.dim:][:c.dim] }

// divide measures each coordinate in a unit so many times larger.
func (c *cloud) divide(unit []float64) {
	inverse := c.take(c.dim)
	vec.Reciprocal(inverse, 1, unit)
	for i := range c.n {
		vec.Mul(c.row(c.x, i), c.row(c.x, i), inverse)
		if c.g != nil {
			vec.Mul(c.row(c.g, i), c.row(c.g, i), unit)
		}
	}
}

// whitenedSums returns each coordinate's sums of x², g² and x·g, once both are whitened along the directions.
func (c *cloud) whitenedSums(directions []direction) (xx, gg, xg []float64) {
	rank := len(directions)
	vectors, narrowing, widening, along := c.take(rank*c.dim), c.take(rank), c.take(rank), c.take(rank)
	for k, d := range directions {
		copy(c.row(vectors, k), d.vector)
		root := math.Sqrt(d.variance)
		narrowing[k], widening[k] = 1/root-1, root-1
	}
	whiten := func(dst, row, factors []float64) {
		copy(dst, row)
		clear(along)
		vec.MatTVec(along, vectors, c.dim, row)
		vec.Mul(along, along, factors)
		vec.MatVec(dst, vectors, c.dim, along)
	}
	work := c.take(5 * c.dim)
	x, g, xx, gg, xg := c.row(work, 0), c.row(work, 1), c.row(work, 2), c.row(work, 3), c.row(work, 4)
	for i := range c.n {
		whiten(x, c.row(c.x, i), narrowing)
		whiten(g, c.row(c.g, i), widening)
		vec.MulAdd(xx, xx, 1, x, x)
		vec.MulAdd(gg, gg, 1, g, g)
		vec.MulAdd(xg, xg, 1, x, g)
	}
	return xx, gg, xg
}

// rescale refits the diagonal to what the directions leave unexplained. A strong
// direction inflates the plain scale of every coordinate that it touches.
func (c *cloud) rescale(directions []direction) {
	xx, gg, unit := c.whitenedSums(directions)
	for i := range unit {
		unit[i] = math.Sqrt(math.Sqrt((xx[i] + ridge) / (gg[i] + ridge)))
	}
	c.divide(unit)
	vec.Mul(c.scale, c.scale, unit)
}

// width is the sd of the slowest coordinate under the metric. The metric equates the
// variances of x and g, whose covariance is −1, so each is 1/ρ for their correlation −ρ.
// Unlike the draws' own variance, that is free of noise where the posterior is normal.
func (c *cloud) width(directions []direction) float64 {
	xx, gg, xg := c.whitenedSums(directions)
	leastCorrelation := 1.0
	for i := range xx {
		leastCorrelation = min(leastCorrelation, -xg[i]/math.Sqrt(xx[i]*gg[i]))
	}
	return 1 / math.Sqrt(leastCorrelation)
}

// subspace returns up to rank orthonormal vectors that span the principal
// components of x + g, by subspace iteration (Halko, Martinsson and Tropp 2011).
//
// For a normal posterior, x + g vanishes draw by draw wherever the diagonal
// already fits. So it shows both too wide and too narrow directions, and shows
// them with far fewer draws than dimensions.
func (c *cloud) subspace(rank int, random *rand.Rand) [][]float64 {
	const iterations = 2
	basis := make([][]float64, rank)
	for k := range basis {
		basis[k] = c.take(c.dim)
	}
	if rank == c.dim {
		for k, vector := range basis {
			vector[k] = 1
		}
		return basis
	}
	if c.g != nil {
		vec.Add(c.x, c.x, c.g)
		defer vec.Sub(c.x, c.x, c.g)
	}
	weights := c.take(c.n)
	for _, vector := range basis {
		for i := range weights {
			weights[i] = random.Float64() - 0.5
		}
		vec.MatVec(vector, c.x, c.dim, weights)
	}
	for range iterations {
		basis = orthonormalise(basis)
		for _, vector := range basis {
			clear(weights)
			vec.MatTVec(weights, c.x, c.dim, vector)
			clear(vector)
			vec.MatVec(vector, c.x, c.dim, weights)
		}
	}
	return orthonormalise(basis)
}

// orthonormalise is Gram–Schmidt, twice over for accuracy. It drops dependent vectors.
func orthonormalise(vectors [][]float64) [][]float64 {
	kept := vectors[:0]
	for _, vector := range vectors {
		before := vec.Dot(vector, vector)
		for range 2 {
			for _, other := range kept {
				vec.AddScaled(vector, vector, -vec.Dot(vector, other), other)
			}
		}
		if after := vec.Dot(vector, vector); after > 1e-28*before && finite(after) {
			vec.Scale(vector, 1/math.Sqrt(after), vector)
			kept = append(kept, vector)
		}
	}
	return kept
}

// scatter returns the sums of products of the matrix's rows in the basis, plus the ridge.
func (c *cloud) scatter(matrix []float64, basis [][]float64) blas64.Symmetric {
	rank := len(basis)
	projected, sums := c.take(rank*c.n), c.take(rank*rank)
	for k := rank - 1; k >= 0; k-- {
		column := projected[k*c.n:][:c.n]
		vec.MatTVec(column, matrix, c.dim, basis[k])
		vec.MatTVec(sums[k*rank+k:(k+1)*rank], projected[k*c.n:], c.n, column)
		// The relative part keeps the sum positive definite through rounding.
		sums[k*rank+k] += ridge + 1e-13*sums[k*rank+k]
	}
	return blas64.Symmetric{N: rank, Stride: rank, Uplo: blas.Upper, Data: sums}
}

// solve returns the metric's directions within the basis. It
// reports false if a factorisation fails.
func (c *cloud) solve(basis [][]float64) ([]direction, bool) {
	if len(basis) == 0 {
		return nil, true
	}
	metric := c.scatter(c.x, basis)
	if c.g == nil {
		vec.Scale(metric.Data, 1/float64(c.n), metric.Data)
	} else if !solveRiccati(metric, c.scatter(c.g, basis), c.Scratch) {
		return nil, false
	}
	variances, ok := diagonalise(metric, c.Scratch)
	if !ok {
		return nil, false
	}
	directions := make([]direction, len(basis))
	for k, variance := range variances {
		vector := c.take(c.dim)
		for j, axis := range basis {
			vec.AddScaled(vector, vector, metric.Data[j*metric.Stride+k], axis)
		}
		directions[k] = direction{vector, min(max(variance, 1/varianceLimit), varianceLimit)}
	}
	return directions, true
}

// misfit is 1 − ρ², where ρ is the correlation of x and −g once both are whitened
// along the directions. It is 0 for a normal posterior under its own covariance.
func (c *cloud) misfit(directions []direction) float64 {
	if c.g == nil {
		return 1
	}
	squaresX, squaresG, cross := vec.Dot(c.x, c.x), vec.Dot(c.g, c.g), vec.Dot(c.x, c.g)
	along := c.take(c.n)
	squaresAlong := func(matrix, vector []float64) float64 {
		clear(along)
		vec.MatTVec(along, matrix, c.dim, vector)
		return vec.Dot(along, along)
	}
	for _, d := range directions {
		squaresX += (1/d.variance - 1) * squaresAlong(c.x, d.vector)
		squaresG += (d.variance - 1) * squaresAlong(c.g, d.vector)
	}
	if misfit := 1 - cross*cross/(squaresX*squaresG); cross < 0 && finite(misfit) {
		return min(max(misfit, 0), 1)
	}
	return 1
}
