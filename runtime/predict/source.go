package predict

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A source is the draws of a fit, and where a model finds its parameters in them.
type source struct {
	model  target.Described
	chains [][]float64 // the fit's rows
	rowLen int
	draws  int

	from      []int // for each element of the model's parameters, its place in a row of the fit, or else unmatched or omitted
	someFresh bool
}

const (
	unmatched = -1 // as target.Axis.Match has it: the element is drawn from its prior
	omitted   = -2 // the element does not exist, and reads as 0
)

func newSource(model target.Described, trace *mcmc.Trace) (*source, error) {
	if err := checkFit(model, trace); err != nil {
		return nil, err
	}
	kept := trace.Variables()
	s := &source{model: model, rowLen: target.RowLen(kept)}
	for _, chain := range trace.Chains() {
		s.chains = append(s.chains, chain.Rows)
		s.draws += len(chain.Rows) / s.rowLen
	}
	if s.draws == 0 {
		return nil, errNoDraws
	}
	info, fitted := model.Info(), trace.Model().(target.Described).Info()
	for i, v := range info.Variables {
		if v.Deterministic {
			continue
		}
		from, err := match(info, v, fitted.Variables[i], kept)
		if err != nil {
			return nil, err
		}
		// New data can call for an element that a draw of the fit lacks.
		s.from, s.someFresh = append(s.from, from...), s.someFresh || slices.Contains(from, unmatched) || v.Vanishes && info.ForNewData
	}
	return s, nil
}

var errNoDraws = errors.New("the fit holds no draws")

// replay yields one simulator again and again, set to each draw of a chain in turn.
func (s *source) replay(seed uint64, chain int) iter.Seq[*simulator] {
	return func(yield func(*simulator) bool) {
		sim := newSimulator(s.model, seed, chain)
		for draw := range slices.Chunk(s.chains[chain], s.rowLen) {
			for i, from := range s.from {
				switch from {
				case unmatched:
					sim.row[i] = math.NaN()
				case omitted:
					sim.row[i] = 0
				default:
					sim.row[i] = draw[from]
				}
			}
			if s.someFresh {
				sim.drawMissing()
			} else {
				sim.load()
			}
			if !yield(sim) {
				return
			}
		}
	}
}

// checkFit fails unless the fitted model is model itself, or the one that it gives new data.
func checkFit(model target.Described, trace *mcmc.Trace) error {
	if trace.Name() != model.Name() {
		return fmt.Errorf("the fit is of the model %s, not of %s", trace.Name(), model.Name())
	}
	described, ok := trace.Model().(target.Described)
	if !ok {
		return fmt.Errorf("the fit does not come from the generated model %s; give draws read from files their model with Attach", model.Name())
	}
	now, then := model.Info(), described.Info()
	if now.PriorOnly {
		return fmt.Errorf("this %s comes from ForPrior, and knows nothing of the fit; call ForNewData on the model that was fitted", model.Name())
	}
	if !slices.EqualFunc(now.Variables, then.Variables, func(a, b target.Declared) bool {
		return a.Name == b.Name && a.Definition == b.Definition && len(a.Axes) == len(b.Axes)
	}) || !slices.Equal(now.ObservationNames(), then.ObservationNames()) {
		return fmt.Errorf("the fit is of another model that is also named %s", model.Name())
	}
	sameAxes := func(a, b target.Declared) bool { return slices.EqualFunc(a.Axes, b.Axes, sameAxis) }
	sameValues := func(a, b target.Observation) bool { return slices.Compare(a.Values, b.Values) == 0 } // NaN equals NaN
	if !now.ForNewData && (!slices.EqualFunc(now.Variables, then.Variables, sameAxes) || !slices.EqualFunc(now.Observations, then.Observations, sameValues)) {
		return fmt.Errorf("the fit is of %s with another data set; to predict new data, call ForNewData on the model that was fitted", model.Name())
	}
	return nil
}

func sameAxis(a, b target.Axis) bool { return a.Size == b.Size && slices.Equal(a.Labels, b.Labels) }
