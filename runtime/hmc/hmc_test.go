package hmc_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/hmc"
	"github.com/mcgen-dev/mcgen/runtime/internal/testmodel"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

func newSampler(t *testing.T, model target.Model, stepSize float64, steps int) *hmc.Sampler {
	t.Helper()
	s := hmc.New(model)
	if err := errors.Join(s.SetStepSize(stepSize), s.SetSteps(steps)); err != nil || s.StepSize() != stepSize || s.Steps() != steps {
		t.Fatalf("set %v and %v, read back %v and %v: %v", stepSize, steps, s.StepSize(), s.Steps(), err)
	}
	return s
}

func sample(t *testing.T, s *hmc.Sampler, options hmc.Options) *hmc.Trace {
	t.Helper()
	trace, err := s.Sample(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func TestDefaults(t *testing.T) {
	s := hmc.New(testmodel.Independent(1))
	if s.StepSize() != 0.01 || s.Steps() != 10 {
		t.Errorf("step size %v, steps %v", s.StepSize(), s.Steps())
	}
	trace, whole := sample(t, s, hmc.Options{}), sample(t, s, hmc.Options{Draws: 1500, BurnIn: hmc.NoBurnIn})
	if len(trace.Energies) != 1000 || !slices.EqualFunc(trace.Draws, whole.Draws[500:], slices.Equal) {
		t.Error("the default is not 1,000 draws after 500")
	}
	thinned := sample(t, s, hmc.Options{Draws: 100, Thin: 10})
	if len(thinned.Draws) != 100 || thinned.Draws[99][0] != trace.Draws[999][0] {
		t.Error("thinning by 10 does not keep every tenth draw")
	}
}

// On a standard normal a leapfrog step turns by θ, with cos θ = 1 − ε²/2.
func TestLeapfrogAndHamiltonianMatchTheClosedForm(t *testing.T) {
	const step, steps, q, p = 0.3, 7, 1.5, -0.4
	s := newSampler(t, testmodel.Independent(1), step, steps)
	position, momentum := []float64{q}, []float64{p}
	endQ, endP, err := s.Leapfrog(position, momentum)
	sin, cos := math.Sincos(steps * math.Acos(1-step*step/2))
	squeeze := math.Sqrt(1 - step*step/4)
	want := []float64{q*cos + p*sin/squeeze, p*cos - q*sin*squeeze}
	if got := slices.Concat(endQ, endP); err != nil || !floats.EqualApprox(got, want, 1e-13) || position[0] != q || momentum[0] != p {
		t.Errorf("Leapfrog = %v, %v; want %v", got, err, want)
	}
	if energy, err := s.Hamiltonian(position, momentum); err != nil || math.Abs(energy-(q*q+p*p)/2) > 1e-15 {
		t.Errorf("Hamiltonian = %v, %v", energy, err)
	}
}

// So coarse a step would inflate the variance by half without the accept step.
func TestSampleHasTheRightMoments(t *testing.T) {
	trace := sample(t, newSampler(t, testmodel.Independent(1, 2), 1.2, 3), hmc.Options{Seed: 2, Init: []float64{3, -3}, Draws: 20000})
	var squares []float64
	moves := 0
	for i, draw := range trace.Draws {
		squares = append(squares, draw[0]*draw[0])
		if i > 0 && draw[0] != trace.Draws[i-1][0] {
			moves++
		}
	}
	testmodel.CheckMean(t, "x²", [][]float64{squares}, 1, 0.04)
	testmodel.CheckMean(t, "energy", [][]float64{trace.Energies}, 2, 0.05)
	if rate := trace.AcceptanceRate; math.Abs(rate-float64(moves)/20000) > 1e-4 || rate > 0.95 {
		t.Errorf("acceptance rate %v, with %d moves", rate, moves)
	}
}

func TestDrawsAreOnTheNaturalScale(t *testing.T) {
	trace := sample(t, hmc.New(testmodel.Funnel()), hmc.Options{Init: append([]float64{0, -1}, make([]float64, 9)...), Draws: 1, BurnIn: hmc.NoBurnIn})
	if tau := trace.Draws[0][1]; math.Abs(math.Log(tau)+1) > 0.5 || tau < 0 {
		t.Errorf("tau = %v, want about exp(-1)", tau)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	s := hmc.New(testmodel.Must(density.Func{Dim: 1, LogProb: func(x []float64) float64 { return math.Log(x[0]) * []float64{1}[int(x[0])/5] }}))
	run := func(options hmc.Options) error {
		_, err := s.Sample(t.Context(), options)
		return err
	}
	_, lengthErr := s.Hamiltonian([]float64{1}, nil)
	for want, err := range map[string]error{
		"step size is NaN":       s.SetStepSize(math.NaN()),
		"steps is 0":             s.SetSteps(0),
		"momentum has 0 entries": lengthErr,
		"position has 2 entries": run(hmc.Options{Init: []float64{1, 1}}),
		"initial values is -Inf": run(hmc.Options{}),
		"must not be negative":   run(hmc.Options{Thin: -1}),
		"GiB":                    run(hmc.Options{Draws: math.MaxInt32}),
		"panicked":               run(hmc.Options{Init: []float64{7}}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancellingKeepsTheDrawsSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	trace, err := hmc.New(testmodel.Must(density.Func{Dim: 1, LogProbGrad: func(_, _ []float64) float64 {
		if calls++; calls == 55 {
			cancel()
		}
		return 0
	}})).Sample(ctx, hmc.Options{BurnIn: hmc.NoBurnIn})
	if !errors.Is(err, context.Canceled) || len(trace.Draws) != 5 || calls != 55 {
		t.Errorf("%d draws, %d calls, %v", len(trace.Draws), calls, err)
	}
}

func TestKernelJittersItsLengthAndDoesNotAllocate(t *testing.T) {
	system, point := testmodel.Start(testmodel.Independent(1, 1))
	kernel := hmc.NewKernel(system, 10)
	least, most := math.MaxInt, 0
	allocations := testing.AllocsPerRun(200, func() {
		steps := kernel.Transition(point, dynamics.Pace{StepSize: 0.5}).Steps
		least, most = min(least, steps), max(most, steps)
	})
	if allocations != 0 || least != 5 || most != 15 {
		t.Errorf("%v allocations; from %d to %d steps", allocations, least, most)
	}
}
