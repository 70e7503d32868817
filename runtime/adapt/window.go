package adapt

import (
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

// WindowLimit is the most draws that a warm-up holds, each a position and a gradient.
const WindowLimit = 1000

// A window holds the latest draws, oldest first.
type window struct {
	positions, gradients [][]float64
	spare                [][]float64 // of forgotten draws, for reuse
}

func (w *window) len() int { return len(w.positions) }

func (w *window) add(p *dynamics.Point) {
	w.keepLatest(WindowLimit - 1)
	w.positions = append(w.positions, w.copyOf(p.Position))
	w.gradients = append(w.gradients, w.copyOf(p.Gradient))
}

func (w *window) copyOf(x []float64) []float64 {
	last := len(w.spare) - 1
	if last < 0 {
		return slices.Clone(x)
	}
	reused := w.spare[last]
	w.spare = w.spare[:last]
	copy(reused, x)
	return reused
}

func (w *window) keepLatest(n int) {
	if old := w.len() - n; old > 0 {
		w.spare = append(append(w.spare, w.positions[:old]...), w.gradients[:old]...)
		w.positions, w.gradients = slices.Delete(w.positions, 0, old), slices.Delete(w.gradients, 0, old)
	}
}

// moments returns each coordinate's mean and variance over the rows. The
// variance of a constant is exactly 0.
func moments(rows [][]float64, scratch *Scratch) (mean, variance []float64) {
	dim, share := len(rows[0]), 1/float64(len(rows))
	mean, variance = scratch.take(dim), scratch.take(dim)
	deviation := scratch.take(dim)
	for _, row := range rows {
		vec.Sub(deviation, row, rows[0])
		vec.AddScaled(mean, mean, share, deviation)
		vec.MulAdd(variance, variance, share, deviation, deviation)
	}
	vec.MulAdd(variance, variance, -1, mean, mean)
	vec.Add(mean, mean, rows[0])
	return mean, variance
}

func (w *window) differsFromLatest(position []float64) bool {
	return w.len() == 0 || !slices.Equal(w.positions[w.len()-1], position)
}
