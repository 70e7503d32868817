package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A target is the range in which a ratio should lie. The zero target asks for nothing.
type target struct {
	least, most float64
	set         bool
}

func atLeast(x float64) target { return target{x, math.Inf(1), true} }
func atMost(x float64) target  { return target{0, x, true} }

func (t target) String() string {
	switch {
	case !t.set:
		return "none"
	case t.least == 0:
		return fmt.Sprintf("at most %.3g×", t.most)
	}
	return fmt.Sprintf("at least %.3g×", t.least)
}

func (t target) verdict(ratio float64) string {
	switch {
	case !t.set:
		return ""
	case ratio >= t.least && ratio <= t.most:
		return "met"
	}
	return "**missed**"
}

// A score is a measured ratio, the figures that it comes from, and its target.
type score struct {
	measure, figures string
	ratio            float64
	target           target
}

// ratioOf scores x against y, which are written by unit.
func ratioOf(measure string, x, y float64, unit func(float64) string, want target) score {
	return score{measure, unit(x) + " against " + unit(y), x / y, want}
}

func duration(nanoseconds float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if nanoseconds < 999.5 {
			return figure(nanoseconds) + " " + unit
		}
		nanoseconds /= 1e3
	}
	return figure(nanoseconds) + " s"
}

func megabytes(bytes float64) string { return figure(bytes/1e6) + " MB" }
func perSecond(rate float64) string  { return figure(rate) + "/s" }

func printScores(w io.Writer, scores []score) {
	printLine(w, "measure", "figures", "result", "target", "verdict")
	printLine(w, "---", "---", "--:", "---", "---")
	for _, s := range scores {
		printLine(w, s.measure, s.figures, figure(s.ratio)+"×", s.target.String(), s.target.verdict(s.ratio))
	}
}

// report takes the measurements and prints their scores, even if some of them fail.
func (b *bench) report(title, method string, measurements ...func() ([]score, error)) error {
	var scores []score
	var failures []error
	for _, measure := range measurements {
		more, err := measure()
		scores, failures = append(scores, more...), append(failures, err)
	}
	printHeading(b.out, title, method)
	printScores(b.out, scores)
	return errors.Join(failures...)
}

// A goal is a target for the geometric mean of a table's ratios, or for each of them.
type goal struct {
	target  target
	each    bool
	classes []string // nil for all
}

func (t *table) scores() (scores []score) {
	for _, g := range t.goals {
		var ratios []float64
		var names, missed []string
		for _, r := range t.rows {
			if g.classes == nil || slices.Contains(g.classes, r.posterior.Class) {
				ratios, names = append(ratios, r.ratios[0]), append(names, r.posterior.Name)
				if !(r.ratios[0] >= g.target.least) {
					missed = append(missed, r.posterior.Name)
				}
			}
		}
		if len(ratios) == 0 {
			continue
		}
		over := fmt.Sprint(len(ratios), " posteriors")
		if g.classes != nil {
			over += ": " + strings.Join(g.classes, " and ")
		}
		s := score{"geometric mean", over, stat.GeometricMean(ratios, nil), g.target}
		if g.each {
			s = score{"least", names[floats.MinIdx(ratios)], slices.Min(ratios), g.target}
			if len(missed) > 0 {
				s.figures = strings.Join(missed, ", ")
			}
		}
		scores = append(scores, s)
	}
	return scores
}
