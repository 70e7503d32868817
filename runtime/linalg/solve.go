package linalg

import "github.com/mcgen-dev/mcgen/runtime/vec"

const (
	// band is how many unknowns of a single column are found by direct loops between two kernel calls.
	band = 8
	// panelSize is about how many entries of x are worked on at a time, so that they stay in cache.
	panelSize = 4096
)

// SolveLower sets x = L⁻¹b, where L is the lower triangle of the n×n matrix l, and b has n rows.
func SolveLower(x, l, b []float64, n int) {
	switch {
	case len(b) == 0:
	case len(b) == n:
		forward(x[:n], l, b)
	default:
		solveColumns(x, l, b, n, false)
	}
}

// SolveTransposed sets x = L⁻ᵀb, where L is the lower triangle of the n×n matrix l, and b has n rows.
func SolveTransposed(x, l, b []float64, n int) {
	switch {
	case len(b) == 0:
	case len(b) == n:
		backward(x[:n], l, b)
	default:
		solveColumns(x, l, b, n, true)
	}
}

// forward solves for one column. Until an unknown is found, x holds what earlier bands add to its row.
func forward(x, l, b []float64) {
	n := len(x)
	clear(x)
	for start := 0; start < n; {
		end := start + band
		if n-end < band {
			end = n
		}
		if start > 0 {
			vec.MatTVec(x[start:end], l[start*n:], n, x[:start])
		}
		for i := start; i < end; i++ {
			rest, known := b[i]-x[i], x[start:i]
			for k, v := range l[i*n+start:][:len(known)] {
				rest -= v * known[k]
			}
			x[i] = rest * (1 / l[i*n+i]) // the division need not wait for rest
		}
		start = end
	}
}

// backward is forward for Lᵀ.
func backward(x, l, b []float64) {
	n := len(x)
	clear(x)
	for end := n; end > 0; {
		start := max(0, end-band) / band * band
		for i := end - 1; i >= start; i-- {
			rest := b[i] - x[i]
			for k := end - 1; k > i; k-- {
				rest -= l[k*n+i] * x[k]
			}
			x[i] = rest * (1 / l[i*n+i])
		}
		if start > 0 {
			vec.MatVec(x[:start], l[start*n:], n, x[start:end])
		}
		end = start
	}
}

// solveColumns substitutes whole rows, one panel of columns after another.
func solveColumns(x, l, b []float64, n int, transposed bool) {
	columns := len(b) / n
	panel := max(64, panelSize/n&^63)
	for start := 0; start < columns; start += panel {
		width := min(panel, columns-start)
		for known := range n {
			// Row i needs the known rows from row first on, with the weights l[at], l[at+step], ….
			i, first, at, step := known, 0, known*n, 1
			if transposed {
				i = n - 1 - known
				first, at, step = i+1, (i+1)*n+i, n
			}
			row, rhs, scale := x[i*columns+start:][:width], b[i*columns+start:], 1/l[i*n+i]
			if known == 0 {
				vec.Scale(row, scale, rhs)
				continue
			}
			rows := x[first*columns+start:]
			if known == 1 {
				vec.Linear2(row, 0, scale, rhs, -scale*l[at], rows)
				continue
			}
			vec.Scale(row, -1, rhs)
			if transposed {
				addRows(row, rows, columns, l[at:], step, known)
			} else {
				vec.MatVec(row, rows, columns, l[at:][:known])
			}
			vec.Scale(row, -scale, row)
		}
	}
}
