package gen_test

import (
	"bytes"
	"encoding/json"
	"go/scanner"
	"go/token"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/gen"
	"github.com/mcgen-dev/mcgen/gen/internal/trial"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// travellers are small models that have every kind of declaration between them, as JSON.
func travellers(t testing.TB) (sources [][]byte) {
	for _, write := range []func(*mc.Model){
		func(m *mc.Model) {
			rows, groups := m.Dim("N"), m.Dim("J")
			m.Labels("names", groups)
			y, given := m.DataWithGaps("y", rows)
			a := m.Param("a", mc.Normal(0, m.Param("tau", mc.HalfNormal(1))), groups)
			m.ObserveIf(given, "y", mc.Normal(m.Deterministic("mean", a.At(m.Factor("g", groups, rows))), 1), y)
			m.Potential("pull", mc.Square(a).Neg())
		},
		func(m *mc.Model) {
			size := m.Param("k", mc.DiscreteUniform(1, 3))
			m.BirthDeath(size, m.Param("b", mc.Normal(0, 1), m.DimOf("K", size)))
		},
		func(m *mc.Model) {
			k := m.DimOf("K", 2)
			a := m.Param("a", mc.MvNormal(0, m.Data("cov", k, k.Twin())), k)
			m.Potential("walk", mc.Scan(k, 1, func(x mc.Expr) mc.Expr { return x.Mul(a) }))
		},
	} {
		source, err := json.Marshal(trial.Model(t, "Traveller", write))
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, source)
	}
	return sources
}

// generateFrom returns nil if the JSON is refused.
func generateFrom(t *testing.T, source []byte, at []int, with string) []byte {
	defer func() {
		if fault := recover(); fault != nil {
			t.Errorf("%s, with %s after it: %v", source[max(0, at[0]-80):at[0]], with, fault)
		}
	}()
	var model ir.Model
	if json.Unmarshal(slices.Concat(source[:at[0]], []byte(with), source[at[1]:]), &model) != nil {
		return nil
	}
	code, _ := gen.Source(gen.Package{Name: "p", File: "model.json"}, &model)
	return code
}

func TestLoadedTextStaysText(t *testing.T) {
	t.Parallel()
	const hostile = `"x\"\u0060*/\n}\nfunc init() { Smuggled() }\n//go:generate Smuggled\n/*"`
	generated := 0
	for _, source := range travellers(t) {
		tried := map[string]int{}
		for _, at := range regexp.MustCompile(`(?:("\w+"):\[?)("(?:[^"\\]|\\.)*")`).FindAllSubmatchIndex(source, -1) {
			key := string(source[at[2]:at[3]])
			if tried[key]++; tried[key] > 2 && key != `"Name"` {
				continue
			}
			code := generateFrom(t, source, at[4:], hostile)
			if bytes.Contains(code, []byte("Smuggled")) {
				generated++
			}
			var s scanner.Scanner
			s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, scanner.ScanComments)
			for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
				if kind == token.IDENT && text == "Smuggled" || kind == token.COMMENT && strings.HasPrefix(text, "//go:") {
					t.Errorf("the value of %s became code: %s", key, text)
				}
			}
		}
	}
	if generated == 0 {
		t.Error("no text reached generated code, so nothing was tested")
	}
}

func TestDamagedModelsNeverPanic(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 2))
	damage := strings.Fields(`null -1 0 1 2 3 7 12 40 99999 [] [0] [1] [1,1] [0,1] true false "" "int" "factor" "gappy" "variable" "Insert" "sum" "const" "external"`)
	for _, source := range travellers(t) {
		values := regexp.MustCompile(`-?\d+|\[[\d,]*\]|"[a-z_]+"|null|true|false`).FindAllIndex(source, -1)
		for range 150 {
			generateFrom(t, source, values[r.IntN(len(values))], damage[r.IntN(len(damage))])
		}
	}
}
