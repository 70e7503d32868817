package decimal

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestParseAgreesWithStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	texts := []string{"", "-", ".", "-.", "1.", ".5", "-0", "-0.0", "inf", "9007199254740993.0", "18446744073.709551616", "0.0000000000000000000001"}
	for range 100_000 {
		text := strconv.AppendFloat(nil, r.NormFloat64()*math.Pow(10, float64(r.IntN(24)-8)), 'f', r.IntN(25), 64)
		if texts = append(texts, string(text)); r.IntN(2) == 0 {
			text[r.IntN(len(text))] = byte(r.IntN(256))
			texts = append(texts, string(text))
		}
	}
	for _, text := range texts {
		got, err := Parse([]byte(text))
		if want, wantErr := strconv.ParseFloat(text, 64); math.Float64bits(got) != math.Float64bits(want) || (err == nil) != (wantErr == nil) {
			t.Fatalf("%q is %v, %v; want %v, %v", text, got, err, want, wantErr)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	r, texts := rand.New(rand.NewPCG(1, 2)), make([][]byte, 1<<16)
	for i := range texts {
		texts[i] = strconv.AppendFloat(nil, r.NormFloat64(), 'g', 17, 64)
	}
	for name, parse := range map[string]func([]byte) (float64, error){
		"own": Parse, "strconv": func(text []byte) (float64, error) { return strconv.ParseFloat(string(text), 64) },
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if _, err := parse(texts[i%len(texts)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
