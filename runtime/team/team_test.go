package team_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/team"
)

// squares has log density −q² − Σᵢ (q − i/rows)², and panics at q = 13.
type squares struct {
	count int
	rows  target.Span
	work  float64
}

func (s squares) Name() string                 { return "squares" }
func (s squares) Dim() int                     { return 1 }
func (s squares) Variables() []target.Variable { return nil }
func (s squares) Evaluator() target.Evaluator  { return &s }

func (s *squares) Work() (int, float64, float64) { return s.count, s.work, 10 }
func (s *squares) Restrict(rows target.Span)     { s.rows = rows }
func (s *squares) Grad(q, grad []float64)        { s.LogProbGrad(q, grad) }
func (s *squares) LogProb(q []float64) float64   { return s.LogProbGrad(q, []float64{0}) }

func (s *squares) LogProbGrad(q, grad []float64) float64 {
	if q[0] == 13 {
		panic("unlucky")
	}
	value := -q[0] * q[0]
	grad[0] = -2 * q[0]
	for i := s.rows.Start; i < s.rows.End; i++ {
		r := q[0] - float64(i)/float64(s.count)
		value, grad[0] = value-r*r, grad[0]-2*r
	}
	return value
}

func TestSameResultAtAnyThreadCount(t *testing.T) {
	const n = 10_001.0
	model, q := squares{count: n, work: 1e9}, []float64{0.3}
	mean, meanSquare := (n-1)/(2*n), (n-1)*(2*n-1)/(6*n*n)
	want := []float64{-0.09 - n*(0.09-0.6*mean+meanSquare), -0.6 - 2*n*(0.3-mean)}
	var first []float64
	for _, threads := range []int{0, 1, 2, 3, 64} {
		e := team.New(model, model.Evaluator(), threads)
		got := []float64{0, 0}
		got[0] = e.LogProbGrad(q, got[1:])
		if first == nil {
			first = got
		}
		if !slices.Equal(got, first) || e.LogProb(q) != got[0] || math.Abs(got[0]-want[0]) > 1e-9 || math.Abs(got[1]-want[1]) > 1e-9 {
			t.Errorf("%d threads: got %v, want exactly %v and nearly %v", threads, got, first, want)
		}
		if allocations := testing.AllocsPerRun(5, func() { e.Grad(q, got[1:2:2]) }); allocations > 0 {
			t.Errorf("%d threads: %v allocations", threads, allocations)
		}
		e.Close()
	}
}

func TestSmallModelsStayWhole(t *testing.T) {
	if model := (squares{count: 1000, work: 1e4}); team.New(model, model.Evaluator(), 8) != nil {
		t.Error("a model of little work got a team")
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	model := squares{count: 10_000, work: 1e9}
	e := team.New(model, model.Evaluator(), 4)
	defer e.Close()
	defer func() {
		if fault, ok := recover().(*guard.PanicError); !ok || fault.Value != "unlucky" {
			t.Errorf("recovered %v", fault)
		}
	}()
	e.LogProb([]float64{13})
}
