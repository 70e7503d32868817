package accept

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func withLines(j *Jacobian, n int) {
	j.Reset()
	for range n {
		j.AddRow(Free)
		j.AddColumn(Free)
	}
}

func TestLogDetMatchesADenseOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var j Jacobian
	singular := 0
	for range 2000 {
		n := 1 + random.IntN(25)
		withLines(&j, n)
		dense := mat.NewDense(n, n, nil)
		add := func(row, column int) {
			value := random.NormFloat64()
			j.Add(row, column, value)
			dense.Set(row, column, dense.At(row, column)+value)
		}
		for row, column := range random.Perm(n) {
			if random.IntN(30) > 0 {
				add(row, column)
			}
		}
		for range random.IntN(2 * n) {
			add(random.IntN(n), random.IntN(n))
		}
		got, square := j.LogDet()
		want, _ := mat.LogDet(dense)
		if !(mat.Cond(dense, 2) < 1e14) {
			singular++
			if got > -25 {
				t.Fatalf("log |det| of a singular matrix is %v:\n%v", got, mat.Formatted(dense))
			}
		} else if !square || !(math.Abs(got-want) < 1e-7) {
			t.Fatalf("log |det| is %v, want %v:\n%v", got, want, mat.Formatted(dense))
		}
	}
	if singular < 100 || singular > 1000 {
		t.Errorf("%d matrices were singular, which does not test both kinds", singular)
	}
}

// A dense matrix of this size would need 80 GB.
func TestLargeStructuredMatrices(t *testing.T) {
	const n = 100_000
	var j Jacobian
	for name, test := range map[string]struct {
		fill func(i int)
		want float64
	}{
		"a diagonal and a full column": {func(i int) { j.Add(i, i, 2); j.Add(i, 0, 1) }, math.Log(3) + (n-1)*math.Ln2},
		"pairs rotated and stretched":  {func(i int) { j.Add(i, i, 1); j.Add(i, i^1, float64(2*(i%2)-1)) }, n / 2 * math.Ln2},
	} {
		withLines(&j, n)
		for i := range n {
			test.fill(i)
		}
		if got, _ := j.LogDet(); math.Abs(got-test.want) > 1e-6 {
			t.Errorf("%s: log |det| is %v, want %v", name, got, test.want)
		}
	}
}

// Scaling k weights by 1 − u and adding the weight u has the Jacobian (1 − u)^(k−1).
func TestSimplexCountsAllButOneEntry(t *testing.T) {
	const u, simplex = 0.3, 7
	var j Jacobian
	for k := 1; k < 20; k++ {
		j.Reset()
		share := j.AddColumn(Free)
		for range k {
			row := j.AddRow(simplex)
			j.Add(row, j.AddColumn(simplex), 1-u)
			j.Add(row, share, -1/float64(k))
		}
		j.Add(j.AddRow(simplex), share, 1)
		if got, _ := j.LogDet(); math.Abs(got-float64(k-1)*math.Log(1-u)) > 1e-12 {
			t.Errorf("with %d weights log |det| is %v", k, got)
		}
	}
}

func TestRoundingIsToldFromAMistake(t *testing.T) {
	// The difference of two large numbers keeps few digits of a small one.
	const small, large = 1.234567e-9, 1e6
	sum := []float64{large + small}
	for offset, want := range map[float64]int{0: -1, 1e-3: 0} {
		reverse := func(shake func(float64) float64) []float64 { return []float64{shake(sum[0]) - large + offset} }
		if got := Strayed([]float64{small}, reverse(Unshaken), reverse); got != want {
			t.Errorf("with an error of %v the position is %d, want %d", offset, got, want)
		}
	}
}
