package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// checkMatrix tries every product on slices from alloc. The sums are exact.
func checkMatrix(t *testing.T, rng *rand.Rand, rows, columns, stride int, alloc func(n int) []float64) {
	t.Helper()
	x := fillQuarters(rng, alloc(max(0, (columns-1)*stride+rows)))
	byRow, byColumn := fillQuarters(rng, alloc(rows)), fillQuarters(rng, alloc(columns))
	wantRows, wantColumns := slices.Clone(byRow), slices.Clone(byColumn)
	for i := range rows {
		for k := range columns {
			wantRows[i] += byColumn[k] * x[k*stride+i]
		}
		for k := range columns {
			wantColumns[k] += wantRows[i] * x[k*stride+i]
		}
	}
	doubled, base := alloc(rows), slices.Clone(byRow)
	AddScaledMatVec(doubled, byRow, 2, x, stride, byColumn)
	AddScaledMatVec(base, base, 2, x, stride, byColumn)
	for i, got := range doubled {
		if want := 2*wantRows[i] - byRow[i]; got != want || base[i] != want {
			t.Fatalf("AddScaledMatVec of %d×%d, stride %d: row %d is %v, or %v in place, want %v", rows, columns, stride, i, got, base[i], want)
		}
	}
	if MatVec(byRow, x, stride, byColumn); !slices.Equal(byRow, wantRows) {
		t.Fatalf("MatVec of %d×%d, stride %d: got %v, want %v", rows, columns, stride, byRow, wantRows)
	}
	if MatTVec(byColumn, x, stride, byRow); !slices.Equal(byColumn, wantColumns) {
		t.Fatalf("MatTVec of %d×%d, stride %d: got %v, want %v", rows, columns, stride, byColumn, wantColumns)
	}
}

// checkMatVec4 also requires the gaps between the four results to be left alone.
func checkMatVec4(t *testing.T, rng *rand.Rand, rows, columns, stride int, alloc func(n int) []float64) {
	t.Helper()
	x, coef := fillQuarters(rng, alloc(max(0, (columns-1)*stride+rows))), fillQuarters(rng, alloc(max(0, (columns-1)*stride+4)))
	got := fillQuarters(rng, alloc(3*stride+rows))
	want := slices.Clone(got)
	for r := range 4 {
		for i := range rows {
			want[r*stride+i] = 0
			for k := range columns {
				want[r*stride+i] += coef[k*stride+r] * x[k*stride+i]
			}
		}
	}
	if MatVec4(got, rows, x, stride, coef, columns); !slices.Equal(got, want) {
		t.Fatalf("MatVec4 of %d×%d, stride %d: got %v, want %v", rows, columns, stride, got, want)
	}
}

func TestMatrixShapes(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		rng := newRand()
		unaligned := func(n int) []float64 { return Make(n + 8)[rng.IntN(8):][:n] }
		for _, rows := range lengths {
			for columns := range 12 {
				checkMatrix(t, rng, rows, columns, rows+rng.IntN(3), unaligned)
				checkMatVec4(t, rng, rows, columns*columns/3, rows+rng.IntN(3), unaligned)
			}
			checkMatrix(t, rng, rows, 3, 0, unaligned)
		}
		for _, rows := range []int{127, Block} { // columns so far apart that they are prefetched
			checkMatrix(t, rng, rows, 3, 1<<16, unaligned)
		}
	})
}

func TestMatrixOutsideItsSlicePanics(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		x, byRow, byColumn := Make(100)[:49], Make(10), Make(5)
		for _, stride := range []int{10, -1, math.MaxInt, math.MaxInt/2 + 1, math.MaxInt / 4, math.MinInt} {
			if !panics(func() { MatVec(byRow, x, stride, byColumn) }) || !panics(func() { MatTVec(byColumn, x, stride, byRow) }) ||
				!panics(func() { AddScaledMatVec(byRow, byRow, 1, x, stride, byColumn) }) ||
				!panics(func() { MatVec4(Make(100), 10, x, stride, Make(100), 5) }) {
				t.Errorf("stride %d is accepted", stride)
			}
		}
	})
}
