package stancsv

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"sync/atomic"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// CheckpointExt ends the name of an unfinished chain's checkpoint. A finished file holds its own.
const CheckpointExt = ".checkpoint"

// A run that is to replace an earlier one works in NextFolder, inside the output folder. That
// becomes ReadyFolder once the earlier run is gone, and is then emptied into its place.
const (
	NextFolder  = "mcgen-next"
	ReadyFolder = "mcgen-ready"
)

const checkpointKey = "# mcgen_checkpoint = "

// A Mark describes the first draws of a chain, whatever header stands before them.
type Mark struct {
	Draws int
	CRC32 uint32 // of their lines
}

// Checkpoint returns the checkpoint that FinishChain put in a file, or nil.
func Checkpoint(path string) (checkpoint []byte, err error) {
	_, err = eachLine(path, func(line []byte, _ bool) (err error) {
		if encoded, ok := bytes.CutPrefix(line, []byte(checkpointKey)); ok {
			checkpoint, err = base64.StdEncoding.AppendDecode(nil, encoded)
		}
		if err != nil {
			return fmt.Errorf("the checkpoint is damaged: %w", err)
		}
		return nil
	})
	return checkpoint, err
}

// Locate checks that a file, finished or not, begins with the draws of a mark, which must be at least one.
// It returns the offset of their end, and the number of draws that the header plans.
func Locate(path string, mark Mark) (end int64, planned int, err error) {
	f, found := newFile(path, new(atomic.Int64)), Mark{}
	newline := []byte("\n")
	end, err = eachLine(path, func(line []byte, ended bool) error {
		if f.places == nil || len(line) == 0 || line[0] == '#' || !ended {
			return f.readLine(line, ended)
		}
		found.CRC32 = crc32.Update(crc32.Update(found.CRC32, crc32.IEEETable, line), crc32.IEEETable, newline)
		if found.Draws++; found.Draws == mark.Draws {
			return errEnough
		}
		return nil
	})
	if err == nil && found != mark {
		err = fmt.Errorf("%s has been changed or cut short since its first %d draws were written", path, mark.Draws)
	}
	return end, f.thinned("num_samples"), err
}

// Replay gives the sink the first draws of a file, finished or not, one at a time.
func Replay(path string, draws int, sink mcmc.Sink) error {
	f := newFile(path, new(atomic.Int64))
	var refusal error
	_, err := eachLine(path, func(line []byte, ended bool) error {
		if err := f.readLine(line, ended); err != nil || len(f.chain.Stats) == 0 {
			return err
		}
		refusal = sink(f.chain.Rows, f.chain.Stats[0])
		f.chain.Rows, f.chain.Stats = f.chain.Rows[:0], f.chain.Stats[:0]
		if draws--; draws == 0 || refusal != nil {
			return errEnough
		}
		return nil
	})
	if err != nil {
		return err
	}
	return refusal
}
