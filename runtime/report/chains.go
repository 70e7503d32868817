package report

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

const (
	plotHeight = 150
	mostMarks  = 300 // of divergences in one plot
)

func (f *fit) traces() section {
	const most = 10
	s := section{
		ID: "chains", Title: "Trace, rank and density",
		Guide: "Chains that mix well overlap without drift, have flat rank histograms, and have the same density.",
	}
	if len(f.notable) > most {
		s.Guide += fmt.Sprintf(" Shown are %d of %d quantities: any that the verdict names, then scalars, then the slowest to mix of each array.", most, len(f.notable))
	}
	if len(f.chains) > len(chainColours) {
		s.Guide += fmt.Sprintf(" Only the first %d chains are drawn.", len(chainColours))
	}
	for c, colour := range first(chainColours, len(f.chains)) {
		s.Legend = append(s.Legend, keyOf(fmt.Sprint("chain ", c+1), colour))
	}
	s.Legend = append(s.Legend, f.divergenceKey()...)
	for _, el := range first(f.notable, most) {
		name, chains := shorten(el.Name, 36), f.series(el)
		all, drawn := sorted(chains...), first(chains, len(chainColours))
		if len(all) > 0 {
			s.Figures = append(s.Figures, f.traceOf(name, drawn, all), ranksOf(name, drawn, all), f.densityOf(name, chains, all))
		}
	}
	return s
}

func (f *fit) divergenceKey() []key {
	if f.divergences == 0 {
		return nil
	}
	return []key{keyOf("divergence", red)}
}

func (f *fit) traceOf(name string, chains [][]float64, all []float64) *figure {
	fig := newFigure(name, "trace", third, plotHeight)
	for c, chain := range chains {
		fig.stroke(fade(chainColours[c], 0.65), 0.5, envelope(chain))
	}
	var marks []plotter.XYs
	low, tall := all[0], (all[len(all)-1]-all[0])/12
	for c := range f.chains {
		for _, i := range f.divergent(c) {
			marks = append(marks, segment(float64(i), low-tall, float64(i), low))
		}
	}
	fig.stroke(red, 0.8, spread(marks, mostMarks)...)
	fig.plot.X.Min, fig.plot.X.Max = 0, float64(f.draws)
	return fig
}

// envelope keeps the least and the greatest draw of each stretch, so that no excursion is lost.
func envelope(chain []float64) (line plotter.XYs) {
	const stretches = 200
	length := (len(chain) + stretches - 1) / stretches
	for start := 0; start < len(chain); start += length {
		low, high := start, start
		for i := start; i < min(start+length, len(chain)); i++ {
			if chain[i] < chain[low] || !plottable(chain[low]) {
				low = i
			}
			if chain[i] > chain[high] || !plottable(chain[high]) {
				high = i
			}
		}
		for _, i := range slices.Compact([]int{min(low, high), max(low, high)}) {
			line = append(line, plotter.XY{X: float64(i), Y: chain[i]})
		}
	}
	return line
}

const rankBins = 20

// rankShares is a histogram of a chain's ranks among all. Tied draws are shared out over their ranks.
func rankShares(chain, all []float64) []float64 {
	shares, own := make([]float64, rankBins), sorted(chain)
	scale, below, upTo := rankBins/float64(len(all)), 0, 0
	for _, x := range own {
		for all[below] < x {
			below++
		}
		for upTo < len(all) && all[upTo] <= x {
			upTo++
		}
		from, to := scale*float64(below), scale*float64(upTo)
		for bin := int(from); bin < rankBins && float64(bin) < to; bin++ {
			shares[bin] += (min(to, float64(bin+1)) - max(from, float64(bin))) / (to - from) / float64(len(own))
		}
	}
	return shares
}

func ranksOf(name string, chains [][]float64, all []float64) *figure {
	fig := newFigure(name, "rank histograms", third, plotHeight)
	fig.Caption = ""
	shares, tallest := make([][]float64, len(chains)), 1.6/rankBins
	for c, chain := range chains {
		shares[c] = rankShares(chain, all)
		tallest = max(tallest, 1.1*slices.Max(shares[c]))
	}
	for c := range chains {
		base := -float64(c) * tallest
		fig.plot.Add(&plotter.Polygon{XYs: []plotter.XYs{steps(0, 1, shares[c], base)}, Color: fade(chainColours[c], 0.75)})
		fig.stroke(ink, 0.5, segment(0, base+1.0/rankBins, rankBins, base+1.0/rankBins))
	}
	fig.plot.HideY()
	fig.plot.X.Tick.Marker = plot.ConstantTicks{{Value: 2, Label: "low ranks"}, {Value: rankBins - 2, Label: "high ranks"}}
	fig.plot.X.Tick.Length = 0
	return fig
}

