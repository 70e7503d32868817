package gen

import (
	"fmt"
	"slices"

	"github.com/mcgen-dev/mcgen/gen/count"
	"github.com/mcgen-dev/mcgen/gen/diff"
	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/gen/shrink"
	"github.com/mcgen-dev/mcgen/gen/simplify"
	"github.com/mcgen-dev/mcgen/gen/unroll"
	"github.com/mcgen-dev/mcgen/ir"
)

// A pass rewrites the programs of a plan.
type pass struct {
	name     string
	run      func(*plan.Plan) error
	required bool // the rest are only for speed
}

var passes = []pass{
	{name: "plan", run: func(*plan.Plan) error { return nil }, required: true},
	{name: "bound", run: eachProgram(simplify.BoundStates)},
	{name: "simplify", run: eachProgram(simplify.Run)},
	{name: "collapse", run: thenSimplify(shrink.Collapse)},
	{name: "merge", run: thenSimplify(shrink.Merge)}, // second, since collapsing saves more where both apply
	{name: "split", run: func(p *plan.Plan) error { p.FindSplit(); return nil }},
	{name: "differentiate", run: differentiate, required: true},
	{name: "tidy", run: eachProgram(simplify.Run)}, // takes the common factors out of the gradient
	{name: "unroll", run: unrollShortDims},
	{name: "count", run: searchSortedRows}, // last, since the others know nothing of its ops
}

// Passes lists the names of the passes, in the order in which they run.
func Passes() []string {
	names := make([]string, len(passes))
	for i, p := range passes {
		names[i] = p.name
	}
	return names
}

// compile runs the passes up to and including last, other than those to skip, and verifies each one's work.
func compile(model *ir.Model, last string, skip []string) (*plan.Plan, error) {
	model, err := model.Clone()
	if err != nil {
		return nil, err
	}
	p, err := plan.New(model)
	if err != nil {
		return nil, err
	}
	for _, pass := range passes {
		if pass.required || !slices.Contains(skip, pass.name) {
			if err := pass.apply(p); err != nil {
				return nil, fmt.Errorf("%s: a fault in mcgen, in the pass %s: %w", model.Name, pass.name, err)
			}
		}
		if pass.name == last {
			break
		}
	}
	return p, nil
}

func (pass pass) apply(p *plan.Plan) error {
	if err := pass.run(p); err != nil {
		return err
	}
	for _, program := range p.Programs {
		if err := ir.Verify(program.Roots()...); err != nil {
			return fmt.Errorf("%s: %w", program.Kind, err)
		}
	}
	return nil
}

func eachProgram(rewrite func(roots []*ir.Node) []*ir.Node) func(*plan.Plan) error {
	return func(p *plan.Plan) error {
		for _, program := range p.Programs {
			program.Rewrite(rewrite)
		}
		return nil
	}
}

// thenSimplify follows a way of shrinking the data with simplification, if it found any to shrink.
func thenSimplify(shrink func(*plan.Plan)) func(*plan.Plan) error {
	return func(p *plan.Plan) error {
		before := len(p.Tables)
		if shrink(p); len(p.Tables) == before {
			return nil
		}
		return eachProgram(simplify.Run)(p)
	}
}

// unrollShortDims leaves alone the programs that are there to be read.
func unrollShortDims(p *plan.Plan) error {
	for _, program := range p.Programs {
		if program.Kind.Hot() {
			program.Rewrite(func(roots []*ir.Node) []*ir.Node {
				if unrolled := unroll.Run(roots); !slices.Equal(unrolled, roots) {
					return simplify.Run(unrolled)
				}
				return roots
			})
		}
	}
	return nil
}

func searchSortedRows(p *plan.Plan) error {
	for _, program := range p.Programs {
		if !program.Kind.Plain() {
			program.Rewrite(count.Run)
		}
	}
	return nil
}

// differentiate gives each program its gradient, and splits the density into
// one program for its value, one for its gradient and one for both.
func differentiate(p *plan.Plan) error {
	var programs []*plan.Program
	for _, program := range p.Programs {
		if program.Kind == plan.LogProbGrad {
			programs = append(programs, &plan.Program{Kind: plan.LogProb, Inputs: program.Inputs, Terms: slices.Clone(program.Terms)})
		}
		if err := addGradient(program); err != nil {
			return err
		}
		programs = append(programs, program)
		switch program.Kind {
		case plan.LogProbGrad:
			programs = append(programs, &plan.Program{Kind: plan.Grad, Inputs: program.Inputs, Outputs: slices.Clone(program.Outputs)})
		case plan.RecentreGrad:
			program.Terms = nil
		}
	}
	p.Programs = programs
	return nil
}

func addGradient(p *plan.Program) error {
	if len(p.Wrt) == 0 {
		return nil
	}
	var terms, inputs []*ir.Node
	for _, t := range p.Terms {
		terms = append(terms, t.Node)
	}
	for _, x := range p.Wrt {
		inputs = append(inputs, x.Node)
	}
	result, err := diff.Gradient(terms, inputs)
	if err != nil {
		return err
	}
	for i, x := range p.Wrt {
		p.Outputs = append(p.Outputs, plan.Output{Label: x.Label, Node: result.Grads[i], Slot: x.Slot})
	}
	p.Wrt = nil
	p.Rewrite(result.Share)
	return nil
}
