package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"
	"time"
)

// A cost is CPU time and peak resident memory.
type cost struct{ nanoseconds, bytes float64 }

// A way measures a feature, at one size, through one interface.
type way func(ctx context.Context, size int) (cost, error)

// The interfaces, and the sizes.
const (
	viaAPI = iota
	viaCommand
	viaBinary
	interfaces
)

const (
	small = iota
	usual
	tenfold
	sizes
)

// A feature is one row of the table.
type feature struct {
	name, unit   string
	small, usual int
	// job is how many times more there is to do at ten times the size, if not ten.
	job  float64
	ways [interfaces]way // nil where the interface lacks the feature

	costs [interfaces][sizes]cost
}

func (f *feature) sizes() [sizes]int { return [...]int{f.small, f.usual, 10 * f.usual} }

// measure takes the best of a few tries, and fewer of what is very slow. One try would favour the small sizes.
func (f *feature) measure(ctx context.Context) error {
	const mostTries, enough = 3, 3 * time.Second
	for via, measure := range f.ways {
		for i, size := range f.sizes() {
			best := cost{math.Inf(1), math.Inf(1)}
			for tries, start := 0, time.Now(); measure != nil && tries < mostTries && (tries == 0 || time.Since(start) < enough); tries++ {
				c, err := measure(ctx, size)
				if err != nil {
					return fmt.Errorf("%s, with %d %s: %w", f.name, size, f.unit, err)
				}
				best = cost{min(best.nanoseconds, c.nanoseconds), min(best.bytes, c.bytes)}
			}
			f.costs[via][i] = best
		}
	}
	return nil
}

// growthSlack allows for data that outgrows a cache, and for sorting.
const growthSlack = 1.5

// cells gives the times, and the worst of any interface in growth and in memory.
func (f *feature) cells() []string {
	n := f.sizes()
	cells := []string{f.name, fmt.Sprintf("%d, %d, %d %s", n[small], n[usual], n[tenfold], f.unit)}
	var growth cost
	var peak float64
	for via, costs := range f.costs {
		var times []string
		for i := 0; i < sizes && f.ways[via] != nil; i++ {
			times = append(times, figure(costs[i].nanoseconds/1e6))
		}
		if cells = append(cells, strings.Join(times, ", ")); times != nil {
			growth.nanoseconds = max(growth.nanoseconds, costs[tenfold].nanoseconds/costs[usual].nanoseconds)
			growth.bytes, peak = max(growth.bytes, costs[tenfold].bytes/costs[usual].bytes), max(peak, costs[tenfold].bytes)
		}
	}
	job := max(f.job, 10)
	verdict := atMost(growthSlack).verdict(max(growth.nanoseconds/job, growth.bytes/10))
	return append(cells, figure(peak/1e6), strings.Join(times([]float64{job, growth.nanoseconds, growth.bytes}), ", "), verdict)
}

func printFeatureHeads(w io.Writer) {
	printLine(w, "feature", "sizes", "Go API, ms", "mcgen, ms", "built binary, ms", "peak, MB", "growth of job, time, memory", "verdict")
	printLine(w, "---", "---", "--:", "--:", "--:", "--:", "--:", "---")
}
