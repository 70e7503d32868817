package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcgen-dev/mcgen/runtime/datafile"
	"github.com/mcgen-dev/mcgen/runtime/inputs"
	"github.com/mcgen-dev/mcgen/runtime/internal/checkpoint"
	"github.com/mcgen-dev/mcgen/runtime/internal/durable"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
)

// An output is this process's share of the run in an output folder.
type output struct {
	flags  *Flags
	folder *folder
	dir    string // of the run: the folder's own, or its stancsv.NextFolder
	found  contents
	run    *inputs.Manifest // nil if dir has none yet

	header stancsv.Header // what all the chains share
	engine checkpoint.Engine
	draws  int
	chains []*chainFile

	durable atomic.Bool // the run has had a checkpoint or replaces another, so it is worth waiting for the disk
	synced  func() error
	pausing atomic.Bool
}

// openOutput locks the folder, and settles which run is meant. With --resume, that gives the flags which were left out.
func openOutput(flags *Flags, checkout string) (*output, error) {
	folder, err := lockFolder(flags.out, flags.chainID)
	if err != nil {
		return nil, err
	}
	o := &output{flags: flags, folder: folder, dir: flags.out, engine: checkpoint.ThisEngine(checkout)}
	if err = o.chooseRun(); err == nil && flags.resume && o.run != nil {
		err = flags.adopt(o.run)
	}
	if err != nil {
		o.close()
		return nil, err
	}
	return o, nil
}

func (o *output) chooseRun() error {
	f, next := o.flags, filepath.Join(o.dir, stancsv.NextFolder)
	found, err := survey(o.dir)
	if err == nil && found.ready {
		if err = o.folder.unpackReady(); err == nil {
			found, err = survey(o.dir)
		}
	}
	if err != nil {
		return o.cannotWrite(err)
	}
	if found.next {
		begun, err := survey(next)
		_, unreadable := inputs.ReadManifest(next)
		switch {
		case err != nil:
			return err
		case f.force, errors.Is(unreadable, inputs.ErrAbsent), !begun.holdsWork() && (!f.resume || unreadable != nil):
			if err := errors.Join(removeRun(next), os.Remove(next)); err != nil {
				return o.cannotWrite(err)
			}
		case !f.resume || f.chainID > 0:
			return fmt.Errorf("%s holds an unfinished run that is to replace its draws; finish that with --resume and no --chain-id, or remove %s", o.dir, next)
		default:
			o.dir, found = next, begun
		}
	}
	mine := func(chains map[int]bool) bool { return f.chainID == 0 && len(chains) > 0 || chains[f.chainID] }
	switch {
	case f.force && found.holdsWork():
		o.dir = next
		return o.cannotWrite(os.Mkdir(next, 0o777))
	case f.resume:
	case mine(found.checkpoints):
		return fmt.Errorf("%s holds an unfinished run; add --resume to finish it%s, or choose another folder", o.dir, f.orForce())
	case mine(found.whole):
		return fmt.Errorf("%s already holds draws; add --resume to extend them%s, or choose another folder", o.dir, f.orForce())
	}
	if o.found = found; !found.inputs && len(found.names) == 0 {
		return nil
	}
	o.run, err = inputs.ReadManifest(o.dir)
	if (err != nil || !f.resume) && !found.holdsWork() && o.folder.alone() { // begun, but with nothing to lose
		o.run, o.found = nil, contents{}
		return o.cannotWrite(removeRun(o.dir))
	}
	return err
}