func (f *fit) densityOf(name string, chains [][]float64, all []float64) *figure {
	fig, g := densityFigure(name, "density", third), gridOver(all)
	fig.Caption = ""
	for c, chain := range first(chains, len(chainColours)) {
		fig.stroke(chainColours[c], 1, g.density(chain))
	}
	var marks []plotter.XYs
	for c, chain := range chains {
		for _, i := range f.divergent(c) {
			if x := chain[i]; x >= g.low && x <= g.centre(g.bins) {
				marks = append(marks, segment(x, -fig.plot.Y.Max/12, x, 0))
			}
		}
	}
	fig.stroke(red, 0.8, spread(marks, mostMarks)...)
	return fig
}

func (f *fit) energy() section {
	if f.trace.Options().Sampler == mcmc.Metropolis || f.trace.Scheduled() || f.draws < 2 {
		return section{}
	}
	var levels, changes []float64
	for _, chain := range f.chains {
		own := make([]float64, f.draws)
		for i := range own {
			own[i] = chain.Stats[i].Energy
		}
		mean := stat.Mean(own, nil)
		for i, energy := range own[1:] {
			levels, changes = append(levels, energy-mean), append(changes, energy-own[i])
		}
	}
	fig, g := densityFigure("energy, about its mean", "density", half), gridOver(sorted(levels, changes))
	fig.stroke(blue, 1.5, g.density(levels))
	fig.stroke(chainColours[1], 1.5, g.density(changes))
	return section{
		ID: "energy", Title: "Energy", Figures: []*figure{fig}, Legend: []key{keyOf("energy", blue), keyOf("change between draws", chainColours[1])},
		Guide: "If the changes are much narrower than the energies, the chains are slow to reach the tails.",
	}
}

func (f *fit) pairs() section {
	const most, mostDraws = 4, 1500
	s := section{
		ID: "pairs", Title: "Pairs", Legend: f.divergenceKey(),
		Guide: "Look for ridges and funnels, and for where any divergences gather.",
	}
	chosen := first(slices.DeleteFunc(slices.Clone(f.notable), func(el element) bool { return el.variable.Deterministic || el.variable.Integer }), most)
	for i, across := range chosen {
		for _, up := range chosen[i+1:] {
			var plain, marks []plotter.XYs
			x, xs := f.axisOf(across)
			y, ys := f.axisOf(up)
			for c, chain := range f.chains {
				for draw, stats := range chain.Stats[:f.draws] {
					if stats.Divergent {
						marks = append(marks, dot(xs[c][draw], ys[c][draw]))
					} else {
						plain = append(plain, dot(xs[c][draw], ys[c][draw]))
					}
				}
			}
			fig := newFigure(y+" against "+x, "scatter plot", third, 270)
			fig.Caption, fig.plot.X.Label.Text, fig.plot.Y.Label.Text = "", x, y
			for layer := range slices.Chunk(spread(plain, mostDraws), mostDraws/10) { // the dots of one path do not darken each other
				fig.stroke(fade(blue, 0.3), 2, layer...)
			}
			fig.stroke(red, 2.6, spread(marks, mostMarks)...)
			s.Figures = append(s.Figures, fig)
		}
	}
	return s
}

// axisOf takes logarithms of what is positive and spans orders of magnitude, so that the neck of a funnel shows.
func (f *fit) axisOf(el element) (name string, chains [][]float64) {
	name, chains = shorten(el.Name, 30), f.series(el)
	if all := sorted(chains...); len(all) == 0 || all[0] <= 0 || el.Q95 < 10*el.Q05 {
		return name, chains
	}
	for _, chain := range chains {
		for i, x := range chain {
			chain[i] = math.Log10(x)
		}
	}
	return "log10 " + name, chains
}
