package corpus

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/mcgen-dev/mcgen/runtime/stats"
)

// Draws holds each quantity's chains, under the name of its column in Stan CSV.
type Draws map[string][][]float64

// A Gap is a difference between two samplers' estimates, in Monte Carlo standard errors.
type Gap struct {
	Where string
	Z     float64
	Limit float64 // which the widest of so many gaps passes once in a thousand times, if the posteriors are the same
}

// Chance reports whether Monte Carlo error explains the gap.
func (g Gap) Chance() bool { return g.Z <= g.Limit }

// WidestGap compares each quantity's mean, and the shares of a's draws below b's 5%, 50%
// and 95% quantiles. It passes over the means of the variables named in heavyTailed.
func WidestGap(a, b Draws, heavyTailed []string) (Gap, error) {
	names := slices.Sorted(maps.Keys(b))
	if other := slices.Sorted(maps.Keys(a)); !slices.Equal(other, names) {
		return Gap{}, fmt.Errorf("one sampler has the quantities %v, and the other %v", other, names)
	}
	var widest Gap
	gaps := 0.0
	note := func(where string, z float64) {
		if gaps++; math.Abs(z) > widest.Z || math.IsNaN(z) {
			widest = Gap{Where: where, Z: math.Abs(z)}
		}
	}
	for _, name := range names {
		x, y := stats.Summarize(a[name]), stats.Summarize(b[name])
		if x.SD == 0 && y.SD == 0 && x.Mean == y.Mean { // such as the zeros of a Cholesky factor
			continue
		}
		if variable, _, _ := strings.Cut(name, "."); !slices.Contains(heavyTailed, variable) {
			note("the mean of "+name, (x.Mean-y.Mean)/math.Hypot(x.MCSE, y.MCSE))
		}
		draws, noise := slices.Concat(a[name]...), 1/min(x.ESSBulk, x.ESSTail)+1/min(y.ESSBulk, y.ESSTail)
		for _, q := range []struct{ p, at float64 }{{0.05, y.Q05}, {0.5, y.Q50}, {0.95, y.Q95}} {
			share := float64(floats.Count(func(v float64) bool { return v < q.at }, draws)) / float64(len(draws))
			note(fmt.Sprintf("the %v quantile of %s", q.p, name), (stabilised(share)-stabilised(q.p))/math.Sqrt(noise))
		}
	}
	widest.Limit = -distuv.UnitNormal.Quantile(0.001 / 2 / max(gaps, 1))
	return widest, nil
}

// stabilised gives a share of n draws the variance 1/n, and leaves it less skewed.
func stabilised(share float64) float64 { return 2 * math.Asin(math.Sqrt(share)) }
