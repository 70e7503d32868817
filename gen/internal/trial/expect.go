package trial

import (
	"sync"
	"testing"

	"github.com/mcgen-dev/mcgen/gen/internal/trial/testdata/driver"
	"github.com/mcgen-dev/mcgen/ir"
	"github.com/mcgen-dev/mcgen/ir/mc"
)

// An expectation is a request, and the test of its reply.
type expectation struct {
	name    string
	request driver.Request
	judge   func(*testing.T, driver.Reply)
}

// Lazily returns a function that builds a model and adds it, the first time that it is called.
func (p *Program) Lazily(name string, f func(*mc.Model)) func() *ir.Model {
	return sync.OnceValue(func() *ir.Model {
		model := Model(p.t, name, f)
		p.Add(model)
		return model
	})
}

// Expect holds a request for Judge.
func (p *Program) Expect(name string, request driver.Request, judge func(*testing.T, driver.Reply)) {
	p.expected = append(p.expected, expectation{name, request, judge})
}

// Judge puts all the held requests on each of the Paths, and judges each reply in a subtest.
func (p *Program) Judge(t *testing.T) {
	requests := make([]driver.Request, len(p.expected))
	for i, e := range p.expected {
		requests[i] = e.request
	}
	for _, path := range Paths {
		for i, reply := range p.Ask(path, requests...) {
			t.Run(path+"/"+p.expected[i].name, func(t *testing.T) { p.expected[i].judge(t, reply) })
		}
	}
}
