// Package stopwatch times functions in ways that a busy machine disturbs little.
package stopwatch

import (
	"math"
	"runtime"
	"runtime/debug"
	"time"
)

// These match the timers of the peers.
const (
	batches       = 15
	shortestBatch = 20 * time.Millisecond
)

// A Clock tells the time since some fixed moment.
type Clock func() time.Duration

var origin = time.Now()

// Wall is the clock on the wall, for work that threads share.
func Wall() time.Duration { return time.Since(origin) }

// Thread is the CPU time of the calling thread.
func Thread() time.Duration {
	now, _ := threadTime() // see Check
	return now
}

// Process is the CPU time of the process, its garbage collector included.
func Process() time.Duration {
	now, _ := processTime() // see Check
	return now
}

// Check returns an error if this system lacks the CPU clocks. One that has answered once does not fail.
func Check() error {
	_, err := threadTime()
	return err
}

// Best returns the nanoseconds that a call of each function takes, in the best of
// several batches. The functions take turns, so that all meet the same conditions.
func Best(clock Clock, functions ...func()) []float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	batch := func(f func(), calls int) time.Duration {
		start := clock()
		for range calls {
			f()
		}
		return clock() - start
	}
	calls, best := make([]int, len(functions)), make([]float64, len(functions))
	for i, f := range functions {
		calls[i], best[i] = 1, math.Inf(1)
		for batch(f, calls[i]) < shortestBatch {
			calls[i] *= 2
		}
	}
	for range batches {
		for i, f := range functions {
			best[i] = min(best[i], float64(batch(f, calls[i]))/float64(calls[i]))
		}
	}
	return best
}

// BestCold returns the least CPU time of the process, in nanoseconds, over a few
// calls of f, each of which must get its memory afresh from the system.
func BestCold(f func()) float64 {
	best := math.Inf(1)
	for range 5 {
		debug.FreeOSMemory()
		start := Process()
		f()
		best = min(best, float64(Process()-start))
	}
	return best
}
