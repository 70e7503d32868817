package sites

import (
	"math"

	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
)

// An Outcome is a proposal's log ratio, and unless that is -Inf the state that it leads to.
type Outcome struct {
	LogRatio float64
	State    []float64
}

// BothWays draws a proposal, and works it out by its shortcut and by the general steps. It reports false if no shortcut applies.
func (m *Move) BothWays() (short, general Outcome, applies bool, err error) {
	c, way := m.forward.change, m.forward.from
	m.frame.Scale = m.scale.Size
	if possible, _ := m.trace(way, nil); !possible || way.shortcut() == nil {
		return short, general, false, nil
	}
	outcome := func(possible bool) Outcome {
		defer c.Finish(false)
		if c.redo(); !possible || math.IsInf(c.ratio.Log(), -1) {
			return Outcome{LogRatio: math.Inf(-1)}
		}
		return Outcome{c.ratio.Log(), m.state.Snapshot()}
	}
	cut := way.shortcut()
	ratio := accept.Ratio{Density: m.run(cut), Forward: way.logQ}
	if !(ratio.Density < math.Inf(1)) {
		return short, general, false, nil
	}
	c.begin()
	short = outcome(!math.IsInf(ratio.Density, -1) && m.complete(cut, ratio))
	if cut.whole && short.State != nil {
		old := m.state.Save()
		m.state.commit(cut)
		short.State = m.state.Snapshot()
		if err := m.state.Restore(old); err != nil {
			return short, general, false, err
		}
	}
	c.begin()
	possible, err := m.propose()
	return short, outcome(possible), true, err
}