// begin stores what is being fitted, or holds it against what was, and sets the options to save the chains.
// It fails now, rather than after sampling, if they could not be saved.
func (o *output) begin(model posterior, modelJSON []byte, options *mcmc.Options) error {
	data, err := datafile.Digest(model.data)
	if err != nil {
		return err
	}
	run := &inputs.Manifest{Mcgen: o.engine.Mcgen, Model: modelDigest(model, modelJSON), Data: data, Options: o.flags.record(*options)}
	if o.run == nil {
		err = o.storeInputs(run, model, modelJSON)
	} else {
		err = o.checkSame(run, model)
	}
	if err != nil {
		return err
	}
	o.header = stancsv.Header{Model: model.Name(), Data: data, Definition: o.run.Model, Run: runDigest(o.run), Chains: o.flags.options.Chains}
	o.draws, o.synced = options.Draws, sync.OnceValue(o.syncInputs)
	o.durable.Store(o.dir != o.folder.dir)
	for i := range options.Chains {
		chain := &chainFile{out: o, id: options.FirstChain + i + 1}
		if err := chain.resume(o.found); err != nil {
			return err
		}
		o.chains = append(o.chains, chain)
		o.durable.Store(o.durable.Load() || chain.from != nil)
	}
	if run.Options["draws"] != o.run.Options["draws"] {
		o.run.Options = run.Options
		err = o.run.Update(o.dir)
	}
	if err := errors.Join(err, o.folder.openGate()); err != nil {
		return o.cannotWrite(err)
	}
	for _, chain := range o.chains {
		chain.wait(o.interval(0))
	}
	first := options.FirstChain
	options.Keeper = func(chain int) mcmc.Keeper { return o.chains[chain-first] }
	options.Stream = func(start mcmc.Start) (mcmc.Sink, error) { return o.chains[start.Chain-first].begin(start), nil }
	return nil
}

func (o *output) storeInputs(run *inputs.Manifest, model posterior, modelJSON []byte) error {
	// Not the files themselves: their other columns may not be meant to travel with the draws.
	data, err := datafile.MarshalJSON(model.data)
	if err != nil {
		return err
	}
	o.run = run
	if err := inputs.Store(o.dir, run, modelJSON, data); err != nil {
		o.folder.abandon(o.dir)
		return o.cannotWrite(err)
	}
	return nil
}

func (o *output) checkSame(run *inputs.Manifest, model posterior) error {
	if run.Model != o.run.Model { // an earlier version may have made another digest of the same model
		if stored, _ := inputs.Model(o.dir); stored != nil && modelDigest(model, stored) == run.Model {
			run.Model = o.run.Model
		}
	}
	differences := changes(o.run, run)
	if len(differences) == 0 {
		return nil
	}
	// Versions and processors spell one model in different ways, which cannot be told from a change.
	remedy := ""
	if stored := o.run.ModelPath(o.dir); run.Model != o.run.Model && stored != "" {
		remedy = "\nto go on with the model as it was, name " + stored + " in place of its Go file"
	}
	verb := "resume"
	if !o.flags.resume {
		verb = "add a chain to"
	}
	return fmt.Errorf("cannot %s the run in %s: %s%s", verb, o.dir, strings.Join(differences, "; "), remedy)
}

// interval is the time until a chain's next checkpoint, given how long its last one took.
func (o *output) interval(took time.Duration) time.Duration {
	const workPerSave = 50
	if o.flags.set.Changed("checkpoint-every") {
		return o.flags.checkpointEvery
	}
	return max(o.flags.checkpointEvery, workPerSave*took)
}

// secure puts on the disk all that a checkpoint depends on, other than its draws.
func (o *output) secure() error {
	o.durable.Store(true)
	return o.synced()
}

func (o *output) syncInputs() error {
	err := errors.Join(o.run.Sync(o.dir), durable.SyncDir(o.dir))
	if o.dir != o.folder.dir || o.folder.created {
		err = errors.Join(err, durable.SyncDir(filepath.Dir(filepath.Clean(o.dir))))
	}
	return err
}

// pause has each chain save its state and stop, once its iteration is over.
func (o *output) pause() {
	o.pausing.Store(true)
	for _, chain := range o.chains {
		chain.due.Store(true)
	}
}

// finish ends the files of the chains. A run that is cut short does not replace an earlier one.
func (o *output) finish(trace *mcmc.Trace, complete bool) error {
	for i, chain := range o.chains {
		if err := chain.publish(&trace.Chains()[i]); err != nil {
			return o.cannotWrite(err)
		}
	}
	if o.dir == o.folder.dir || !complete {
		return nil
	}
	err := o.folder.promote()
	if o.dir = o.folder.dir; err == nil && o.durable.Load() {
		err = durable.SyncDir(o.dir)
	}
	return o.cannotWrite(err)
}

// abandon takes back what a run that cannot work has left, unless any of it is worth keeping.
func (o *output) abandon() {
	o.closeChains()
	o.folder.abandon(o.dir)
}

func (o *output) closeChains() {
	for _, chain := range o.chains {
		chain.close()
	}
}

func (o *output) close() {
	o.closeChains()
	_ = o.folder.lock.Close() // the process is about to end, which frees it too
}

func (o *output) cannotWrite(err error) error { return cannotWrite(o.folder.dir, err) }
