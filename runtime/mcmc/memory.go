package mcmc

import (
	"cmp"
	"fmt"
	"runtime"

	"github.com/mcgen-dev/mcgen/runtime/adapt"
	"github.com/mcgen-dev/mcgen/runtime/internal/memory"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A sizer is a model that knows the bytes that it holds, and those that each evaluator adds. Generated ones do.
type sizer interface {
	Memory() (held, perEvaluator float64)
}

// A footprint estimates the bytes that a run needs.
type footprint struct {
	model     float64
	evaluator float64 // each
	draws     float64 // in all the chains
	samplers  float64 // likewise: evaluators, trees, warm-up's window and its metrics
}

func (f footprint) total() float64 { return f.model + f.draws + f.samplers }

func (o Options) footprint(model target.Model) (f footprint) {
	const floatsPerStats, vectorsPerPoint, vectorsPerWarmupDraw, denseMatrices = 7, 5, 4, 6
	if s, ok := model.(sizer); ok {
		f.model, f.evaluator = s.Memory()
	}
	window, dim := min(max(cmp.Or(o.Warmup, adapt.MaxAutomaticLength), 0), adapt.WindowLimit), float64(model.Dim())
	numbers := float64(vectorsPerWarmupDraw*window+vectorsPerPoint*(2*o.MaxDepth+6)) * dim
	if rank := min(dim, float64(window)); o.Metric == DenseMetric { // a metric has no more directions than it saw draws
		numbers += denseMatrices * rank * rank
	}
	chains := float64(o.Chains)
	f.samplers = chains * (f.evaluator + memory.PerNumber*numbers)
	f.draws = chains * memory.PerNumber * float64(o.stored()) * (float64(target.RowLen(o.kept(model))) + floatsPerStats)
	return f
}

// validateMemory leaves it to validate to report options that are out of range.
func (o Options) validateMemory(model target.Model) error {
	if o.validateRanges() != nil {
		return nil
	}
	f := o.footprint(model)
	err := memory.Check(f.total())
	switch {
	case err == nil:
		return nil
	case f.draws > f.samplers:
		return fmt.Errorf("the run %w; the draws take %s, so keep fewer draws or variables, and thin them to run as long", err, memory.Format(f.draws))
	}
	return fmt.Errorf("the run %w; each chain works in %s, so run fewer at a time", err, memory.Format(f.samplers/float64(o.Chains)))
}

// threads is how many a chain may use. Each takes a further evaluator, so memory bounds them too.
func (o Options) threads(model target.Model) int {
	f := o.footprint(model)
	affordable := (memory.Limit() - f.total()) / max(f.evaluator, 1)
	return int(min(float64(runtime.GOMAXPROCS(0)), affordable)) / o.Chains
}
