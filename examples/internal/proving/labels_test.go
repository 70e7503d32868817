package proving_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/judge"
	"github.com/mcgen-dev/mcgen/examples/internal/proving"
	"github.com/mcgen-dev/mcgen/runtime/jump"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// labelled draws points from three components that overlap a little.
func labelled(points int) proving.LabelsData {
	random := rand.New(rand.NewPCG(1, 2))
	data := proving.LabelsData{Centre: []float64{-4, 0, 4}}
	for range points {
		data.Y = append(data.Y, data.Centre[[...]int{0, 0, 1, 1, 1, 2}[random.IntN(6)]]+random.NormFloat64())
	}
	return data
}

// BenchmarkSweep times the Gibbs step of one label, among ever more.
func BenchmarkSweep(b *testing.B) {
	for _, points := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(points), func(b *testing.B) {
			const sweeps = 100
			options := mcmc.Options{
				Chains: 1, Warmup: mcmc.NoWarmup, Draws: 1, Thin: sweeps, Keep: []string{"sigma"}, Schedule: schedule.Sites(),
				Init: map[string][]float64{"w": {1.0 / 3, 0.5, 1.0 / 6}, "mu": {-4, 0, 4}, "sigma": {1}},
			}
			model := judge.Must(proving.NewLabels(labelled(points)))
			for b.Loop() {
				judge.Must(mcmc.Sample(b.Context(), model, options))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*sweeps*points), "ns/label")
		})
	}
}

// An impatient model cancels its fit at the first pass over all the labels, and counts such passes.
type impatient struct {
	*proving.LabelsModel
	cancel func()
	passes *int
}

type impatientEvaluator struct {
	jump.Evaluator
	model impatient
}

func (m impatient) Evaluator() target.Evaluator {
	return impatientEvaluator{m.LabelsModel.Evaluator().(jump.Evaluator), m}
}

func (e impatientEvaluator) Describe() *jump.Model {
	model := e.Evaluator.Describe()
	last := &model.Terms[len(model.Terms)-1]
	rows := last.Rows
	last.Rows = func(f *jump.Frame) {
		e.model.cancel()
		*e.model.passes++
		rows(f)
	}
	return model
}

func TestCancellingEndsASweepBetweenValues(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	model := impatient{judge.Must(proving.NewLabels(labelled(1000))), cancel, new(int)}
	if _, err := mcmc.Sample(ctx, model, mcmc.Options{Chains: 1}); !errors.Is(err, context.Canceled) || *model.passes != 1 {
		t.Errorf("after %d passes the error is %v", *model.passes, err)
	}
}
