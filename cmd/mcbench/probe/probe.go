// Package probe is the body of a program that links the generated corpus
// models, and checks, times or samples one of them on request.
package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"runtime"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
	"github.com/mcgen-dev/mcgen/cmd/mcbench/stopwatch"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stats"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A Task is something that the program can do with a posterior.
type Task string

// The tasks, each with the fields of a Reply that it sets.
const (
	CheckDensity    Task = "check density"    // Faults
	TimeGradient    Task = "time gradient"    // Nanoseconds, Path, GradientNorm
	WeighGradient   Task = "weigh gradient"   // Nanoseconds, PeakBytes
	TimeThreads     Task = "time threads"     // Threads
	TimeBinding     Task = "time binding"     // Nanoseconds, Copying
	TimeChain       Task = "time chain"       // Nanoseconds, Summaries
	RaceDifferences Task = "race differences" // Exact, Differences
	Sample          Task = "sample"           // Gradients, LeastESS, Problems
	JudgeSample     Task = "judge sample"     // those of Sample, and Verdict
)

// A Request is what the program reads, as JSON, from standard input.
type Request struct {
	Task      Task
	Posterior corpus.Posterior
	// These are the only sampling options that may differ from the defaults.
	Seed                uint64
	Warmup, Draws, Thin int
}

// A Reply is what the program writes, as JSON, to standard output.
type Reply struct {
	Faults []string

	Nanoseconds  float64 // of CPU time for one gradient, binding or chain
	Path         string  // of the vector kernels
	GradientNorm float64 // in the public evaluator's coordinates, to compare with a peer's
	PeakBytes    float64 // of the process, which keeps its own copy of the data

	Copying            float64 // nanoseconds for a copy of the data
	Threads            Threads
	Exact, Differences Cost
	Summaries          map[string]stats.Summary // by names that count from 1

	Gradients int64              // warm-up included
	LeastESS  float64            // bulk or tail, over the parameters
	Problems  []mcmc.ProblemKind // why the fit fails its Check
	Verdict   corpus.Verdict
}

// A Generated is a model as mcgen writes it.
type Generated[Params, Draw any] interface {
	mcmc.Model[Draw]
	Unconstrain(Params) ([]float64, error)
	LogDensity(Params) (logp float64, grad Params, err error)
}

// A subject is a model with its data, and JSON in place of its own types.
type subject interface {
	target.Model
	unconstrain(params json.RawMessage) ([]float64, error)
	evaluate(params json.RawMessage) (corpus.Point, error)
	sample(mcmc.Options) (*mcmc.Trace, error)
}

type typed[Params, Draw any] struct{ Generated[Params, Draw] }

func (m typed[Params, Draw]) unconstrain(text json.RawMessage) ([]float64, error) {
	var params Params
	if err := json.Unmarshal(text, &params); err != nil {
		return nil, err
	}
	return m.Unconstrain(params)
}

func (m typed[Params, Draw]) evaluate(text json.RawMessage) (corpus.Point, error) {
	var params Params
	if err := json.Unmarshal(text, &params); err != nil {
		return corpus.Point{}, err
	}
	logp, grad, err := m.LogDensity(params)
	if err != nil {
		return corpus.Point{}, err
	}
	gradText, err := json.Marshal(grad)
	return corpus.Point{Params: text, LogP: logp, Grad: gradText}, err
}

func (m typed[Params, Draw]) sample(options mcmc.Options) (*mcmc.Trace, error) {
	return traceOf(mcmc.Sample[Draw](context.Background(), m.Generated, options))
}

func traceOf[Draw any](fit *mcmc.Fit[Draw], err error) (*mcmc.Trace, error) {
	if err != nil {
		return nil, err
	}
	return fit.Trace, nil
}

// A Server answers requests about one model.
type Server func(Request) (Reply, error)

// For returns the server of the model that has this constructor, such as NewRadon.
func For[Data, Params, Draw any, Model Generated[Params, Draw]](construct func(Data) (Model, error)) Server {
	return func(request Request) (Reply, error) {
		var data Data
		point, err := corpus.Load(request.Posterior, &data)
		if err != nil {
			return Reply{}, err
		}
		defer runtime.KeepAlive(&data)
		if request.Task == TimeBinding {
			nanoseconds := stopwatch.BestCold(func() { _, err = construct(data) })
			return Reply{Nanoseconds: nanoseconds, Copying: stopwatch.BestCold(func() { copyColumns(data) })}, err
		}
		model, err := construct(data)
		if err != nil {
			return Reply{}, err
		}
		return perform(typed[Params, Draw]{model}, point, request)
	}
}

func perform(model subject, point corpus.Point, request Request) (Reply, error) {
	switch request.Task {
	case CheckDensity:
		return checkDensity(model, request.Posterior)
	case TimeGradient:
		return timeGradient(model, point)
	case WeighGradient:
		return weighGradient(model, point)
	case TimeChain:
		return timeChain(model, point, request)
	case TimeThreads:
		return timeThreads(model, point)
	case RaceDifferences:
		return raceDifferences(model, point, request.Seed)
	case Sample, JudgeSample:
		return sample(model, request)
	}
	return Reply{}, fmt.Errorf("unknown task %q", request.Task)
}

// Main answers one request with the server of its posterior.
func Main(servers map[string]Server) {
	if err := serve(servers); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve(servers map[string]Server) error {
	var request Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		return err
	}
	server, ok := servers[request.Posterior.Name]
	if !ok {
		return fmt.Errorf("%s is not linked into this program", request.Posterior.Name)
	}
	reply, err := server(request)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(reply)
}
