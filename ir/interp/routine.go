package interp

import (
	"math"
	"slices"

	"github.com/mcgen-dev/mcgen/ir"
)

func (s *scope) call(n *ir.Node) {
	call := n.Call()
	for batch := range s.each(call.Batch) {
		args := make([][]float64, len(n.Args))
		for i, a := range n.Args {
			for p := range s.Points(batch, call.In[i]) {
				args[i] = append(args[i], s.at(a, p))
			}
		}
		for k, values := range s.routine(n, args) {
			for p := range s.Points(batch, call.Out[k]) {
				s.store(n, k, p, values[s.offset(p, call.Out[k])])
			}
		}
	}
}

func (s *scope) routine(n *ir.Node, args [][]float64) [][]float64 {
	if n.Op == ir.External || n.Op == ir.ExternalGradient {
		grads := make([][]float64, len(args))
		for i, a := range args {
			grads[i] = make([]float64, len(a))
		}
		if value := s.Externals[n.Slot](args, grads); n.Op == ir.External {
			return [][]float64{{value}}
		}
		return grads
	}
	size := s.Size(n.Shapes[0][0])
	switch n.Op {
	case ir.Cholesky:
		return [][]float64{cholesky(args[0], size)}
	case ir.CholeskyPullback:
		return [][]float64{choleskyPullback(args[0], args[1], size)}
	}
	return [][]float64{solve(args[0], args[1], size, n.Op == ir.SolveTransposed)}
}

func cholesky(a []float64, n int) []float64 {
	l := make([]float64, n*n)
	for i := range n {
		for j := range i + 1 {
			rest := (a[i*n+j] + a[j*n+i]) / 2
			for k := range j {
				rest -= l[i*n+k] * l[j*n+k]
			}
			switch {
			case j < i:
				l[i*n+j] = rest / l[j*n+j]
			case rest > 0:
				l[i*n+i] = math.Sqrt(rest)
			default:
				return slices.Repeat([]float64{math.NaN()}, n*n)
			}
		}
	}
	return l
}

// choleskyPullback runs the steps of cholesky backward.
func choleskyPullback(l, adjoint []float64, n int) []float64 {
	dl, da := slices.Clone(adjoint), make([]float64, n*n)
	for i := n - 1; i >= 0; i-- {
		for j := i; j >= 0; j-- {
			rest := dl[i*n+j] / l[j*n+j]
			if j < i {
				dl[j*n+j] -= rest * l[i*n+j]
			} else {
				rest /= 2
			}
			for k := range j {
				dl[i*n+k] -= rest * l[j*n+k]
				dl[j*n+k] -= rest * l[i*n+k]
			}
			da[i*n+j] += rest / 2
			da[j*n+i] += rest / 2
		}
	}
	return da
}

// solve substitutes forward through l, or backward through its transpose.
func solve(l, b []float64, n int, transposed bool) []float64 {
	x := slices.Clone(b)
	for step := range n {
		columns := len(b) / n
		i, known := step, func(j int) (row int, entry float64) { return j, l[step*n+j] }
		if transposed {
			i = n - 1 - step
			known = func(j int) (int, float64) { return n - 1 - j, l[(n-1-j)*n+i] }
		}
		for c := range columns {
			for j := range step {
				row, entry := known(j)
				x[i*columns+c] -= entry * x[row*columns+c]
			}
			x[i*columns+c] /= l[i*n+i]
		}
	}
	return x
}
