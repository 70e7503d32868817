package imh

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"runtime"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
	"github.com/mcgen-dev/mcgen/runtime/internal/guard"
)

// Aux holds a move's auxiliary values. Only the reals count in its Jacobian.
type Aux struct {
	Ints  []int
	Reals []float64
}

// A Move is a proposal and an involution. Its functions must not modify their
// arguments, and chains may call them concurrently.
type Move struct {
	Name string
	// Propose draws u, and returns it with its log density.
	Propose func(t *Trace, random *rand.Rand) (u Aux, logQ float64)
	// LogQ is the log density with which Propose draws u at t, or -Inf if it cannot.
	LogQ func(t *Trace, u Aux) float64
	// Involution maps the choices and u to new ones. Applied to its own result it must give the old ones back.
	Involution func(t *Trace, u Aux) Jump
	// Trusted skips the checks of Step, which cost many times the step itself.
	Trusted bool
}

// A Jump is the result of an involution.
type Jump struct {
	// Choices holds the values that change or are new. A choice that is reached for the
	// first time and is not here is drawn from its prior.
	Choices map[string]float64
	// Removed lists the choices that are no longer reached, but whose values live on in
	// Choices or Aux. Any other that is no longer reached is dropped: the reverse would draw it from its prior.
	Removed []string
	// Aux is what the reverse move would have to draw.
	Aux Aux
	// LogJacobian is log |det| of the new reals in the old, on the natural scale.
	LogJacobian float64
	// Reject refuses the proposal, and the rest is then ignored.
	Reject bool
}

// A MoveError says that a move is wrong, whether it is written in Go or in a model.
type MoveError = accept.MoveError

// Step proposes the move at a program's trace. It returns the new trace if that is
// accepted and otherwise t, with the log of the acceptance ratio.
//
// Unless the move is Trusted, Step checks that the involution undoes itself, that both directions
// agree on what is removed, and that LogJacobian and LogQ are right; if not it returns a *MoveError.
func Step(t *Trace, m Move, random *rand.Rand) (next *Trace, accepted bool, logRatio float64, err error) {
	defer guard.CatchPanic(&err)
	if err := m.Validate(); err != nil {
		return t, false, math.Inf(-1), err
	}
	if t == nil || t.program == nil {
		return t, false, math.Inf(-1), errors.New("a step needs a trace from a Program's Start or Replay")
	}
	p := proposal{move: &m, from: t}
	accepted, err = p.decide(random, !m.Trusted, func(j *Jump) (*Trace, accept.Ratio, error) { return replay(t, j, random) })
	if accepted {
		t = p.to
	}
	return t, accepted, p.ratio.Log(), err
}

// Validate says what the move lacks, if anything.
func (m Move) Validate() error {
	if m.Propose == nil || m.LogQ == nil || m.Involution == nil {
		return fmt.Errorf("the move %q needs all of Propose, LogQ and Involution", m.Name)
	}
	return nil
}

func (m *Move) fault(variable, finding string) error {
	involution := runtime.FuncForPC(reflect.ValueOf(m.Involution).Pointer())
	file, line := involution.FileLine(involution.Entry())
	return &MoveError{Move: m.Name, Source: fmt.Sprintf("%s:%d", filepath.Base(file), line), Variable: variable, Finding: finding}
}

// A proposal is one use of a move.
type proposal struct {
	move     *Move
	from, to *Trace
	u        Aux
	jump     Jump
	ratio    accept.Ratio
	// simplex, if not nil, numbers the simplex that holds the i-th address.
	simplex func(i int) int
}

// decide makes the proposal, whose outcome is a nil trace if it is impossible.
func (p *proposal) decide(random *rand.Rand, check bool, outcome func(*Jump) (*Trace, accept.Ratio, error)) (accepted bool, err error) {
	m := p.move
	p.ratio.Density = math.Inf(-1)
	var logQ float64
	if p.u, logQ = m.Propose(p.from, random); !accept.Finite(logQ) {
		return false, nil
	}
	if p.jump = m.Involution(p.from, p.u); p.jump.Reject {
		return false, nil
	}
	to, ratio, err := outcome(&p.jump)
	if to == nil {
		return false, err
	}
	p.to, p.ratio = to, ratio
	p.ratio.Forward, p.ratio.Reverse, p.ratio.Jacobian = logQ, m.LogQ(to, p.jump.Aux), p.jump.LogJacobian
	if check && accept.Finite(p.ratio.Reverse) {
		err = p.check()
	}
	return err == nil && p.ratio.Decide(random), err
}
