package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcgen-dev/mcgen/runtime/internal/durable"
	"github.com/mcgen-dev/mcgen/runtime/predict"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// priorFile is where --prior writes in the output folder. A later fit can go beside it.
const priorFile = "prior.csv"

// validatePrior refuses flags that --prior would ignore.
func (f *Flags) validatePrior() error {
	for _, flag := range []string{"warmup", "thin", "init", "keep", "schedule", "sampler", "metric", "target-accept", "max-depth", "steps", "resume", "chain-id", "checkpoint-every"} {
		if f.prior && f.set.Changed(flag) {
			return UsageError(fmt.Sprintf("--prior draws directly, with no sampler, so it does not take --%s", flag))
		}
	}
	return nil
}

// simulatePrior makes as many draws as the chains would have.
func (c command) simulatePrior(bound posterior, seed uint64) error {
	model, err := bound.generated()
	if err != nil {
		return err
	}
	draws := int(min(float64(c.options.Chains)*float64(c.options.Draws), 1<<31-1))
	params, observed, err := predict.Prior[[]float64, []float64](model, draws, seed, slices.Clone, slices.Clone)
	if err != nil {
		return err
	}
	if !c.quiet || !c.set.Changed("seed") {
		fmt.Fprintf(c.stderr, "Simulated the prior of %s: %d draws, seed %d\n", model.Name(), draws, seed)
	}
	c.noteUndrawn(observed.Table)
	if c.out != "" {
		if err := os.MkdirAll(c.out, 0o777); err != nil {
			return err
		}
		if err := writeSimulated(filepath.Join(c.out, priorFile), c.force, model.Name(), seed, params.Table, observed.Table); err != nil {
			return err
		}
	}
	if !c.quiet {
		_, err = fmt.Fprintf(c.stdout, "%v\n\n%v\n", params.Summary(), observed.Summary())
	}
	return err
}

func (c command) noteUndrawn(table *predict.Table) {
	for _, o := range table.Undrawn() {
		fmt.Fprintf(c.stderr, "note: %s: %q is not simulated, since its likelihood, %s, has no way to draw\n", o.Source, o.Name, o.Distribution)
	}
}

// writeSimulated writes tables of equal length side by side, as Stan CSV.
func writeSimulated(path string, force bool, model string, seed uint64, tables ...*predict.Table) (err error) {
	header := stancsv.Header{Model: model, Algorithm: "fixed_param", Engine: "none", Chain: 1, Seed: seed, Draws: tables[0].Len(), Thin: 1, Stats: []string{"lp__"}}
	rows := make([][][]float64, len(tables))
	for i, table := range tables {
		header.Variables, rows[i] = beside(header.Variables, table.Variables()), slices.Collect(table.Rows())
	}
	mode := os.O_EXCL
	if force {
		mode = os.O_TRUNC
	}
	if earlier, absent := os.Lstat(path); force && absent == nil && earlier.Mode().IsRegular() { // it stays until the new one is whole
		final := path
		path = fmt.Sprintf("%s.%d%s", path, os.Getpid(), durable.TempExt)
		defer func() {
			if err == nil {
				err = os.Rename(path, final)
			} else {
				_ = os.Remove(path) // a leftover is untidy but harmless
			}
		}()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists; add --force to replace it, or choose another name", path)
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	w, err := stancsv.NewWriter(file, header)
	if err != nil {
		return err
	}
	var row []float64
	for draw := range header.Draws {
		row = row[:0]
		for _, table := range rows {
			row = append(row, table[draw]...)
		}
		if err := w.Draw([]float64{0}, row); err != nil {
			return err
		}
	}
	return w.Finish()
}

// beside places more variables after the others. An observation that is named like a parameter gains a suffix.
func beside(variables, more []target.Variable) []target.Variable {
	offset := target.RowLen(variables)
	for _, v := range more {
		for slices.ContainsFunc(variables, func(other target.Variable) bool { return other.Name == v.Name }) {
			v.Name += "_observed"
		}
		v.Row = target.Span{Start: offset + v.Row.Start, End: offset + v.Row.End}
		variables = append(variables, v)
	}
	return variables
}
