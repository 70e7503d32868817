// Package checkpoint is the stored form of a chain's state: the state itself, the
// run and the draws that it belongs to, and what computed it.
package checkpoint

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/mcgen-dev/mcgen/runtime/internal/tape"
)

// The form is magic, a version of one byte, a CRC-32 of the rest, the fields as a tape, and the state.
const (
	magic   = "mcgen checkpoint"
	version = 1
)

// A Checkpoint is where one chain has got to.
type Checkpoint struct {
	Run    string // a digest of the model, the data and the options
	Chain  int    // from 1
	Draws  int    // made so far
	CRC32  uint32 // of their lines
	Engine Engine
	State  []byte // as an mcmc.Keeper is given it
}

func (c *Checkpoint) sync(t *tape.Tape) {
	t.Strings(&c.Run, &c.Engine.Mcgen, &c.Engine.Go, &c.Engine.Processor, &c.Engine.VectorPath)
	tape.Counts(t, &c.Chain, &c.Draws)
	tape.Counts(t, &c.CRC32)
}

// Head returns what is stored before the state, which can be too large to copy lightly.
func (c *Checkpoint) Head() []byte {
	fields := new(tape.Tape)
	c.sync(fields)
	sum := crc32.Update(crc32.ChecksumIEEE(fields.Recorded()), crc32.IEEETable, c.State)
	return append(binary.LittleEndian.AppendUint32(append([]byte(magic), version), sum), fields.Recorded()...)
}

// Parse reads a head and the state that follows it, whose memory the result shares.
func Parse(stored []byte) (*Checkpoint, error) {
	damaged := errors.New("the checkpoint is damaged")
	stored, ok := bytes.CutPrefix(stored, []byte(magic))
	switch {
	case !ok || len(stored) < 5 || stored[0] == 0:
		return nil, damaged
	case stored[0] > version:
		return nil, fmt.Errorf("the checkpoint has format %d, which needs a newer mcgen", stored[0])
	case binary.LittleEndian.Uint32(stored[1:]) != crc32.ChecksumIEEE(stored[5:]):
		return nil, damaged
	}
	c, t := new(Checkpoint), tape.Play(stored[5:])
	c.sync(t)
	if c.State = t.Rest(); len(c.State) == 0 {
		return nil, damaged
	}
	return c, nil
}
