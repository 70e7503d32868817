package serving_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/serving"
	"github.com/mcgen-dev/mcgen/runtime/compare"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/mode"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
)

func brief(seed uint64, chains int) mcmc.Options {
	return mcmc.Options{Seed: seed, Chains: chains, Warmup: 40, Draws: 50, MaxDepth: 4}
}

func rowsOf[D any](ctx context.Context, model mcmc.Model[D], options mcmc.Options) any {
	return slices.Collect(must(mcmc.Sample(ctx, model, options)).Rows())
}

// uses makes a few models and fits, and lists what a service might do with them. Each use prints as all that it found.
func uses(ctx context.Context) map[string]func(seed uint64) any {
	model, jumpy, large := grouped(nothing), switching(6, nothing), newThreaded(nothing)
	fit, jumpyFit := must(mcmc.Sample(ctx, model, brief(1, 2))), must(mcmc.Sample(ctx, jumpy, brief(1, 2)))
	peaked := must(serving.NewDeclared(serving.DeclaredData{A: 1, B: 2, C: 3, Hook: hook(nothing)}))
	unseen := groupedData(2, 5, nothing)
	unseen.Group[0] = "new"
	plan := schedule.Sequence(schedule.Default(), schedule.Go(mirror(nothing, nothing, nothing)))
	tuning, init := fit.Tuning(), map[string][]float64{"alpha": {0.5}}
	point := func(seed uint64) []float64 { return slices.Repeat([]float64{float64(seed) / 10}, model.Dim()) }
	return map[string]func(uint64) any{
		"Sample": func(seed uint64) any { return rowsOf(ctx, model, brief(seed, 2)) },
		"threads": func(seed uint64) any {
			return rowsOf(ctx, large, mcmc.Options{Seed: seed, Chains: 1, Warmup: 5, Draws: 5, MaxDepth: 3})
		},
		"moves": func(seed uint64) any {
			return rowsOf(ctx, jumpy, mcmc.Options{Seed: seed, Chains: 2, Warmup: 10, Draws: 10, MaxDepth: 4, Schedule: plan})
		},
		"one tuning": func(seed uint64) any {
			options := brief(seed, 3)
			options.Tuning, options.Init, options.Progress = tuning, init, func([]mcmc.Progress) {}
			return rowsOf(ctx, model, options)
		},
		"Evaluator": func(seed uint64) any {
			grad := make([]float64, model.Dim())
			return append(grad, model.Evaluator().LogProbGrad(point(seed), grad))
		},
		"parameters": func(seed uint64) any {
			p := model.Constrain(point(seed))
			return []any{must(model.Unconstrain(p)), must(model.Gradient(p)), must(model.Terms(p)), must(model.Derive(p)), model.Info()}
		},
		"Predict": func(seed uint64) any {
			return []any{slices.Collect(must(model.Predict(fit, seed)).Draws()), slices.Collect(must(jumpy.Predict(jumpyFit, seed)).Draws())}
		},
		"LogLik": func(uint64) any {
			return []any{must(compare.LOO(must(model.LogLik(fit)))), must(compare.WAIC(must(jumpy.LogLik(jumpyFit))))}
		},
		"ForNewData": func(seed uint64) any {
			return slices.Collect(must(must(model.ForNewData(unseen)).Predict(fit, seed)).Draws())
		},
		"the fit": func(uint64) any {
			return []any{fit.Summary(), fit.Check(), jumpyFit.Summary(), slices.Collect[serving.GroupedDraw](fit.Draws())}
		},
		"mode": func(uint64) any { return *must(mode.Find(ctx, peaked, mode.Options{})) },
	}
}

// TestSharedByManyGoroutines is meant for the race detector, but also wants each result to be that of a lone use.
func TestSharedByManyGoroutines(t *testing.T) {
	withThreads(t)
	const copies = 4
	alone, shared := uses(t.Context()), uses(t.Context()) // twice, so that lazy results are first made in the crowd
	var group sync.WaitGroup
	start := make(chan struct{})
	for name, use := range shared {
		for seed := range uint64(copies) {
			want := fmt.Sprint(alone[name](seed))
			group.Go(func() {
				<-start
				if got := fmt.Sprint(use(seed)); got != want {
					t.Errorf("%s, seed %d: in company it gives\n%.300s\nand alone\n%.300s", name, seed, got, want)
				}
			})
		}
	}
	close(start)
	group.Wait()
}
