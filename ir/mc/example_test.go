package mc_test

import (
	"fmt"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

// Build finds a model's mistakes without generating code. This one forgets alpha.At(county).
func ExampleBuild() {
	_, err := mc.Build("Radon", func(m *mc.Model) {
		homes, counties := m.Dim("N"), m.Dim("J")
		m.Factor("county", counties, homes)
		alpha := m.Param("alpha", mc.Normal(0, 1), counties)
		m.Observe("y", mc.Normal(alpha, 1), m.Data("y", homes))
	})
	fmt.Println(err)
	// Output:
	// example_test.go:15: "y" varies over N, but the mu of its Normal also varies over J
	// 	example_test.go:14: "alpha" is declared over J here
	// 	pick each row's entry with alpha.At(county)
}
