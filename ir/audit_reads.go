package ir

import "math"

// A reading sums up the variables that an expression reads.
type reading struct {
	latest int // the last parameter whose Value it reads, or -1
	// A parameter owns its Free form, and a move its auxiliary values. Owners count through the parameters and then the moves.
	firstOwner, lastOwner int
}

const nobody = -1

func readsNothing() reading { return reading{-1, math.MaxInt, nobody} }

func (m *Model) readings() map[*Node]reading {
	inputs := map[*Input]reading{}
	for i, p := range m.Params {
		inputs[p.Value], inputs[p.Free] = reading{i, math.MaxInt, nobody}, reading{-1, i, i}
	}
	for i, move := range m.Moves {
		for _, in := range append([]*Input{move.Scale}, move.Aux...) {
			inputs[in] = reading{-1, len(m.Params) + i, len(m.Params) + i}
		}
	}
	readings := map[*Node]reading{}
	for _, n := range Reach(m.Roots()...) {
		r, variable := inputs[n.Input]
		if !variable || n.Op != Read {
			r = readsNothing()
		}
		for _, a := range n.Args {
			of := readings[a]
			r = reading{max(r.latest, of.latest), min(r.firstOwner, of.firstOwner), max(r.lastOwner, of.lastOwner)}
		}
		readings[n] = r
	}
	return readings
}

// reads checks that each expression reads only what the programs that use it will have, and that no parameter is defined by itself.
func (a *audit) reads() {
	m, readings := a.model, a.model.readings()
	only := func(subject string, latest, owner int, nodes ...*Node) {
		for _, n := range nodes {
			if r, present := readings[n]; present {
				a.need(r.latest <= latest && (r.lastOwner == nobody || r.firstOwner == owner && r.lastOwner == owner),
					"an expression of %q reads a variable that is not known there", subject)
			}
		}
	}
	for i, p := range m.Params {
		if p.Discrete() {
			only(p.Name, i, nobody, p.Constrain, p.FreeLogProb)
		} else {
			only(p.Name, i-1, i, p.Constrain)
			only(p.Name, i, i, p.FreeLogProb)
		}
		only(p.Name, i, nobody, p.Unconstrain, p.Outside)
		only(p.Name, i-1, nobody, p.Exists, p.Lower, p.Upper)
		if f := p.Family; f != nil {
			only(p.Name, i-1, nobody, f.Location, f.Scale)
			only(p.Name, i-1, i, f.Standard, f.Pull)
		}
	}
	for _, t := range m.AllTerms() {
		only(t.Name, len(m.Params), nobody, t.LogProb, t.Faults, t.When, t.Observed, t.Draw)
	}
	for _, d := range m.Deterministics {
		only(d.Name, len(m.Params), nobody, d.Value)
	}
	for i, move := range m.Moves {
		required, optional := move.nodeFields()
		for _, field := range append(required, optional...) {
			only(move.Name, len(m.Params), len(m.Params)+i, *field)
		}
	}
}
