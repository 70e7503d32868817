package serving_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcgen-dev/mcgen/examples/internal/serving"
	"github.com/mcgen-dev/mcgen/runtime/hmc"
	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/predict"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

const fault = "a fault in the user's code"

func explode() { panic(fault) }

// wantPanic wants the value, and a stack that leads to the user's own function.
func wantPanic(t *testing.T, err error) {
	t.Helper()
	if caught, ok := errors.AsType[*mcmc.PanicError](err); !ok || caught.Value != fault || !bytes.Contains(caught.Stack, []byte("serving_test.explode")) {
		t.Fatalf("got %#v, want the panic with its stack", err)
	}
}

func TestAPanicInEveryPhase(t *testing.T) {
	eachJob(t, func(t *testing.T, j job) {
		for at := range moments(t, j) {
			var count atomic.Int64
			wantPanic(t, j.run(t.Context(), func() {
				if count.Add(1) == at {
					explode()
				}
			}))
		}
	})
}

// onHelper calls f on the helpers of a chain, and holds the chain's own thread back so that they get a share.
func onHelper(f func()) threaded {
	return newThreaded(func() {
		if !bytes.Contains(debug.Stack(), []byte("created by github.com/mcgen-dev/mcgen/runtime/team")) {
			time.Sleep(time.Second)
			return
		}
		f()
	})
}

type withoutEvaluator struct{ *serving.GroupedModel }

func (withoutEvaluator) Evaluator() target.Evaluator { explode(); return nil }

type failingKeeper struct{ mcmc.Keeper }

func (failingKeeper) State() []byte { explode(); return nil }

func errorOf[T any](_ T, err error) error { return err }

func TestAPanicInEveryKindOfFunction(t *testing.T) {
	withThreads(t)
	small := func(o mcmc.Options) mcmc.Options { o.Chains, o.Warmup, o.Draws = max(o.Chains, 1), 10, 10; return o }
	fit := must(mcmc.Sample(t.Context(), grouped(nothing), small(mcmc.Options{})))
	params := grouped(nothing).Constrain(make([]float64, grouped(nothing).Dim()))
	random := rand.New(rand.NewPCG(1, 2))
	sample := func(t *testing.T, o mcmc.Options) error {
		return errorOf(mcmc.Sample(t.Context(), switching(3, func() { time.Sleep(time.Second) }), small(o)))
	}
	moving := func(move imh.Move) func(*testing.T) error {
		return func(t *testing.T) error { return sample(t, mcmc.Options{Chains: 3, Schedule: schedule.Go(move)}) }
	}
	for name, call := range map[string]func(*testing.T) error{
		"on a helper thread": func(t *testing.T) error {
			return errorOf(mcmc.Sample(t.Context(), onHelper(explode), small(mcmc.Options{})))
		},
		"making an evaluator": func(t *testing.T) error {
			return errorOf(mcmc.Sample(t.Context(), withoutEvaluator{grouped(nothing)}, small(mcmc.Options{})))
		},
		"Propose":    moving(mirror(explode, nothing, nothing)),
		"LogQ":       moving(mirror(nothing, explode, nothing)),
		"Involution": moving(mirror(nothing, nothing, explode)),
		"Progress": func(t *testing.T) error {
			return sample(t, mcmc.Options{Progress: func([]mcmc.Progress) { explode() }})
		},
		"the last Progress": func(t *testing.T) error {
			return errorOf(mcmc.Sample(t.Context(), grouped(nothing), small(mcmc.Options{Progress: func([]mcmc.Progress) { explode() }})))
		},
		"Stream": func(t *testing.T) error {
			return sample(t, mcmc.Options{Stream: func(mcmc.Start) (mcmc.Sink, error) { explode(); return nil, nil }})
		},
		"Sink": func(t *testing.T) error {
			sink := func([]float64, mcmc.Stats) error { explode(); return nil }
			return sample(t, mcmc.Options{Stream: func(mcmc.Start) (mcmc.Sink, error) { return sink, nil }})
		},
		"Keeper": func(t *testing.T) error {
			return sample(t, mcmc.Options{Keeper: func(int) mcmc.Keeper { return failingKeeper{} }})
		},
		"binding": func(*testing.T) error {
			return errorOf(serving.NewDeclared(serving.DeclaredData{A: 1, B: 1, C: 1, Hook: hook(explode)}))
		},
		"LogJoint":      func(*testing.T) error { return errorOf(grouped(explode).LogJoint(params)) },
		"Terms":         func(*testing.T) error { return errorOf(grouped(explode).Terms(params)) },
		"CheckGradient": func(*testing.T) error { return hook(explode).CheckGradient([]float64{1}) },
		"Attach": func(*testing.T) error {
			saved := mcmc.Saved{Model: fit.Name(), Variables: fit.Variables(), Chains: fit.Chains()}
			return errorOf(saved.Attach(grouped(explode)))
		},
		"Map": func(*testing.T) error {
			return errorOf(predict.Map(fit, predict.MapOptions{}, func(serving.GroupedDraw, *rand.Rand) []float64 { explode(); return nil }))
		},
		"Hamiltonian": func(*testing.T) error {
			return errorOf(hmc.New(peaks(explode)).Hamiltonian(make([]float64, 4), make([]float64, 4)))
		},
		"Leapfrog": func(*testing.T) error {
			_, _, err := hmc.New(peaks(explode)).Leapfrog(make([]float64, 4), make([]float64, 4))
			return err
		},
		"Start":  func(*testing.T) error { return errorOf(program(explode).Start(random, nil)) },
		"Replay": func(*testing.T) error { return errorOf(program(explode).Replay(nil)) },
		"Step": func(*testing.T) error {
			_, _, _, err := imh.Step(must(program(nothing).Start(random, nil)), mirror(explode, nothing, nothing), random)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { wantPanic(t, call(t)) }) })
	}
}

func TestGoexitIsNoSuccess(t *testing.T) {
	withThreads(t)
	synctest.Test(t, func(t *testing.T) {
		for name, model := range map[string]mcmc.Model[serving.GroupedDraw]{"a chain": grouped(runtime.Goexit), "a helper": onHelper(runtime.Goexit)} {
			if fit, err := mcmc.Sample(t.Context(), model, mcmc.Options{Chains: 1}); fit != nil || err == nil {
				t.Errorf("on %s: got a fit: %v, and %v", name, fit != nil, err)
			}
		}
	})
}
