package vec

import "os"

// An isa is a set of kernels. Each needs more of the processor than the one before.
type isa uint8

const (
	portable isa = iota
	avx2
	avx512
)

var isaNames = [...]string{portable: "portable", avx2: "avx2", avx512: "avx512"}

// active is settled at start-up. Every assembly kernel checks it on entry.
var active = capped(supported(), os.Getenv("MCGEN_VEC"))

// capped lowers best to the set named limit, if there is one of that name.
func capped(best isa, limit string) isa {
	for set := range best {
		if isaNames[set] == limit {
			return set
		}
	}
	return best
}

// Path names the kernels in use: "avx512", "avx2" or "portable". They are the best that the
// processor has, or no better than the environment variable MCGEN_VEC named at start-up.
func Path() string { return isaNames[active] }
