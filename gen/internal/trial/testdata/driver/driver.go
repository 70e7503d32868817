// Package driver is the main loop of the program that package trial builds: it
// binds generated models to data and evaluates them.
package driver

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"log"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/bind"
	"github.com/mcgen-dev/mcgen/runtime/external"
	"github.com/mcgen-dev/mcgen/runtime/jump"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// A Request asks for a model, bound to data, to be evaluated at some points.
type Request struct {
	Model  string
	Data   []byte // JSON
	Points [][]float64
	// Anywhere adds a point, for a model whose Dim is not known.
	Anywhere bool
	// Rows are evaluated on the natural scale only.
	Rows [][]float64
	// Centring and Other are for a model with tunable parameters.
	Centring, Other target.Centring
	Differences     bool
	// NoGradient leaves the gradient of Sines out, for the model to find by differences.
	NoGradient bool
	// Simulate asks for a Simulation at each point, by the model bound to the same data as if it were new.
	Simulate bool
	// Sample asks for the Summary of a run with the default options.
	Sample bool
	// Draws, if not 0, replaces the default number.
	Draws int
	// Twins asks for so many draws with and without the moves' shortcuts.
	Twins int
}

// A Reply holds what each method gave at each point.
type Reply struct {
	Err         string
	Variables   []target.Variable
	Audits      []Audit // one for each of the Rows, if the model is a jump.Evaluator
	Rewrites    []string
	Allocations float64
	Points      []Point
	Rows        []Density
	Summary     mcmc.Summary
	Twins       Twins
}

// A Density is a value and its gradient.
type Density struct {
	Value float64
	Grad  []float64
	// Differences estimates Grad from the value alone, with two step sizes.
	Differences [2][]float64
}

// A Point holds the results at one unconstrained vector.
type Point struct {
	Q []float64
	Density
	ValueOnly float64
	GradOnly  []float64
	Terms     []target.Term
	Row, Back []float64
	Natural   Density
	Simulation

	Shared Density // put together from two shares of the rows, if they can be shared

	Tuned               Density   // with the point read in the coordinates of Centring
	Moved               []float64 // that point in the coordinates of Other
	MovedGrad, WantGrad []float64 // its gradient there: mapped, and computed afresh
}

// A Binder binds a model to the data of a request.
// If they ask to Simulate, it binds the same data again as new data.
type Binder func(Request) (model target.Model, again target.Described, err error)

// Sines is the Go function that every External term is given: the sum of sin(x) over all inputs.
var Sines = external.Func{
	Value: func(x [][]float64) (sum float64) {
		for _, input := range x {
			for _, v := range input {
				sum += math.Sin(v)
			}
		}
		return sum
	},
	Gradient: func(x, grad [][]float64) {
		for k := range x {
			for i, v := range x[k] {
				grad[k][i] = math.Cos(v)
			}
		}
	},
}

// Adapt makes a Binder of a generated constructor.
func Adapt[Data any, Model interface {
	target.Described
	ForNewData(Data) (Model, error)
}](constructor func(Data) (Model, error)) Binder {
	return func(r Request) (target.Model, target.Described, error) {
		var data Data
		if err := json.Unmarshal(r.Data, &data); err != nil {
			return nil, nil, err
		}
		sines := Sines
		if r.NoGradient {
			sines.Gradient = nil
		}
		for _, field := range reflect.ValueOf(&data).Elem().Fields() {
			if field.Type() == reflect.TypeOf(Sines) {
				field.Set(reflect.ValueOf(sines))
			}
		}
		model, err := constructor(data)
		if err != nil || !r.Simulate {
			return model, nil, err
		}
		again, err := model.ForNewData(data)
		return model, again, err
	}
}

// Serve answers the requests on standard input.
func Serve(models map[string]Binder) {
	var requests []Request
	if err := gob.NewDecoder(os.Stdin).Decode(&requests); err != nil {
		log.Fatal(err)
	}
	replies := make([]Reply, len(requests))
	for i, r := range requests {
		if model, again, err := models[r.Model](r); err != nil {
			replies[i].Err = err.Error()
		} else {
			replies[i] = r.answer(model, again)
		}
	}
	if err := gob.NewEncoder(os.Stdout).Encode(replies); err != nil {
		log.Fatal(err)
	}
}

// A rowModel has rows for its draws.
type rowModel struct{ target.Model }

func (rowModel) Draw(row []float64) []float64 { return row }

