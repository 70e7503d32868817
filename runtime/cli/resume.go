package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/internal/checkpoint"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
)

// A resumption is where a chain goes on from. The zero value starts it afresh.
type resumption struct {
	from      *checkpoint.Checkpoint
	source    string // the file of the draws before that, if there are any
	kept      int    // those of them that need not be written again: all or none
	end       int64  // where they end in that file
	leftovers bool   // an earlier process left files of this chain
}

func (r *resumption) mark() stancsv.Mark {
	if r.from == nil {
		return stancsv.Mark{}
	}
	return stancsv.Mark{Draws: r.from.Draws, CRC32: r.from.CRC32}
}

// State implements mcmc.Keeper.
func (r *resumption) State() []byte {
	if r.from == nil {
		return nil
	}
	return r.from.State
}

// Replay implements mcmc.Keeper.
func (r *resumption) Replay(sink mcmc.Sink) error {
	return stancsv.Replay(r.source, r.from.Draws, sink)
}

// resume takes up the later of a chain's two checkpoints: the one in its whole file, and the one beside its unfinished file.
func (c *chainFile) resume(found contents) error {
	c.checkpointed = found.checkpoints[c.id]
	c.leftovers = slices.ContainsFunc(found.names, func(name string) bool { return strings.HasPrefix(name, chainName(c.id, ".")) })
	for _, place := range []struct {
		exists       bool
		path, source string
		read         func(string) ([]byte, error)
	}{
		{found.whole[c.id], c.name(".csv"), c.name(".csv"), stancsv.Checkpoint},
		{c.checkpointed, c.name(stancsv.CheckpointExt), c.name(partExt), os.ReadFile},
	} {
		if !place.exists {
			continue
		}
		stored, err := place.read(place.path)
		if err != nil {
			return c.unusable(err)
		}
		if stored == nil { // the chain was cut off before it could make one
			continue
		}
		saved, err := checkpoint.Parse(stored)
		if err != nil {
			return c.unusable(fmt.Errorf("%s: %w", place.path, err))
		}
		if saved.Run != c.out.header.Run || saved.Chain != c.id {
			return c.unusable(fmt.Errorf("%s belongs to another run or chain", place.path))
		}
		if c.from == nil || saved.Draws > c.from.Draws {
			c.from, c.source = saved, place.source
		}
	}
	if c.from == nil {
		return nil
	}
	if err := c.checkEngine(); err != nil {
		return err
	}
	return c.locateDraws()
}

func (c *chainFile) checkEngine() error {
	o := c.out
	changes := c.from.Engine.Changes(o.engine)
	if len(changes) == 0 || c.from.Draws >= o.draws {
		return nil
	}
	if !o.flags.inexact {
		return fmt.Errorf("cannot resume chain %d of %s with the draws of an unbroken run: %s\nadd --inexact to go on with other draws, which are just as valid",
			c.id, o.dir, strings.Join(changes, "; "))
	}
	if c.from.Draws == 0 && c.from.Engine.Mcgen != o.engine.Mcgen {
		c.from = nil // versions do not share the state of a warm-up
	}
	return nil
}

func (c *chainFile) locateDraws() error {
	mark := c.mark()
	if mark.Draws == 0 {
		c.source = ""
		return nil
	}
	if mark.Draws > c.out.draws {
		return fmt.Errorf("cannot resume %s: chain %d has %d draws already, and --draws is %d", c.out.dir, c.id, mark.Draws, c.out.draws)
	}
	end, planned, err := stancsv.Locate(c.source, mark)
	if err != nil {
		return c.unusable(err)
	}
	// A whole file is never changed, and a header has no room to grow: either is copied, if there are draws to add.
	if whole := c.source == c.name(".csv"); whole && mark.Draws == c.out.draws || !whole && planned == c.out.draws {
		c.kept, c.end = mark.Draws, end
	}
	c.latest = c.from
	return nil
}

func (c *chainFile) unusable(err error) error {
	return fmt.Errorf("cannot resume chain %d: %w\nremove %s to draw that chain again", c.id, err, c.name(".*"))
}
