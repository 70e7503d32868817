package mcmc

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/internal/accept"
	"github.com/mcgen-dev/mcgen/runtime/internal/sites"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
)

// steps holds what a chain's schedule runs. A step that it names twice is made once.
type steps struct {
	moves   []*sites.Move
	sweeps  map[int]*sites.Sweep
	goMoves map[*imh.Move]*imh.Bound
	gliders []*glider
	tallies []namedTally
}

type namedTally struct {
	name string
	move bool
	*accept.Tally
}

func (s *steps) count(name string, move bool, tally *accept.Tally) {
	if t := (namedTally{name, move, tally}); !slices.Contains(s.tallies, t) {
		s.tallies = append(s.tallies, t)
	}
}

func (s *steps) resetTallies() {
	for _, t := range s.tallies {
		*t.Tally = accept.Tally{}
	}
}

func (j *jumper) compile() (err error) {
	j.steps = steps{sweeps: map[int]*sites.Sweep{}, goMoves: map[*imh.Move]*imh.Bound{}}
	if j.steps.moves, err = j.state.Moves(); err != nil {
		return err
	}
	j.iterate, err = j.options.Schedule.Compile(j.state.Rand, j.bind)
	return err
}

func (j *jumper) bind(step schedule.Step) (schedule.Action, error) {
	switch step.Kind {
	case schedule.MovesStep:
		return j.bindMoves(step.Names)
	case schedule.SitesStep:
		return j.bindSites(step.Names)
	case schedule.GoStep:
		return j.bindGo(step.Move)
	case schedule.NUTSStep:
		return j.inTurn(j.glider(NUTS).step), nil
	case schedule.HMCStep:
		return j.inTurn(j.glider(HMC).step), nil
	}
	// Moves cost little beside a trajectory. An odd number keeps one that is always accepted from undoing itself.
	const rounds = 5
	parts := []schedule.Schedule{schedule.Repeat(rounds, schedule.Moves()), schedule.Sites()}
	switch j.options.Sampler {
	case NUTS:
		parts = append(parts, schedule.NUTS())
	case HMC:
		parts = append(parts, schedule.HMC())
	case Metropolis:
		for i, v := range j.state.Parameters() {
			if !v.Integer && !j.state.NeedsSweep(i) {
				parts = append(parts, schedule.Sites(v.Name))
			}
		}
	}
	return schedule.Sequence(parts...).Compile(j.state.Rand, j.bind)
}

// inTurn runs actions until one fails or the fit is cancelled.
func (j *jumper) inTurn(actions ...schedule.Action) schedule.Action {
	if len(actions) == 0 {
		return j.ctx.Err
	}
	return func() (err error) {
		for i := 0; i < len(actions) && err == nil; i++ {
			if err = actions[i](); err == nil {
				err = j.ctx.Err()
			}
		}
		return err
	}
}

// find returns the positions of names among those known.
func find(kind string, names, known []string) (positions []int, err error) {
	for _, name := range names {
		switch i := slices.Index(known, name); {
		case i >= 0:
			positions = append(positions, i)
		case len(known) == 0:
			err = errors.Join(err, fmt.Errorf("the schedule names the %s %q, but the model has no %[1]ss", kind, name))
		default:
			err = errors.Join(err, fmt.Errorf("the schedule names the %s %q, but the model's %[1]ss are %[3]s", kind, name, list(known, 20)))
		}
	}
	return positions, err
}

func (j *jumper) bindMoves(names []string) (schedule.Action, error) {
	var known []string
	for _, m := range j.steps.moves {
		known = append(known, m.Name)
	}
	if len(names) == 0 {
		names = known
	}
	positions, err := find("move", names, known)
	var actions []schedule.Action
	for _, i := range positions {
		m := j.steps.moves[i]
		j.steps.count(m.Name, true, &m.Tally)
		actions = append(actions, m.Step)
	}
	return j.inTurn(actions...), err
}

func (j *jumper) bindSites(names []string) (schedule.Action, error) {
	var known, usual []string
	for i, v := range j.state.Parameters() {
		if known = append(known, v.Name); j.state.NeedsSweep(i) {
			usual = append(usual, v.Name)
		}
	}
	if len(names) == 0 {
		names = usual
	}
	positions, mistakes := find("parameter", names, known)
	var actions []schedule.Action
	for _, i := range positions {
		sweep := j.steps.sweeps[i]
		if sweep == nil {
			var err error
			if sweep, err = j.state.Sweep(i); err != nil {
				mistakes = errors.Join(mistakes, err)
				continue
			}
		}
		j.steps.sweeps[i] = sweep
		j.steps.count("sites("+sweep.Name+")", false, &sweep.Tally)
		actions = append(actions, func() error { return sweep.Step(j.ctx) })
	}
	return j.inTurn(actions...), mistakes
}

func (j *jumper) bindGo(move *imh.Move) (schedule.Action, error) {
	if err := move.Validate(); err != nil {
		return nil, err
	}
	bound := j.steps.goMoves[move]
	if bound == nil {
		bound = move.Bind(j.state)
		j.steps.goMoves[move] = bound
	}
	j.steps.count(move.Name, true, &bound.Tally)
	return j.inTurn(bound.Step), nil
}
