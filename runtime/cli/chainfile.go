package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/mcgen-dev/mcgen/runtime/internal/checkpoint"
	"github.com/mcgen-dev/mcgen/runtime/internal/durable"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
)

// A chainFile writes one chain, and is its mcmc.Keeper.
//
// The draws grow in chain-N.csv.part, and chain-N.checkpoint says how many of them count and
// what state follows those. The draws reach the disk before the checkpoint does. In the end the
// checkpoint goes into the file's closing comments, and the file is renamed to chain-N.csv. So a
// short run writes nothing but that, and a chain-N.csv is always whole.
type chainFile struct {
	out *output
	id  int // from 1
	resumption

	start   mcmc.Start
	file    *handle // nil unless it is open
	path    string  // where that is now
	writer  *stancsv.Writer
	written int // draws passed to add

	latest       *checkpoint.Checkpoint // nil before the first that follows a draw
	checkpointed bool                   // chain-N.checkpoint exists
	due          atomic.Bool
	timer        *time.Timer
}

// A handle lets the file under a writer be opened again.
type handle struct{ *os.File }

func (c *chainFile) name(ext string) string { return filepath.Join(c.out.dir, chainName(c.id, ext)) }

// begin is the chain's share of Options.Stream. Writing between draws costs a short run 3% more,
// so draws that all stay in memory are written only at checkpoints.
func (c *chainFile) begin(start mcmc.Start) mcmc.Sink {
	if c.start = start; start.Options.Stride() == 1 {
		return nil
	}
	return func(row []float64, stats mcmc.Stats) error { return c.out.cannotWrite(c.add(row, stats)) }
}

func (c *chainFile) add(row []float64, stats mcmc.Stats) error {
	if c.written++; c.written <= c.kept {
		return nil
	}
	if err := c.open(); err != nil {
		return err
	}
	return c.writer.Add(row, stats)
}

// catchUp writes the draws that were not streamed.
func (c *chainFile) catchUp(chain *mcmc.Chain) error {
	for c.written < chain.Made {
		rowLen := len(chain.Rows) / chain.Made
		if err := c.add(chain.Rows[c.written*rowLen:][:rowLen], chain.Stats[c.written]); err != nil {
			return err
		}
	}
	return c.open()
}

func (c *chainFile) open() error {
	if c.file != nil {
		return nil
	}
	mode := os.O_TRUNC | os.O_CREATE
	if c.path = c.name(partExt); c.kept > 0 {
		mode = 0
	} else if c.source == c.path { // which stays until this has all its draws
		c.path += durable.TempExt
	}
	file, err := os.OpenFile(c.path, os.O_WRONLY|mode, 0o666)
	if err != nil {
		return err
	}
	c.file = &handle{file}
	header := c.out.header
	header.Chain, header.Warmup, header.Variables, header.Scheduled = c.id, c.start.Warmup, c.start.Variables, c.start.Scheduled
	header.Describe(c.start.Options)
	if c.writer, err = stancsv.NewWriter(c.file, header); err != nil || c.kept == 0 {
		return err
	}
	c.writer.Continue(c.mark())
	_, err = c.file.Seek(c.end, io.SeekStart)
	return errors.Join(err, c.file.Truncate(c.end))
}

// Due implements mcmc.Keeper.
func (c *chainFile) Due() bool { return c.due.Load() }

// wait makes a checkpoint due after a time.
func (c *chainFile) wait(interval time.Duration) {
	if c.due.Store(interval == 0); interval > 0 {
		c.timer = time.AfterFunc(interval, func() { c.due.Store(true) })
	}
}

// Save implements mcmc.Keeper.
func (c *chainFile) Save(state []byte, chain *mcmc.Chain) error {
	began, o := time.Now(), c.out
	saved := &checkpoint.Checkpoint{Run: o.header.Run, Chain: c.id, Draws: chain.Made, Engine: o.engine, State: state}
	if chain.Made > 0 {
		if err := c.catchUp(chain); err != nil {
			return o.cannotWrite(err)
		}
		saved.CRC32, c.latest = c.writer.Mark().CRC32, saved
	}
	last := chain.Made == o.draws
	if last && !o.durable.Load() && !c.Due() {
		return nil
	}
	if err := c.store(saved); err != nil || last {
		return o.cannotWrite(err)
	}
	if c.wait(o.interval(time.Since(began))); o.pausing.Load() {
		return mcmc.ErrPaused
	}
	return nil
}

func (c *chainFile) store(saved *checkpoint.Checkpoint) error {
	if err := c.out.secure(); err != nil {
		return err
	}
	if saved.Draws > 0 {
		if err := errors.Join(c.writer.Flush(), c.file.Sync()); err != nil {
			return err
		}
		if err := c.takePartName(); err != nil {
			return err
		}
	}
	c.checkpointed = true // even if only the last step fails
	return durable.WriteFile(c.name(stancsv.CheckpointExt), saved.Head(), saved.State)
}

// takePartName puts a file that was written anew in the place of the one that it was copied from.
func (c *chainFile) takePartName() error {
	part := c.name(partExt)
	if c.path == part {
		return nil
	}
	end, err := c.file.Seek(0, io.SeekCurrent)
	if err = errors.Join(err, c.file.Close()); err != nil { // Windows renames no open file
		return err
	}
	if err := durable.Rename(c.path, part); err != nil {
		return err
	}
	c.path = part
	reopened, err := os.OpenFile(part, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	c.file.File = reopened
	_, err = reopened.Seek(end, io.SeekStart)
	return err
}

// publish ends the file and gives it its final name, if it has anything new.
func (c *chainFile) publish(chain *mcmc.Chain) error {
	whole := c.name(".csv")
	if chain.Made == 0 || chain.Made < c.mark().Draws {
		return nil
	}
	if c.source == whole && chain.Made == c.mark().Draws {
		return c.removeUnfinished()
	}
	if err := c.catchUp(chain); err != nil {
		return err
	}
	var closing []byte
	if c.latest != nil {
		closing = append(c.latest.Head(), c.latest.State...)
	}
	err, rename := c.writer.FinishChain(*chain, closing), os.Rename
	if err == nil && c.out.durable.Load() {
		err, rename = errors.Join(c.out.secure(), c.file.Sync()), durable.Rename
	}
	if err := errors.Join(err, c.file.Close()); err != nil {
		return err
	}
	if err := rename(c.path, whole); err != nil {
		return err
	}
	if c.file = nil; c.latest == nil {
		return nil
	}
	return c.removeUnfinished()
}

// removeUnfinished removes what the whole file has made needless.
func (c *chainFile) removeUnfinished() error {
	if !c.checkpointed && !c.leftovers {
		return nil
	}
	for _, ext := range []string{stancsv.CheckpointExt, partExt, stancsv.CheckpointExt + durable.TempExt, partExt + durable.TempExt} {
		if err := os.Remove(c.name(ext)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// close removes draws that no checkpoint counts.
func (c *chainFile) close() {
	if c.timer != nil {
		c.timer.Stop()
	}
	if c.file == nil {
		return
	}
	_ = c.file.Close() // all that counts was synced
	if !c.checkpointed || c.path != c.name(partExt) {
		_ = os.Remove(c.path) // a leftover is untidy but harmless
	}
	c.file = nil
}
