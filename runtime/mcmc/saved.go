package mcmc

import (
	"fmt"

	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A Saved is a run as its files record it.
type Saved struct {
	Model     string
	Variables []target.Variable
	// Options needs only what Check reads: Sampler, TargetAccept and MaxDepth.
	Options Options
	// Scheduled says that moves or single-site steps took part.
	Scheduled bool
	Chains    []Chain
	// Data is the digest of the data set, if the files have one.
	Data string
	// Gaps say how the draws fall short of one whole run. They come first among the Problems of a Trace.
	Gaps []Problem
}

// Trace makes the draws ready to summarise and check. It shares their memory, and has no Tuning.
func (s *Saved) Trace() (*Trace, error) {
	options, rowLen := s.Options, target.RowLen(s.Variables)
	if rowLen == 0 {
		return nil, fmt.Errorf("the draws of %s hold no variables", s.Model)
	}
	options.Chains, options.Draws, options.Keep = len(s.Chains), 0, nil
	for i, chain := range s.Chains {
		if len(chain.Rows) != rowLen*len(chain.Stats) {
			return nil, fmt.Errorf("chain %d has %d numbers, but %d draws of %d need %d", i+1, len(chain.Rows), len(chain.Stats), rowLen, rowLen*len(chain.Stats))
		}
		options.Draws = max(options.Draws, len(chain.Stats))
	}
	return &Trace{model: outline{s.Model, s.Variables}, options: options.withDefaults(), chains: s.Chains, scheduled: s.Scheduled, gaps: s.Gaps}, nil
}

// Name is the name of the model.
func (t *Trace) Name() string { return t.model.Name() }

// Scheduled reports whether moves or single-site steps took part.
func (t *Trace) Scheduled() bool { return t.scheduled }

// An outlined is all that a Trace needs of its model.
type outlined interface {
	Name() string
	Variables() []target.Variable
}

// An outline stands for a model of which only draws are left.
type outline struct {
	name      string
	variables []target.Variable
}

func (o outline) Name() string                 { return o.name }
func (o outline) Variables() []target.Variable { return o.variables }
