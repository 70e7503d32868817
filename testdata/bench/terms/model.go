// Package terms is a model whose source is long.
package terms

import (
	"fmt"

	"github.com/mcgen-dev/mcgen/ir/mc"
)

const count = 50

// Terms declares each of its priors and observations separately.
func Terms(m *mc.Model) {
	mu := m.Param("mu", mc.Normal(0, 5))
	for i := range count / 2 {
		theta := m.Param(fmt.Sprint("theta", i), mc.Normal(mu, 1))
		m.Observe(fmt.Sprint("y", i), mc.StudentT(4, theta, 1), m.Data(fmt.Sprint("y", i)))
	}
}
