package special

import (
	"encoding/json"
	"math"
	"os"
	"testing"
)

func readOracle[T any](t *testing.T, name string) T {
	t.Helper()
	text, err := os.ReadFile("../../testdata/oracles/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var oracle T
	if err := json.Unmarshal(text, &oracle); err != nil {
		t.Fatal(err)
	}
	return oracle
}

// near reports whether got is want to a relative tolerance, or within floor of it.
func near(got, want, tolerance, floor float64) bool {
	if math.IsInf(want, 0) || math.IsNaN(want) {
		return got == want || math.IsNaN(got) && math.IsNaN(want)
	}
	return math.Abs(got-want) <= max(tolerance*math.Abs(want), floor)
}

func TestAgainstMpmath(t *testing.T) {
	tables := readOracle[map[string][][]float64](t, "special.json")
	for name, values := range map[string]func(v []float64) []float64{
		"gamma":  func(v []float64) []float64 { return []float64{LogGamma(v[0]), Digamma(v[0])} },
		"rising": func(v []float64) []float64 { return []float64{LogRising(v[0], v[1]), DigammaDiff(v[0], v[1])} },
		"beta":   func(v []float64) []float64 { return []float64{LogBeta(v[0], v[1])} },
		"phi":    func(v []float64) []float64 { return []float64{LogPhi(v[0]), LogPhiSlope(v[0])} },
		"bessel": func(v []float64) []float64 { return []float64{LogI0(v[0]), LogI0Slope(v[0])} },
		"incomplete gamma": func(v []float64) []float64 {
			a, x := v[0], v[1]
			return []float64{LogGammaP(a, x), LogGammaQ(a, x), LogGammaPShapeSlope(a, x), LogGammaQShapeSlope(a, x)}
		},
		"incomplete beta": func(v []float64) []float64 {
			a, b, x, y := v[0], v[1], v[2], 1-v[2]
			return []float64{
				LogBetaI(a, b, x, y), LogBetaI(b, a, y, x),
				LogBetaISlopeA(a, b, x, y), LogBetaISlopeB(b, a, y, x),
				LogBetaISlopeB(a, b, x, y), LogBetaISlopeA(b, a, y, x),
			}
		},
	} {
		if len(tables[name]) == 0 {
			t.Errorf("no rows for %s", name)
		}
		for _, row := range tables[name] {
			got := values(row)
			args, want := row[:len(row)-len(got)], row[len(row)-len(got):]
			for i := range got {
				if !near(got[i], want[i], 1e-12, 1e-290) {
					t.Errorf("%s%v: value %d is %v, want %v", name, args, i, got[i], want[i])
				}
			}
		}
	}
}

// A figure is a number, or one of the strings "inf" and "-inf".
type figure float64

func (f *figure) UnmarshalJSON(text []byte) error {
	switch string(text) {
	case `"inf"`:
		*f = figure(math.Inf(1))
	case `"-inf"`:
		*f = figure(math.Inf(-1))
	default:
		return json.Unmarshal(text, (*float64)(f))
	}
	return nil
}

// figures names the results of a case: "logp", or "logcdf/shape" for a partial.
type figures map[string]float64

// composed builds, from this package, the parts of each distribution that need it.
var composed = map[string]func(x float64, p figures) figures{
	"Normal": func(x float64, p figures) figures {
		z := (x - p["mu"]) / p["sigma"]
		return figures{
			"logcdf": LogPhi(z), "logcdf/x": LogPhiSlope(z) / p["sigma"],
			"logccdf": LogPhi(-z), "logccdf/mu": LogPhiSlope(-z) / p["sigma"],
		}
	},
	"StudentT": func(x float64, p figures) figures {
		nu, z := p["nu"], (x-p["mu"])/p["sigma"]
		far, key := LogBetaI(nu/2, 0.5, 1/(1+z*z/nu), 1/(1+nu/(z*z)))-math.Ln2, "logccdf"
		if z < 0 {
			key = "logcdf"
		}
		return figures{key: far, "logp": -LogBeta(nu/2, 0.5) - Log(nu)/2 - Log(p["sigma"]) - (nu+1)/2*Log1p(z*z/nu)}
	},
	"Gamma": func(x float64, p figures) figures {
		a, z := p["shape"], max(x, 0)*p["rate"]
		return figures{
			"logcdf": LogGammaP(a, z), "logcdf/shape": LogGammaPShapeSlope(a, z),
			"logccdf": LogGammaQ(a, z), "logccdf/shape": LogGammaQShapeSlope(a, z),
		}
	},
	"Poisson": func(x float64, p figures) figures {
		return figures{"logcdf": LogGammaQ(max(x+1, 0), p["lambda"]), "logccdf": LogGammaP(max(x+1, 0), p["lambda"])}
	},
	"Beta": func(x float64, p figures) figures {
		a, b, x := p["a"], p["b"], min(max(x, 0), 1)
		return figures{
			"logcdf": LogBetaI(a, b, x, 1-x), "logcdf/a": LogBetaISlopeA(a, b, x, 1-x), "logcdf/b": LogBetaISlopeB(a, b, x, 1-x),
			"logccdf": LogBetaI(b, a, 1-x, x), "logccdf/a": LogBetaISlopeB(b, a, 1-x, x), "logccdf/b": LogBetaISlopeA(b, a, 1-x, x),
		}
	},
	"VonMises": func(x float64, p figures) figures {
		cos := math.Cos(x - p["mu"])
		return figures{"logp": p["kappa"]*cos - Log(2*math.Pi) - LogI0(p["kappa"]), "logp/kappa": cos - LogI0Slope(p["kappa"])}
	},
	"BetaBinomial": func(x float64, p figures) figures {
		n, a, b := p["n"], p["a"], p["b"]
		if x < 0 || x > n {
			return nil
		}
		return figures{
			"logp":   LogRising(a, x) + LogRising(b, n-x) - LogRising(a+b, n) - Log(n+1) - LogBeta(x+1, n-x+1),
			"logp/a": DigammaDiff(a, x) - DigammaDiff(a+b, n),
		}
	},
	"NegBinomialLog": func(x float64, p figures) figures {
		if x < 0 {
			return nil
		}
		phi := p["phi"]
		logit := p["eta"] - Log(phi)
		softplus, logistic := SoftplusLogistic(logit)
		return figures{
			"logp":     LogRising(phi, x) - LogGamma(x+1) - phi*softplus - x*Softplus(-logit),
			"logp/phi": DigammaDiff(phi, x) - softplus + logistic - x/phi*Logistic(-logit),
		}
	},
}

type distributionCase struct {
	X           figure
	Params      figures
	Logp        *figure
	Logcdf      *figure
	Logccdf     *figure
	Grad        map[string]*figure
	LogcdfGrad  map[string]*figure `json:"logcdf_grad"`
	LogccdfGrad map[string]*figure `json:"logccdf_grad"`
}

func (c distributionCase) expected() map[string]*figure {
	all := map[string]*figure{"logp": c.Logp, "logcdf": c.Logcdf, "logccdf": c.Logccdf}
	for of, grad := range map[string]map[string]*figure{"logp": c.Grad, "logcdf": c.LogcdfGrad, "logccdf": c.LogccdfGrad} {
		for name, partial := range grad {
			all[of+"/"+name] = partial
		}
	}
	return all
}

func TestComposedDistributions(t *testing.T) {
	oracle := readOracle[map[string]struct{ Cases json.RawMessage }](t, "distributions.json")
	for name, compose := range composed {
		var cases []distributionCase
		if err := json.Unmarshal(oracle[name].Cases, &cases); err != nil {
			t.Fatal(name, err)
		}
		checked := 0
		for _, c := range cases {
			expected := c.expected()
			for key, got := range compose(float64(c.X), c.Params) {
				if want := expected[key]; want != nil {
					checked++
					if !near(got, float64(*want), 1e-10, 1e-10) {
						t.Errorf("%s%v at %v: %s = %v, want %v", name, c.Params, c.X, key, got, *want)
					}
				}
			}
		}
		if checked < len(cases) {
			t.Errorf("%s: only %d figures checked in %d cases", name, checked, len(cases))
		}
	}
}

func TestFarNormalTail(t *testing.T) {
	for _, c := range [][3]float64{{12, -75.4106730015688, 12.0822141752543}, {45, -1017.22609424195, 45.0222003283436}} {
		if value, slope := LogPhi(-c[0]), LogPhiSlope(-c[0]); !near(value, c[1], 1e-14, 0) || !near(slope, c[2], 1e-13, 0) {
			t.Errorf("beyond %v: %v with slope %v, want %v", c[0], value, slope, c[1:])
		}
	}
}
