// Package gen compiles models to Go. The way runs forward through its packages:
// plan lays out the programs, the passes (simplify, diff, …) rewrite them, lower
// turns each into loops, and emit prints those.
package gen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/gen/emit"
	"github.com/mcgen-dev/mcgen/gen/plan"
	"github.com/mcgen-dev/mcgen/ir"
)

// A Package says where generated code will live.
type Package = emit.Package

// Source returns the Go file that implements the models.
func Source(pkg Package, models ...*ir.Model) ([]byte, error) {
	return SourceWithout(nil, pkg, models...)
}

// SourceWithout is Source with the named passes left out. No result depends on
// a pass that can be left out, beyond rounding.
func SourceWithout(skip []string, pkg Package, models ...*ir.Model) ([]byte, error) {
	plans := make([]*plan.Plan, len(models))
	for i, model := range models {
		var err error
		if plans[i], err = compile(model, "", skip); err != nil {
			return nil, err
		}
	}
	return emit.File(pkg, plans)
}

// Dump lists the IR of a model's programs after the named pass.
func Dump(model *ir.Model, pass string) (string, error) {
	if !slices.Contains(Passes(), pass) {
		return "", fmt.Errorf("there is no pass %q; the passes are %s", pass, strings.Join(Passes(), ", "))
	}
	p, err := compile(model, pass, nil)
	if err != nil {
		return "", err
	}
	return p.String(), nil
}
