// Package limit measures how fast the processor can go, with loops that do nothing else.
package limit

import (
	"github.com/mcgen-dev/mcgen/cmd/mcbench/stopwatch"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A Peak is the least time, in nanoseconds for one number, at the vector width in use.
type Peak struct {
	MultiplyAdd float64 // in registers, none waiting for another
	Load        float64 // from the first-level cache
}

// loops are a path's assembly. Each makes the given number of rounds of perRound instructions.
type loops struct {
	width       int // numbers in a register
	multiplyAdd func(rounds int)
	load        func(rounds int, from *float64)
}

const perRound = 12

// Measure reports false if the path in use has no vector instructions to measure.
func Measure() (Peak, bool) {
	l, ok := paths[vec.Path()]
	if !ok {
		return Peak{}, false
	}
	const rounds = 10000
	memory, numbers := vec.Make(perRound*l.width), float64(rounds*perRound*l.width)
	times := stopwatch.Best(stopwatch.Thread, func() { l.multiplyAdd(rounds) }, func() { l.load(rounds, &memory[0]) })
	return Peak{MultiplyAdd: times[0] / numbers, Load: times[1] / numbers}, true
}

// Recurrences returns the nanoseconds for n steps of s = x + a·s forward and n back,
// each waiting for the last. A scan and its adjoint cannot do with less in scalar code.
func Recurrences(n int) float64 {
	x, states := vec.Make(n), vec.Make(n)
	vec.Fill(x, 1)
	return stopwatch.Best(stopwatch.Thread, func() { recur(states, x, 0.6) })[0]
}

func recur(states, x []float64, a float64) {
	s := 0.0
	for i, v := range x {
		s = v + a*s
		states[i] = s
	}
	for i := len(states) - 1; i >= 0; i-- {
		s = states[i] + a*s
		states[i] = s
	}
}
