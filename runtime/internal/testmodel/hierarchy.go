package testmodel

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Hierarchy is, up to constants, what the generator would make of
//
//	mu ~ Normal(0, 5),  tau ~ TauPrior,  theta[j] ~ Normal(mu, tau),  Y[j] ~ Normal(theta[j], SE[j])
//
// An infinite SE leaves its group unobserved.
type Hierarchy struct {
	Y, SE []float64
	// TauPrior returns the log density of tau, and its derivative in log tau.
	TauPrior func(tau float64) (logProb, slope float64)
	// NoLocation makes theta's prior mean 0, and leaves mu on its own.
	NoLocation bool
	// Centred makes theta not Tunable.
	Centred bool
	// NoJacobian plants a bug: it omits the Jacobian of tau = exp(u).
	NoJacobian bool
}

// Schools is the eight schools of Rubin (1981), with tau ~ HalfCauchy(5).
func Schools() Hierarchy {
	return Hierarchy{
		Y: []float64{28, 8, -3, 7, -1, 1, 18, 12}, SE: []float64{15, 10, 16, 11, 9, 11, 10, 18},
		TauPrior: func(tau float64) (float64, float64) {
			return -math.Log1p(tau * tau / 25), -2 * tau * tau / (25 + tau*tau)
		},
	}
}

// Funnel is Neal's: v = 2·log tau ~ Normal(0, 3), and nine theta ~ Normal(0, tau).
func Funnel() Hierarchy {
	return Hierarchy{Y: make([]float64, 9), SE: slices.Repeat([]float64{math.Inf(1)}, 9), TauPrior: LogNormal(1.5), NoLocation: true}
}

// LogNormal is the TauPrior under which log tau ~ Normal(0, sd).
func LogNormal(sd float64) func(float64) (float64, float64) {
	return func(tau float64) (float64, float64) {
		u := math.Log(tau)
		return -u*u/(2*sd*sd) - u, -u/(sd*sd) - 1
	}
}

// Name implements target.Model.
func (Hierarchy) Name() string { return "Hierarchy" }

// Dim implements target.Model.
func (h Hierarchy) Dim() int { return 2 + len(h.Y) }

// Variables implements target.Model.
func (h Hierarchy) Variables() []target.Variable {
	mu, tau, theta := target.Span{End: 1}, target.Span{Start: 1, End: 2}, target.Span{Start: 2, End: h.Dim()}
	return []target.Variable{
		{Name: "mu", Row: mu, Free: mu},
		{Name: "tau", Row: tau, Free: tau},
		{Name: "theta", Axes: []target.Axis{{Name: "J", Size: len(h.Y)}}, Tunable: !h.Centred, Row: theta, Free: theta},
	}
}

// Draw returns a copy of the row: mu, tau, theta.
func (Hierarchy) Draw(row []float64) []float64 { return slices.Clone(row) }

// Evaluator implements target.Model.
func (h Hierarchy) Evaluator() target.Evaluator {
	zeros := make([]float64, h.Dim())
	centred := &target.Centring{A: slices.Repeat([]float64{1}, h.Dim()), B: zeros, LogScale: zeros}
	return &hierarchyEvaluator{Hierarchy: h, centred: centred, unused: make([]float64, h.Dim())}
}

type hierarchyEvaluator struct {
	Hierarchy
	centred *target.Centring
	unused  []float64
}

func (e *hierarchyEvaluator) LogProb(q []float64) float64 { return e.LogProbGrad(q, e.unused) }
func (e *hierarchyEvaluator) Grad(q, grad []float64)      { e.LogProbGrad(q, grad) }

func (e *hierarchyEvaluator) LogProbGrad(q, grad []float64) float64 {
	return e.LogProbGradIn(e.centred, q, grad)
}

// pull is how much of mu is theta's prior mean.
func (e *hierarchyEvaluator) pull() float64 {
	if e.NoLocation {
		return 0
	}
	return 1
}

func logStretch(c *target.Centring, q []float64, j int) float64 {
	return c.B[j] * (q[1] - c.LogScale[j])
}

// residual returns theta − its prior mean, and its derivative in q[j].
func (e *hierarchyEvaluator) residual(c *target.Centring, q []float64, j int) (residual, stretch float64) {
	stretch = math.Exp(logStretch(c, q, j))
	return (q[j] - c.A[j]*e.pull()*q[0]) * stretch, stretch
}

// chain adds to grad[0] and grad[1] what reaches them through theta[j], whose adjoint is given.
func (e *hierarchyEvaluator) chain(c *target.Centring, j int, adjoint, residual, stretch, sign float64, grad []float64) {
	grad[0] += sign * e.pull() * adjoint * (1 - c.A[j]*stretch)
	grad[1] += sign * c.B[j] * (adjoint*residual + 1)
}

func (e *hierarchyEvaluator) LogProbGradIn(c *target.Centring, q, grad []float64) float64 {
	mu, tau := q[0], math.Exp(q[1])
	logProb, slope := e.TauPrior(tau)
	if !e.NoJacobian {
		logProb, slope = logProb+q[1], slope+1
	}
	logProb -= mu * mu / 50
	grad[0], grad[1] = -mu/25, slope
	for j := 2; j < len(q); j++ {
		residual, stretch := e.residual(c, q, j)
		z, miss := residual/tau, (e.Y[j-2]-e.pull()*mu-residual)/e.SE[j-2]
		logProb += logStretch(c, q, j) - q[1] - z*z/2 - miss*miss/2
		adjoint := miss/e.SE[j-2] - z/tau
		grad[0] += e.pull() * z / tau
		grad[1] += z*z - 1
		grad[j] = adjoint * stretch
		e.chain(c, j, adjoint, residual, stretch, 1, grad)
	}
	return logProb
}

func (e *hierarchyEvaluator) Recentre(from, to *target.Centring, q, out, loc, logScale []float64) {
	copy(out, q[:2])
	for j := 2; j < len(q); j++ {
		residual, _ := e.residual(from, q, j)
		loc[j], logScale[j] = e.pull()*q[0], q[1]
		out[j] = residual*math.Exp(-logStretch(to, q, j)) + to.A[j]*loc[j]
	}
}

func (e *hierarchyEvaluator) RecentreGrad(from, to *target.Centring, q, grad, out []float64) {
	copy(out, grad[:2])
	for j := 2; j < len(q); j++ {
		residual, stretch := e.residual(to, q, j)
		oldStretch := math.Exp(logStretch(from, q, j))
		adjoint := grad[j] / oldStretch
		out[j] = adjoint * stretch
		e.chain(from, j, adjoint, residual, oldStretch, -1, out)
		e.chain(to, j, adjoint, residual, stretch, 1, out)
	}
}

func (*hierarchyEvaluator) ToRow(q, row []float64) {
	copy(row, q)
	row[1] = math.Exp(q[1])
}

func (*hierarchyEvaluator) FromRow(row, q []float64) {
	copy(q, row)
	q[1] = math.Log(row[1])
}
