package dynamics

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A Metric is an inverse mass matrix Σ = D·(I + U·(Λ − I)·Uᵀ)·D, ideally the
// posterior's covariance. With no directions it is diagonal, and with as many
// as there are dimensions it is dense.
type Metric struct {
	Scale      []float64 // the diagonal of D
	Directions []float64 // the orthonormal columns of U, one after another
	Variances  []float64 // the diagonal of Λ, one for each direction
}

// UnitMetric returns the identity.
func UnitMetric(dim int) Metric { return Metric{Scale: slices.Repeat([]float64{1}, dim)} }

// Rank is the number of directions.
func (m Metric) Rank() int { return len(m.Variances) }

// Direction returns column k of U.
func (m Metric) Direction(k int) []float64 { return m.Directions[k*len(m.Scale):][:len(m.Scale)] }

// Diagonal returns the diagonal of Σ.
func (m Metric) Diagonal() []float64 {
	diagonal := slices.Repeat([]float64{1}, len(m.Scale))
	for k, variance := range m.Variances {
		vec.MulAdd(diagonal, diagonal, variance-1, m.Direction(k), m.Direction(k))
	}
	vec.Mul(diagonal, diagonal, m.Scale)
	vec.Mul(diagonal, diagonal, m.Scale)
	return diagonal
}

// LogVolume returns ½·log det Σ.
func (m Metric) LogVolume() float64 { return vec.SumLog(m.Scale) + vec.SumLog(m.Variances)/2 }

// SquaredLength returns xᵀ·Σ⁻¹·x, and overwrites x.
func (m Metric) SquaredLength(x []float64) float64 {
	vec.Div(x, x, m.Scale)
	sum := vec.Dot(x, x)
	for k, variance := range m.Variances {
		along := vec.Dot(m.Direction(k), x)
		sum += (1/variance - 1) * along * along
	}
	return sum
}

// Validate says why m is not a positive-definite metric in dim dimensions, if it is not.
func (m Metric) Validate(dim int) error {
	if len(m.Scale) != dim || len(m.Directions) != dim*m.Rank() {
		return fmt.Errorf("the metric has %d scales and %d entries in %d directions, which does not fit %d dimensions",
			len(m.Scale), len(m.Directions), m.Rank(), dim)
	}
	unusable := func(x float64) bool { return !(x > 0 && x <= math.MaxFloat64) }
	if slices.ContainsFunc(m.Scale, unusable) || slices.ContainsFunc(m.Variances, unusable) {
		return errors.New("the metric's scales and variances must be positive and finite")
	}
	for k := range m.Rank() {
		products := make([]float64, k+1)
		vec.MatTVec(products, m.Directions, dim, m.Direction(k))
		products[k]--
		if !(vec.Dot(products, products) < 1e-16) {
			return errors.New("the metric's directions must be orthonormal")
		}
	}
	return nil
}

// ProductCost counts the multiplications in a product with a metric, beyond its diagonal.
func ProductCost(dim, rank int) int { return min(2*rank, dim) * dim }

// An inverseMass is a Metric laid out for products.
type inverseMass struct {
	Metric
	variance     []float64 // D²
	inverseScale []float64 // D⁻¹
	shrink       []float64 // Λ^(−½) − I
	scaled       []float64 // D·U
	dense        []float64 // Σ itself, or empty where the factors are cheaper
	along        []float64 // scratch, one for each direction
}

func resize(s []float64, n int) []float64 {
	if cap(s) < n {
		return vec.Make(n)
	}
	return s[:n]
}

func (m *inverseMass) set(metric Metric) {
	dim, rank := len(metric.Scale), metric.Rank()
	m.Metric = metric
	m.variance, m.inverseScale = resize(m.variance, dim), resize(m.inverseScale, dim)
	m.shrink, m.along, m.scaled = resize(m.shrink, rank), resize(m.along, rank), resize(m.scaled, dim*rank)
	vec.Mul(m.variance, m.Scale, m.Scale)
	vec.Reciprocal(m.inverseScale, 1, m.Scale)
	for k, variance := range m.Variances {
		m.shrink[k] = 1/math.Sqrt(variance) - 1
		vec.Mul(m.scaled[k*dim:][:dim], m.Scale, m.Direction(k))
	}
	m.dense = m.dense[:0]
	if rank == 0 || ProductCost(dim, rank) < dim*dim {
		return
	}
	m.dense = resize(m.dense, dim*dim)
	clear(m.dense)
	for i := range dim {
		for k, variance := range m.Variances {
			m.along[k] = (variance - 1) * m.scaled[k*dim+i]
		}
		column := m.dense[i*dim:][:dim]
		column[i] = m.variance[i]
		vec.MatVec(column, m.scaled, dim, m.along)
	}
}

// times sets dst = Σ·x.
func (m *inverseMass) times(dst, x []float64) {
	dim := len(x)
	if len(m.dense) > 0 {
		m.denseTimes(dst, x)
		return
	}
	vec.Mul(dst, m.variance, x)
	if len(m.along) == 0 {
		return
	}
	clear(m.along)
	vec.MatTVec(m.along, m.scaled, dim, x)
	for k, variance := range m.Variances {
		m.along[k] *= variance - 1
	}
	vec.MatVec(dst, m.scaled, dim, m.along)
}

func (m *inverseMass) denseTimes(dst, x []float64) {
	const smallMatrix = 8
	dim := len(x)
	if dim >= smallMatrix {
		clear(dst)
		vec.MatVec(dst, m.dense, dim, x)
		return
	}
	for i := range dst {
		sum := 0.0
		for j, entry := range m.dense[i*dim:][:dim] {
			sum += entry * x[j]
		}
		dst[i] = sum
	}
}

// drawMomentum sets p = D⁻¹·(I + U·(Λ^(−½) − I)·Uᵀ)·z for a standard normal z.
func (m *inverseMass) drawMomentum(p []float64, random *rand.Rand) {
	for i := range p {
		p[i] = random.NormFloat64()
	}
	if len(m.along) > 0 {
		clear(m.along)
		vec.MatTVec(m.along, m.Directions, len(p), p)
		vec.Mul(m.along, m.along, m.shrink)
		vec.MatVec(p, m.Directions, len(p), m.along)
	}
	vec.Mul(p, p, m.inverseScale)
}
