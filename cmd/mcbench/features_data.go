package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// An input makes the files of one size of a data set, by name.
type input struct {
	name  string
	files func(rng *rand.Rand, rows int) (map[string][]byte, error)
}

// folder returns where the files are, having written them the first time.
func (in input) folder(scratch string, rows int) (string, error) {
	dir := filepath.Join(scratch, fmt.Sprint(in.name, "-", rows))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	files, err := in.files(rand.New(rand.NewPCG(1, 2)), rows)
	if err != nil {
		return "", err
	}
	return dir, writeFiles(dir, files)
}

func asJSON(data map[string]any) (map[string][]byte, error) {
	text, err := json.Marshal(data)
	return map[string][]byte{"data.json": text}, err
}

// homes is data for the radon model, with so many rows to a county, and every digit of each response.
func homes(perCounty int) input {
	return input{fmt.Sprint("homes", perCounty), func(rng *rand.Rand, rows int) (map[string][]byte, error) {
		county, floor, level := make([]string, rows), make([]int, rows), make([]float64, rows)
		table, baseline := []byte("county,floor,log_radon\n"), 0.0
		for i := range rows {
			if i%perCounty == 0 {
				baseline = 1.5 + 0.5*rng.NormFloat64()
			}
			county[i], floor[i] = fmt.Sprintf("county %06d", i/perCounty), rng.IntN(2)
			level[i] = baseline - 0.7*float64(floor[i]) + 0.7*rng.NormFloat64()
			table = fmt.Appendf(table, "%s,%d,%.17g\n", county[i], floor[i], level[i])
		}
		files, err := asJSON(map[string]any{"county": county, "floor": floor, "log_radon": level})
		files["data.csv"] = table
		return files, err
	}}
}

// curve is data for the polynomial model. Its noise grows with the rows, so that the posterior stays as wide.
var curve = input{"curve", func(rng *rand.Rand, rows int) (map[string][]byte, error) {
	x, y, sigma := make([]float64, rows), make([]float64, rows), 0.1*math.Sqrt(float64(rows))
	for i := range rows {
		x[i] = 2*rng.Float64() - 1
		y[i] = 0.5 + x[i] - x[i]*x[i] + sigma*rng.NormFloat64()
	}
	return asJSON(map[string]any{"x": x, "y": y, "sigma": sigma, "degree_prior": []float64{0.2, 0.2, 0.2, 0.2, 0.2}})
}}

// A family is some distributions of the model families, and a way to make up a value that all of them allow.
type family struct {
	name  string
	value func(*rand.Rand) any
}

func fraction(rng *rand.Rand) any { return min(0.8, 0.01+rng.Float64()) }
func upToTwo(rng *rand.Rand) any  { return rng.IntN(3) }

var families = []family{
	{"real", func(rng *rand.Rand) any { return rng.NormFloat64() }},
	{"positive", fraction},
	{"bounded", fraction},
	{"binary", func(rng *rand.Rand) any { return rng.IntN(2) }},
	{"count", func(rng *rand.Rand) any { return rng.IntN(20) }},
	{"categorical", upToTwo},
	{"vector", func(rng *rand.Rand) any {
		a, b := 0.1+0.3*rng.Float64(), 0.1+0.3*rng.Float64()
		return []float64{a, b, 1 - a - b}
	}},
	{"mixed", upToTwo},
	{"truncated", fraction},
}

// input leaves the other families without rows.
func (f family) input() input {
	return input{f.name, func(rng *rand.Rand, rows int) (map[string][]byte, error) {
		data, x, y := map[string]any{}, make([]float64, rows), make([]any, rows)
		for _, other := range families {
			data[other.name+"_x"], data[other.name+"_y"] = x[:0], y[:0]
		}
		for i := range rows {
			x[i], y[i] = rng.NormFloat64(), f.value(rng)
		}
		data[f.name+"_x"], data[f.name+"_y"] = x, y
		return asJSON(data)
	}}
}
