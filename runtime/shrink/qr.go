package shrink

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A block holds some rows of one group, column-major with the intercept first.
type block struct {
	values       []float64
	rows, stride int
	products     []float64 // one for each column
}

func newBlock(width int) *block {
	const inCache = 3072 // float64s that leave room in a 32 KB L1 cache
	stride := max(64, inCache/width&^31)
	return &block{values: vec.Make(width * stride), stride: stride, products: make([]float64, width)}
}

func (b *block) column(j int) []float64 { return b.values[j*b.stride:][:b.rows] }

// load fills the block with √w·[1, x − x[origin]] at the given rows, which increase.
func (b *block) load(columns [][]float64, weights []float64, rows []int32, origin int32) {
	b.rows = len(rows)
	adjacent := int(rows[b.rows-1]-rows[0]) == b.rows-1
	read := func(scratch, column []float64) []float64 {
		if adjacent {
			return column[rows[0]:]
		}
		gather(scratch, column, rows)
		return scratch
	}
	root := b.column(0)
	if weights == nil {
		vec.Fill(root, 1)
	} else {
		vec.Sqrt(root, read(root, weights))
	}
	for j, column := range columns {
		dst := b.column(1 + j)
		vec.Linear1(dst, -column[origin], 1, read(dst, column))
		if weights != nil {
			vec.Mul(dst, dst, root)
		}
	}
}

// absorbInto replaces the upper triangular r, which is column-major, by the R factor of r stacked on the block.
// One Householder reflection for each column moves it into r (Golub and Van Loan, Matrix Computations, 5.2).
func (b *block) absorbInto(r []float64, stride int) {
	for k := range b.products {
		v, diagonal, unit := b.column(k), r[k*stride+k], 1.0
		products := b.productsWith(k)
		square := diagonal*diagonal + products[0]
		if !(square > 1e-60 && square < 1e60) {
			// Squares may overflow or underflow, as those left by collinear columns do. Scale does not affect a reflection.
			size := max(math.Abs(diagonal), greatestAbs(v))
			if size == 0 {
				continue
			}
			_, exponent := math.Frexp(size)
			unit = math.Ldexp(1, min(max(exponent, -1000), 1000))
			vec.Scale(v, 1/unit, v)
			diagonal, products = diagonal/unit, b.productsWith(k)
			square = diagonal*diagonal + products[0]
		}
		// The reflection is I − u·uᵀ/(norm·head), with u = [head, v].
		norm := math.Copysign(math.Sqrt(square), diagonal)
		head := diagonal + norm
		scale := -1 / (norm * head)
		r[k*stride+k] = -norm * unit
		for j := k + 1; j < len(b.products); j++ {
			top, column := &r[j*stride+k], b.column(j)
			along := (head*(*top) + products[j-k]) * scale
			*top += along * head
			vec.AddScaled(column, column, along, v)
		}
	}
}

// productsWith returns the products of column k with itself and the later columns.
func (b *block) productsWith(k int) []float64 {
	products := b.products[k:]
	clear(products)
	vec.MatTVec(products, b.values[k*b.stride:], b.stride, b.column(k))
	return products
}

// greatestAbs is NaN if any element is, since the bits of a NaN exceed those of any number.
func greatestAbs(x []float64) float64 {
	var greatest uint64
	for _, v := range x {
		greatest = max(greatest, math.Float64bits(v)<<1)
	}
	return math.Float64frombits(greatest >> 1)
}
