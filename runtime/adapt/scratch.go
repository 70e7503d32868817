package adapt

import "github.com/mcgen-dev/mcgen/runtime/vec"

// Scratch is the working memory of one chain's refits. Warm-ups that run in turn can share it:
// on a small model, touching fresh memory costs as much as the algebra. The zero value is ready.
type Scratch struct {
	block []float64
	used  int
}

// take returns n zeros, which last until the next reset.
func (s *Scratch) take(n int) []float64 {
	if s.used+n > len(s.block) {
		s.block, s.used = vec.Make(3*len(s.block)/2+2*n), 0
	}
	taken := s.block[s.used:][:n:n]
	s.used += n
	clear(taken)
	return taken
}

func (s *Scratch) reset() { s.used = 0 }
