package dynamics

import (
	"encoding/binary"
	"math/rand/v2"
)

// NewStream returns the generator of one chain. The seed and the chain's
// number are hashed together, so that no two pairs have related streams.
func NewStream(seed uint64, chain int) *rand.PCG {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(chain))
	hash := rand.NewChaCha8(key)
	return rand.NewPCG(hash.Uint64(), hash.Uint64())
}
