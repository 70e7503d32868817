package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcgen-dev/mcgen/runtime/inputs"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
)

// An output is a folder for draws. They are written to a staging folder inside
// it, and take the place of earlier ones only when all of them are there.
type output struct {
	dir, staging string
	force        bool
	created      bool // dir did not exist
	keepStaging  bool
	begin        func(mcmc.Start) (mcmc.Sink, error) // opens a chain's file
	writers      map[int]chainWriter                 // by chain, while they are open
}

// openOutput fails now, rather than after sampling, if the draws could not be saved.
func openOutput(dir string, force bool) (*output, error) {
	earlier, err := stancsv.ChainFiles(dir)
	o := &output{dir: dir, force: force, created: errors.Is(err, fs.ErrNotExist)}
	if len(earlier) > 0 && !force {
		return nil, fmt.Errorf("%s already holds draws; add --force to replace them, or choose another folder", dir)
	}
	if o.created {
		err = os.MkdirAll(dir, 0o777)
	}
	if err == nil {
		o.staging, err = os.MkdirTemp(dir, "partial-")
	}
	if err != nil {
		return nil, o.cannotWrite(err)
	}
	return o, nil
}

// close removes whatever was made and holds no draws.
func (o *output) close() {
	for _, w := range o.writers {
		_ = w.file.Close() // the run failed, and the file is about to go
	}
	if !o.keepStaging {
		_ = os.RemoveAll(o.staging) // a leftover is untidy but harmless
	}
	if o.created {
		_ = os.Remove(o.dir) // fails, as it should, unless the folder is empty
	}
}

// save ends the files of the chains, and returns the folder that holds them.
// That is the staging folder if they may not replace what is there: the run was
// cut short, or another has finished first.
func (o *output) save(trace *mcmc.Trace, complete bool) (string, error) {
	if err := o.finishChains(trace); err != nil {
		return "", err
	}
	o.keepStaging = true
	earlier, err := stancsv.ChainFiles(o.dir)
	if len(earlier) > 0 && (!o.force || !complete) {
		return o.staging, nil
	}
	if err == nil {
		err = o.replace(earlier)
	}
	if err != nil {
		return "", fmt.Errorf("cannot move the draws from %s to %s: %w", o.staging, o.dir, err)
	}
	o.keepStaging = false
	return o.dir, nil
}

// replace sets all the earlier files aside first, so the folder never mixes two runs.
func (o *output) replace(earlier []string) error {
	fresh, err := stancsv.ChainFiles(o.staging)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(o.dir, inputs.Folder)); err == nil {
		earlier = append(earlier, inputs.Folder)
	}
	for _, name := range earlier {
		if err := os.Rename(filepath.Join(o.dir, name), filepath.Join(o.staging, "earlier-"+name)); err != nil {
			return err
		}
	}
	for _, name := range append([]string{inputs.Folder}, fresh...) {
		if err := os.Rename(filepath.Join(o.staging, name), filepath.Join(o.dir, name)); err != nil {
			return err
		}
	}
	return nil
}
