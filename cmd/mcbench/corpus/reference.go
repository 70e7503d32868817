package corpus

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/stats"
)

// A Reference summarises a long, trusted run.
type Reference struct {
	Source string              // what was run, with its least bulk and tail ESS
	Params map[string]Marginal // by names that count from 1, such as "beta[1]"
}

// A Marginal is the reference's summary of one quantity.
type Marginal struct {
	Mean, SD      float64
	MCSE          float64 `json:"mcse_mean"`
	Q05, Q50, Q95 float64
}

// A Verdict compares draws with a reference. They match if both lists are empty.
type Verdict struct {
	Unconverged []string // quantities with too few effective draws, or too high an R-hat, to judge
	Misses      []string // disagreements beyond Monte Carlo error
}

const (
	maxRHat  = 1.01
	minESS   = 400
	ampleESS = 2000 // from here a standard deviation must be within 10%
	manyZs   = 100  // with more quantities than this, the limit on z is wider
)

var leastESSPattern = regexp.MustCompile(`least bulk ESS (\d+), least tail ESS (\d+)`)

// leastESS is the lesser effective sample size that Source quotes.
func (r Reference) leastESS() (float64, error) {
	match := leastESSPattern.FindStringSubmatch(r.Source)
	if match == nil {
		return 0, fmt.Errorf("the reference's source %q does not give its least bulk and tail ESS", r.Source)
	}
	bulk, _ := strconv.ParseFloat(match[1], 64) // the pattern admits only digits
	tail, _ := strconv.ParseFloat(match[2], 64)
	return min(bulk, tail), nil
}

// Judge compares each quantity of the reference with its chains, which draws
// returns by name, or nil if there are none. Variables named in heavyTailed are
// judged by quantiles, and the rest by mean and standard deviation.
func (r Reference) Judge(draws func(name string) [][]float64, heavyTailed []string) (Verdict, error) {
	referenceESS, err := r.leastESS()
	if err != nil {
		return Verdict{}, err
	}
	maxZ := 4.0
	if len(r.Params) > manyZs {
		maxZ = 4.5
	}
	var verdict Verdict
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		chains := draws(name)
		if chains == nil {
			return Verdict{}, fmt.Errorf("the model has no %s, which the reference lists", name)
		}
		s := stats.Summarize(chains)
		ess := min(s.ESSBulk, s.ESSTail)
		if !(s.RHat < maxRHat && ess >= minESS) {
			verdict.Unconverged = append(verdict.Unconverged, fmt.Sprintf("%s: R-hat %.3f, ESS %.0f", name, s.RHat, ess))
		}
		var misses []string
		if variable, _, _ := strings.Cut(name, "["); slices.Contains(heavyTailed, variable) {
			misses = r.Params[name].judgeQuantiles(slices.Concat(chains...), 1/ess+1/referenceESS)
		} else {
			misses = r.Params[name].judgeMoments(s, ess, maxZ)
		}
		for _, miss := range misses {
			verdict.Misses = append(verdict.Misses, name+": "+miss)
		}
	}
	return verdict, nil
}

func (m Marginal) judgeMoments(s stats.Summary, ess, maxZ float64) (misses []string) {
	if z := (s.Mean - m.Mean) / math.Hypot(s.MCSE, m.MCSE); !(math.Abs(z) <= maxZ) {
		misses = append(misses, fmt.Sprintf("mean %.5g, want %.5g (z = %.1f)", s.Mean, m.Mean, z))
	}
	low, high := 0.8, 1.25
	if ess > ampleESS {
		low, high = 0.9, 1.1
	}
	if ratio := s.SD / m.SD; !(low <= ratio && ratio <= high) {
		misses = append(misses, fmt.Sprintf("sd %.5g, want %.5g (ESS %.0f)", s.SD, m.SD, ess))
	}
	return misses
}

// judgeQuantiles checks the share of draws below each of m's quantiles. The
// variance of a share p is p(1 − p)·noise.
func (m Marginal) judgeQuantiles(draws []float64, noise float64) (misses []string) {
	for _, q := range []struct{ p, at float64 }{{0.05, m.Q05}, {0.5, m.Q50}, {0.95, m.Q95}} {
		below := 0
		for _, x := range draws {
			if x < q.at {
				below++
			}
		}
		share := float64(below) / float64(len(draws))
		if !(math.Abs(share-q.p) <= 4.5*math.Sqrt(q.p*(1-q.p)*noise)) {
			misses = append(misses, fmt.Sprintf("%.3f of the draws lie below %.5g, want %v", share, q.at, q.p))
		}
	}
	return misses
}
