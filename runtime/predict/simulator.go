package predict

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/jump"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A purpose is what a chain uses one of its random streams for.
type purpose int

const (
	forParams purpose = iota
	forObservations
	forMap
	purposes
)

// newStream counts down from -1, since samplers number their streams up from 0.
func newStream(seed uint64, chain int, p purpose) *rand.Rand {
	return rand.New(dynamics.NewStream(seed, -1-chain*int(purposes)-int(p)))
}

// A simulator is one goroutine's evaluator, and the row that it works from.
type simulator struct {
	evaluator target.Simulator
	jumper    jump.Evaluator // nil unless the model has discrete state
	sites     []jump.Site
	frame     jump.Frame
	params    []target.Variable

	row, drawn             []float64
	paramRand, observeRand *rand.Rand
}

func newSimulator(model target.Described, seed uint64, chain int) *simulator {
	variables, evaluator := model.Variables(), model.Evaluator()
	rowLen := target.RowLen(variables)
	s := &simulator{
		evaluator: evaluator.(target.Simulator),
		params:    slices.DeleteFunc(variables, func(v target.Variable) bool { return v.Deterministic }),
		row:       make([]float64, rowLen), drawn: make([]float64, rowLen),
		paramRand: newStream(seed, chain, forParams), observeRand: newStream(seed, chain, forObservations),
	}
	if jumper, ok := evaluator.(jump.Evaluator); ok {
		programs := jumper.Describe()
		s.jumper, s.sites, s.frame.Out = jumper, programs.Sites, make([]float64, programs.Outs)
	}
	return s
}

// load tells the evaluator the row's discrete state.
func (s *simulator) load() {
	if s.jumper != nil {
		copy(s.jumper.State(), s.row)
		s.jumper.Resize()
	}
}

// drawMissing draws each parameter's NaN elements from its prior, and loads the row.
func (s *simulator) drawMissing() {
	if s.jumper == nil {
		s.evaluator.DrawParams(s.paramRand, s.row, s.drawn)
		s.row, s.drawn = s.drawn, s.row
		return
	}
	// One parameter at a time, since each can change the sizes of those after it.
	for i, v := range s.params {
		if values := v.Row.Of(s.row); slices.ContainsFunc(values, math.IsNaN) {
			s.load()
			s.evaluator.DrawParams(s.paramRand, s.row, s.drawn)
			copy(values, v.Row.Of(s.drawn))
			s.fillAbsent(i, 0) // or DrawParams would take them for the first NaN
		}
	}
	s.load()
	for i := range s.params {
		s.fillAbsent(i, math.NaN())
	}
}

// fillAbsent overwrites the elements of parameter i that the loaded state leaves out.
func (s *simulator) fillAbsent(i int, with float64) {
	v, site := s.params[i], &s.sites[i]
	values := v.Row.Of(s.row)
	if site.Length != nil && len(values) > 0 {
		site.Length(&s.frame)
		end := min(max(int(s.frame.Out[0]), 0), v.Axes[0].Size) * (len(values) / v.Axes[0].Size)
		vec.Fill(values[end:], with)
		values = values[:end]
	}
	if site.Exists == nil {
		return
	}
	s.frame.At = slices.Grow(s.frame.At[:0], len(site.Shape))[:len(site.Shape)]
	for start := 0; start < len(values); start += site.Unit {
		for k, rest := len(site.Shape)-1, start/site.Unit; k >= 0; k-- {
			s.frame.At[k], rest = float64(rest%site.Shape[k]), rest/site.Shape[k]
		}
		if site.Exists.Row(&s.frame); s.frame.Out[0] == 0 {
			vec.Fill(values[start:min(start+site.Unit, len(values))], with)
		}
	}
}

// undefined names the first element that is NaN though it cannot be absent, if there is one.
func (s *simulator) undefined() string {
	for _, v := range s.params {
		if i := slices.IndexFunc(v.Row.Of(s.row), math.IsNaN); i >= 0 && !v.Vanishes {
			return v.Element(i)
		}
	}
	return ""
}

func (s *simulator) derive(out []float64) {
	copy(out, s.row)
	s.evaluator.Derive(out)
}

func (s *simulator) drawObserved(out []float64) { s.evaluator.DrawObserved(s.observeRand, s.row, out) }
