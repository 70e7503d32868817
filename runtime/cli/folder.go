package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/inputs"
	"github.com/mcgen-dev/mcgen/runtime/internal/durable"
	"github.com/mcgen-dev/mcgen/runtime/internal/lock"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
)

// What an output folder holds besides whole chain files and the inputs.
const (
	lockFile = ".mcgen-lock"
	partExt  = ".csv.part" // the draws of an unfinished chain
)

// Byte N of the lock file stands for chain N. The gate is held while a process examines or rearranges the folder.
var (
	gate      = lock.Range{Start: 0, Len: 1}
	allChains = lock.Range{Start: 1, Len: 1 << 30}
)

// A folder is an output folder, of which this process holds one chain or all.
type folder struct {
	dir     string
	chain   int // 0 for all
	lock    *lock.File
	created bool
	open    bool // the gate has been released
}

// lockFolder returns with the gate held.
func lockFolder(dir string, chain int) (_ *folder, err error) {
	f := &folder{dir: dir, chain: chain, created: os.Mkdir(dir, 0o777) == nil}
	if !f.created {
		_, err := os.Stat(dir)
		f.created = errors.Is(err, fs.ErrNotExist)
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return nil, cannotWrite(dir, err)
		}
	}
	if f.lock, err = lock.Open(filepath.Join(dir, lockFile), gate); err != nil {
		return nil, cannotWrite(dir, err)
	}
	own, what := allChains, "to"
	if chain > 0 {
		own, what = lock.Range{Start: int64(chain), Len: 1}, fmt.Sprintf("chain %d of", chain)
	}
	if taken, err := f.lock.Try(own); !taken {
		busy := fmt.Errorf("another run is writing %s %s; wait for it to end, or choose another folder", what, dir)
		if err != nil {
			busy = cannotWrite(dir, err)
		}
		return nil, errors.Join(busy, f.lock.Close())
	}
	return f, nil
}

// openGate lets other processes in.
func (f *folder) openGate() error {
	f.open = true
	return f.lock.Release(gate)
}

// alone reports whether no other process holds a chain. The gate must be held.
func (f *folder) alone() bool {
	if f.chain == 0 {
		return true
	}
	own := int64(f.chain)
	for _, others := range []lock.Range{{Start: 1, Len: own - 1}, {Start: own + 1, Len: allChains.Len}} {
		if others.Len == 0 {
			continue
		}
		if taken, _ := f.lock.Try(others); !taken || f.lock.Release(others) != nil {
			return false
		}
	}
	return true
}

// abandon removes a run that has saved nothing, and then the folder too if this process made it.
func (f *folder) abandon(run string) {
	if f.open && f.lock.Wait(gate) != nil || !f.alone() { // on Windows a process would wait for itself
		return
	}
	// What fails to go is untidy but harmless.
	if found, err := survey(run); err != nil || found.holdsWork() || removeRun(run) != nil {
		return
	}
	if run != f.dir {
		_ = os.Remove(run)
	} else if f.created {
		_ = os.Remove(filepath.Join(f.dir, lockFile))
		_ = os.Remove(f.dir)
	}
}

// contents is what a folder holds of a run.
type contents struct {
	whole, checkpoints  map[int]bool // by chain
	names               []string     // of all the chains' files
	inputs, next, ready bool
}

func (c contents) holdsWork() bool { return len(c.whole)+len(c.checkpoints) > 0 }

func survey(dir string) (contents, error) {
	c := contents{whole: map[int]bool{}, checkpoints: map[int]bool{}}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		c.inputs, c.next, c.ready = c.inputs || name == inputs.Folder, c.next || name == stancsv.NextFolder, c.ready || name == stancsv.ReadyFolder
		stem, _, _ := strings.Cut(strings.TrimPrefix(name, "chain-"), ".")
		chain, _ := strconv.Atoi(stem)
		switch name {
		case stancsv.ChainFile(chain):
			c.whole[chain] = true
		case chainName(chain, stancsv.CheckpointExt):
			c.checkpoints[chain] = true
		case chainName(chain, partExt), chainName(chain, partExt+durable.TempExt), chainName(chain, stancsv.CheckpointExt+durable.TempExt):
		default:
			continue
		}
		c.names = append(c.names, name)
	}
	return c, err
}

func chainName(chain int, ext string) string { return "chain-" + strconv.Itoa(chain) + ext }

// removeRun leaves all other files alone. The inputs go first, without which the rest cannot be resumed.
func removeRun(dir string) error {
	found, err := survey(dir)
	if err == nil && found.inputs {
		err = inputs.Remove(dir)
	}
	for _, name := range found.names {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	return err
}

// promote puts the run in stancsv.NextFolder in the place of the earlier one. The folder never
// holds files of both, and if the process is killed here, the next one completes the change.
func (f *folder) promote() error {
	if err := removeRun(f.dir); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(f.dir, stancsv.NextFolder), filepath.Join(f.dir, stancsv.ReadyFolder)); err != nil {
		return err
	}
	return f.unpackReady()
}

func (f *folder) unpackReady() error {
	ready := filepath.Join(f.dir, stancsv.ReadyFolder)
	entries, err := os.ReadDir(ready)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(ready, entry.Name()), filepath.Join(f.dir, entry.Name())))
	}
	if err != nil {
		return err
	}
	return os.Remove(ready)
}

// A writeError is a fault of the disk, and not of the model or the options.
type writeError struct {
	dir string
	err error
}

func (e writeError) Error() string { return fmt.Sprintf("cannot write draws to %s: %v", e.dir, e.err) }
func (e writeError) Unwrap() error { return e.err }

func cannotWrite(dir string, err error) error {
	if err == nil {
		return nil
	}
	return writeError{dir, err}
}