// dirty is an output whose old contents must not show through.
func dirty(n int) []float64 { return slices.Repeat([]float64{math.NaN()}, n) }

func (r Request) answer(model target.Model, again target.Described) Reply {
	reply, e := Reply{Variables: model.Variables()}, model.Evaluator().(bind.Evaluator)
	if r.Sample {
		fit, err := mcmc.Sample(context.Background(), rowModel{model}, mcmc.Options{Seed: 1, Draws: r.Draws})
		if err != nil {
			return Reply{Err: err.Error()}
		}
		reply.Summary = fit.Summary()
	}
	if r.Twins > 0 {
		var err error
		if reply.Twins, err = twins(model, r.Twins); err != nil {
			return Reply{Err: err.Error()}
		}
	}
	reply.Rewrites = model.(interface{ Rewrites() []string }).Rewrites()
	for _, row := range r.Rows {
		if jumper, ok := e.(jump.Evaluator); ok {
			reply.Audits = append(reply.Audits, audit(jumper, reply.Variables, row))
		}
		reply.Rows = append(reply.Rows, r.density(e.LogDensity, row))
	}
	if r.Anywhere {
		q := make([]float64, model.Dim())
		for i := range q {
			q[i] = math.Sin(float64(3*i + 1))
		}
		r.Points = append(r.Points, q)
	}
	for _, q := range r.Points {
		p := Point{Q: q, Density: r.density(e.LogProbGrad, q), ValueOnly: e.LogProb(q), Terms: e.(target.Explainer).Terms(q),
			GradOnly: dirty(len(q)), Row: dirty(target.RowLen(reply.Variables)), Back: dirty(len(q))}
		e.Grad(q, p.GradOnly)
		e.ToRow(q, p.Row)
		e.FromRow(p.Row, p.Back)
		p.Natural = Request{}.density(e.LogDensity, p.Row)
		p.Shared = shared(e, q, p.Density)
		if r.Simulate {
			p.Simulation = simulate(again, p.Row)
		}
		recentrer, tunable := e.(target.Recentrer)
		if tunable = tunable && r.Centring.A != nil; tunable {
			r.recentre(recentrer, q, &p)
		}
		grad := dirty(len(q))
		reply.Allocations += testing.AllocsPerRun(2, func() {
			e.LogProbGrad(q, grad)
			e.Grad(q, grad)
			e.LogProb(q)
			if tunable {
				recentrer.LogProbGradIn(&r.Centring, q, grad)
			}
		})
		reply.Points = append(reply.Points, p)
	}
	return reply
}

func shared(e target.Evaluator, q []float64, whole Density) Density {
	splitter, ok := e.(target.Splitter)
	if !ok {
		return whole
	}
	rows, _, _ := splitter.Work()
	defer splitter.Restrict(target.Span{End: rows})
	cut, sum := min(rows, vec.Block), Density{Grad: make([]float64, len(q))}
	for k, span := range []target.Span{{}, {End: cut}, {Start: cut, End: rows}} {
		splitter.Restrict(span)
		part, sign := Request{}.density(e.LogProbGrad, q), []float64{-1, 1, 1}[k]
		sum.Value += sign * part.Value
		vec.AddScaled(sum.Grad, sum.Grad, sign, part.Grad)
	}
	return sum
}

func (r *Request) recentre(e target.Recentrer, q []float64, p *Point) {
	p.Tuned = r.density(func(q, grad []float64) float64 { return e.LogProbGradIn(&r.Centring, q, grad) }, q)
	p.Moved, p.MovedGrad, p.WantGrad = dirty(len(q)), dirty(len(q)), dirty(len(q))
	e.Recentre(&r.Centring, &r.Other, q, p.Moved, dirty(len(q)), dirty(len(q)))
	e.RecentreGrad(&r.Centring, &r.Other, p.Moved, p.Tuned.Grad, p.MovedGrad)
	e.LogProbGradIn(&r.Other, p.Moved, p.WantGrad)
}

func (r Request) density(f func(x, grad []float64) float64, x []float64) Density {
	d, spare := Density{Grad: dirty(len(x))}, dirty(len(x))
	d.Value = f(x, d.Grad)
	for k, h := range []float64{1e-4, 1e-6} {
		for i := 0; i < len(x) && r.Differences; i++ {
			up, down := slices.Clone(x), slices.Clone(x)
			up[i], down[i] = x[i]+h, x[i]-h
			d.Differences[k] = append(d.Differences[k], (f(up, spare)-f(down, spare))/(2*h))
		}
	}
	return d
}
