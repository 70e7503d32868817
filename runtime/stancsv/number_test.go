package stancsv

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestNumbersReadBackExactly(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var values []float64
	for e := -8; e <= 18; e++ {
		p := math.Pow10(e)
		values = append(values, p, math.Nextafter(p, 0), math.Nextafter(p, 2*p), math.Ldexp(1, 3*e))
	}
	for range 300_000 {
		values = append(values, r.NormFloat64()*math.Pow10(r.IntN(24)-7), math.Float64frombits(r.Uint64()>>1%(0x7ff<<52)))
	}
	for _, x := range values {
		text := string(appendNumber(nil, x))
		if back, err := strconv.ParseFloat(text, 64); err != nil || back != x {
			t.Fatalf("%v is written %s", x, text)
		}
	}
}

func TestShortNumbersStayShort(t *testing.T) {
	for _, want := range []string{"0.1", "-2.675", "0.00123", "12345.678", "3", "0", "1e-07"} {
		x, _ := strconv.ParseFloat(want, 64)
		if got := string(appendNumber(nil, x)); got != want {
			t.Errorf("%s is written %s", want, got)
		}
	}
}

func BenchmarkNumber(b *testing.B) {
	r, out := rand.New(rand.NewPCG(1, 2)), make([]byte, 0, 32)
	for b.Loop() {
		out = appendNumber(out[:0], 3*r.NormFloat64())
	}
}
