package ir

import "fmt"

// Limits on a model, set well above real use.
const (
	// MaxSize is the largest size of a dim, and the most numbers in one array.
	MaxSize = 1 << 30
	// MaxNodes is the most nodes and dims in a model as it is written. Generating takes some 20 KB for each.
	MaxNodes = 250_000

	maxJSON    = 256 << 20 // bytes
	maxRank    = 32        // the code for an array grows as the square of its dims
	maxNesting = 12        // of scans and ODEs, each of which repeats the loops inside it
)

// CheckSize refuses a graph of more than MaxNodes.
func (g *Graph) CheckSize() error { return checkCount(g.Len() + len(g.Dims)) }

func checkCount(nodes int) error {
	if nodes > MaxNodes {
		return fmt.Errorf("the model has more than %d operations, which is the limit", MaxNodes)
	}
	return nil
}

// CheckShapes refuses an expression over too many dims, and recurrences that are nested too deep.
func (m *Model) CheckShapes() error {
	nesting := map[*Node]int{}
	for _, n := range Reach(m.Roots()...) {
		if len(n.Dims) > maxRank {
			return fmt.Errorf("%s: an expression varies over %d dims, and the limit is %d", n.Dims[maxRank].Pos, len(n.Dims), maxRank)
		}
		for _, a := range n.Args {
			if len(a.Open) > 0 && nesting[a] > nesting[n] {
				nesting[n] = nesting[a]
			}
		}
		if !n.Op.Binds() {
			continue
		}
		if nesting[n]++; nesting[n] > maxNesting {
			return fmt.Errorf("%s: scans and ODEs are nested more than %d deep, which is the limit", n.Axes[0].Pos, maxNesting)
		}
	}
	return nil
}
