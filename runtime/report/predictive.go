package report

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A check holds an observation against its replicates, at the points that were observed.
type check struct {
	target.Observation
	observed   []float64
	means, sds []float64   // of every replicate
	kept       [][]float64 // every stride-th replicate, sorted and thinned
	stride     int
	latest     []float64
}

const mostReplicates = 40

func (c *check) add(row []float64) {
	replicate := c.latest[:0]
	for i, x := range c.Predicted.Row.Of(row) {
		if plottable(c.Values[i]) && plottable(x) {
			replicate = append(replicate, x)
		}
	}
	if c.latest = replicate; len(replicate) == 0 {
		return
	}
	if len(c.means)%c.stride == 0 {
		const mostPoints = 10_000
		c.kept = append(c.kept, spread(sorted(replicate), mostPoints))
	}
	if len(c.kept) == mostReplicates {
		for i := range mostReplicates / 2 {
			c.kept[i] = c.kept[2*i]
		}
		c.kept, c.stride = c.kept[:mostReplicates/2], 2*c.stride
	}
	mean, sd := stat.PopMeanStdDev(replicate, nil)
	c.means, c.sds = append(c.means, mean), append(c.sds, sd)
}

func predictiveChecks(options Options) (section, error) {
	const most = 6
	if options.Predicted == nil {
		return section{}, nil
	}
	var checks []*check
	for _, o := range options.Observations {
		if len(o.Values) != o.Predicted.Row.Len() {
			return section{}, fmt.Errorf("the observation %s has %d values, but %d are predicted", o.Name, len(o.Values), o.Predicted.Row.Len())
		}
		if observed := sorted(o.Values); len(observed) > 0 && len(checks) < most {
			checks = append(checks, &check{Observation: o, observed: observed, stride: 1})
		}
	}
	for row := range options.Predicted {
		for _, c := range checks {
			if len(row) < c.Predicted.Row.End {
				return section{}, fmt.Errorf("a predictive draw has %d values, but %s needs %d", len(row), c.Name, c.Predicted.Row.End)
			}
			c.add(row)
		}
	}
	s := section{
		ID: "predictive", Title: "Predictive checks", Legend: []key{keyOf("observed", ink), keyOf("simulated", blue)},
		Guide: "Data simulated from the fit should look like the observed data. A share near 0% or 100% shows something that the model misses.",
	}
	for _, c := range checks {
		if len(c.means) > 0 {
			mean, sd := stat.PopMeanStdDev(c.observed, nil)
			s.Figures = append(s.Figures, c.overlay(), statisticOf("mean", c.means, mean), statisticOf("sd", c.sds, sd))
		}
	}
	return s, nil
}

func (c *check) overlay() *figure {
	fig := densityFigure(shorten(c.Name, 36), "observed and simulated densities", third)
	// The grid covers the observed values even where the replicates, which are many, do not.
	g := gridOver(sorted(spread(c.observed, 2000), spread(sorted(c.kept...), 2000)))
	for i, replicate := range c.kept {
		if !g.whole {
			fig.stroke(fade(blue, 0.25), 0.6, g.density(replicate))
			continue
		}
		var dots []plotter.XYs // side by side, since outlines would hide each other
		for bin, share := range g.shares(replicate) {
			dots = append(dots, dot(g.centre(bin)+0.6*(float64(i)/float64(len(c.kept))-0.5), share))
		}
		fig.stroke(fade(blue, 0.5), 2, dots...)
	}
	fig.stroke(ink, 1.5, g.density(c.observed))
	return fig
}

func statisticOf(name string, simulated []float64, observed float64) *figure {
	above := len(slices.DeleteFunc(slices.Clone(simulated), func(x float64) bool { return x < observed }))
	caption := fmt.Sprintf("%s: %.0f%% at or above the observed", name, 100*float64(above)/float64(len(simulated)))
	fig := densityFigure(caption, "density", third)
	fig.stroke(blue, 1.2, gridOver(sorted(simulated)).density(simulated))
	fig.stroke(ink, 1.5, segment(observed, 0, observed, fig.plot.Y.Max))
	return fig
}
