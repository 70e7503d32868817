package report

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot/plotter"

	"github.com/mcgen-dev/mcgen/runtime/stats"
)

// A grid is a row of equal bins on which densities are estimated.
type grid struct {
	low, width float64
	bins       int
	whole      bool // a bin to each integer, and no smoothing
}

// sorted returns the values that can be plotted, in order.
func sorted(values ...[]float64) []float64 {
	all := slices.DeleteFunc(slices.Concat(values...), func(x float64) bool { return !plottable(x) })
	if !slices.IsSorted(all) {
		stats.Sort(all)
	}
	return all
}

func quantile(p float64, sorted []float64) float64 {
	return stat.Quantile(p, stat.Empirical, sorted, nil)
}

// gridOver leaves out the furthest tails of sorted values, which would squeeze the rest.
func gridOver(sorted []float64) grid {
	const bins, tail, mostIntegers = 100, 0.001, 60
	if len(sorted) == 0 {
		return grid{width: 1, bins: 1}
	}
	low, high := quantile(tail, sorted), quantile(1-tail, sorted)
	if high-low < mostIntegers && !slices.ContainsFunc(sorted, func(x float64) bool { return x != float64(int32(x)) }) {
		return grid{low: low - 0.5, width: 1, bins: int(high-low) + 1, whole: true}
	}
	span := max(high-low, 1e-9*math.Abs(high), 1e-200)
	return grid{low: low - span/1e6, width: span * 1.001 / bins, bins: bins}
}

func (g grid) centre(bin int) float64 { return g.low + (float64(bin)+0.5)*g.width }

// shares gives the share of sorted values in each bin.
func (g grid) shares(sorted []float64) []float64 {
	shares := make([]float64, g.bins)
	for _, x := range sorted {
		if bin := (x - g.low) / g.width; bin >= 0 && bin < float64(g.bins) {
			shares[int(bin)] += 1 / float64(len(sorted))
		}
	}
	return shares
}

// density is a histogram's outline for integers. Otherwise it smooths with a normal
// kernel of Silverman's width, reflected at the ends so that a bound stays sharp.
func (g grid) density(values []float64) (line plotter.XYs) {
	if values = sorted(values); len(values) == 0 {
		return nil
	}
	shares := g.shares(values)
	if g.whole {
		return steps(g.low, g.width, shares, 0)
	}
	scale := stat.StdDev(values, nil)
	if robust := (quantile(0.75, values) - quantile(0.25, values)) / 1.34; robust > 0 && !(scale < robust) {
		scale = robust
	}
	bandwidth := 0.9 * scale * math.Pow(float64(len(values)), -0.2) / g.width // in bins
	if !(bandwidth > 0.7) {
		bandwidth = 0.7
	}
	kernel := make([]float64, 2*g.bins)
	for d := range kernel {
		z := float64(d) / bandwidth
		kernel[d] = math.Exp(-z*z/2) / (bandwidth * g.width * math.Sqrt(2*math.Pi))
	}
	for i := range shares {
		height := 0.0
		for j, share := range shares {
			height += share * (kernel[max(i-j, j-i)] + kernel[i+j+1] + kernel[2*g.bins-1-i-j])
		}
		line = append(line, plotter.XY{X: g.centre(i), Y: height})
	}
	return line
}

// steps outlines bars that stand on base.
func steps(low, width float64, heights []float64, base float64) plotter.XYs {
	line := dot(low, base)
	for i, height := range heights {
		line = append(line, segment(low+float64(i)*width, base+height, low+float64(i+1)*width, base+height)...)
	}
	return append(line, plotter.XY{X: low + float64(len(heights))*width, Y: base})
}

// densityFigure has no vertical axis, whose numbers would say nothing.
func densityFigure(caption, kind string, width int) *figure {
	f := newFigure(caption, kind, width, plotHeight)
	f.plot.HideY()
	f.plot.Y.Min = 0
	return f
}
