package nuts

import "github.com/mcgen-dev/mcgen/runtime/dynamics"

// Resize implements dynamics.Resizer.
func (k *Kernel) Resize(dim int) {
	if dim == len(k.gap) {
		return
	}
	k.gap = k.gap[:dim]
	for _, points := range [...][]*dynamics.Point{k.firsts, k.lasts, k.ends[:], {k.candidate, k.retraced}} {
		for _, p := range points {
			p.Resize(dim)
		}
	}
}
