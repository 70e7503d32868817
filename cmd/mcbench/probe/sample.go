package probe

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/stopwatch"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stats"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

func sample(model subject, request Request) (Reply, error) {
	trace, err := model.sample(mcmc.Options{Seed: request.Seed, Draws: request.Draws, Thin: request.Thin})
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{Gradients: trace.Gradients()}
	var parameters []stats.Summary
	summary := trace.Summary()
	for _, v := range trace.Variables() {
		if !v.Deterministic {
			for _, row := range summary[v.Row.Start:v.Row.End] {
				parameters = append(parameters, row.Summary)
			}
		}
	}
	reply.LeastESS = LeastESS(parameters)
	for _, problem := range trace.Problems() {
		reply.Problems = append(reply.Problems, problem.Kind)
	}
	if request.Task == JudgeSample {
		reply.Verdict, err = judge(trace, request.Posterior)
	}
	return reply, err
}

// timeChain runs one chain from the point, and keeps only the variables that the point has.
func timeChain(model subject, point corpus.Point, request Request) (Reply, error) {
	start, err := corpus.Flatten(point.Params)
	if err != nil {
		return Reply{}, err
	}
	before := stopwatch.Process()
	trace, err := model.sample(mcmc.Options{
		Seed: request.Seed, Chains: 1, Warmup: request.Warmup, Draws: request.Draws, Init: start, Keep: slices.Sorted(maps.Keys(start)),
	})
	if err != nil {
		return Reply{}, err
	}
	reply := Reply{Nanoseconds: float64(stopwatch.Process() - before), Summaries: map[string]stats.Summary{}}
	summary := trace.Summary()
	for name, column := range columnsByName(trace.Variables()) {
		reply.Summaries[name] = summary[column].Summary
	}
	return reply, nil
}

// LeastESS returns the least bulk or tail effective sample size, or 0 if one is
// undefined. It passes over constants, such as the zeros of a Cholesky factor.
func LeastESS(summaries []stats.Summary) float64 {
	least := math.Inf(1)
	for _, s := range summaries {
		if s.SD != 0 {
			least = min(least, s.ESSBulk, s.ESSTail)
		}
	}
	if math.IsNaN(least) || math.IsInf(least, 1) {
		return 0
	}
	return least
}

func judge(trace *mcmc.Trace, p corpus.Posterior) (corpus.Verdict, error) {
	expected, err := p.Expected()
	if err != nil {
		return corpus.Verdict{}, err
	}
	columns, width := columnsByName(trace.Variables()), target.RowLen(trace.Variables())
	return expected.Reference.Judge(func(name string) (chains [][]float64) {
		column, ok := columns[name]
		if !ok {
			return nil
		}
		for _, chain := range trace.Chains() {
			var draws []float64
			for row := range slices.Chunk(chain.Rows, width) {
				draws = append(draws, row[column])
			}
			chains = append(chains, draws)
		}
		return chains
	}, p.HeavyTailed)
}

// columnsByName gives each element's place in a row, under a name that counts from 1.
func columnsByName(variables []target.Variable) map[string]int {
	columns := map[string]int{}
	for _, v := range variables {
		axes := make([]target.Axis, len(v.Axes))
		for k, axis := range v.Axes {
			axes[k].Size = axis.Size
			for i := range axis.Size {
				axes[k].Labels = append(axes[k].Labels, strconv.Itoa(i+1))
			}
		}
		v.Axes = axes
		for i := range v.Row.Len() {
			columns[v.Element(i)] = v.Row.Start + i
		}
	}
	return columns
}
