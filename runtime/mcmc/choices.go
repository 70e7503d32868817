package mcmc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/adapt"
)

// A Metric is the kind of inverse mass matrix that warm-up learns. A pointer to
// one is a flag.Value and a pflag.Value.
type Metric int

// The metrics.
const (
	AutoMetric     = Metric(adapt.Auto)     // "auto": whichever of the others pays best
	DiagonalMetric = Metric(adapt.Diagonal) // "diagonal": a scale for each parameter
	LowRankMetric  = Metric(adapt.LowRank)  // "low-rank": scales and the strongest correlations
	DenseMetric    = Metric(adapt.Dense)    // "dense": scales and every correlation
)

var metricNames = []string{"auto", "diagonal", "low-rank", "dense"}

// String returns the name that Set takes.
func (m Metric) String() string { return nameOf(m, metricNames) }

// Set chooses the metric by name.
func (m *Metric) Set(name string) error { return choose(m, name, m.Type(), metricNames) }

// Type names the kind of value in a command's help.
func (*Metric) Type() string { return "metric" }

func nameOf[C ~int](choice C, names []string) string {
	if choice < 0 || int(choice) >= len(names) {
		return strconv.Itoa(int(choice))
	}
	return names[choice]
}

func choose[C ~int](choice *C, name, kind string, names []string) error {
	i := slices.Index(names, name)
	if i < 0 {
		return fmt.Errorf("there is no %s %q; choose from %s", kind, name, strings.Join(names, ", "))
	}
	*choice = C(i)
	return nil
}
