package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/corpus"
)

type options struct {
	root       string
	studies    []study
	posteriors []corpus.Posterior
	paths      []string
	seeds      int
	counts     string
	countsOnly bool
}

var errHelp = pflag.ErrHelp

func parseOptions(args []string, help io.Writer) (o options, err error) {
	flags := pflag.NewFlagSet("mcbench", pflag.ContinueOnError)
	flags.SortFlags = false
	data := flags.String("corpus", os.Getenv("MCGEN_CORPUS"), "`folder` that holds NAME/data.json for each posterior; also set by MCGEN_CORPUS")
	models := flags.StringSlice("models", nil, "`names` of the corpus posteriors to measure (default all)")
	flags.IntVar(&o.seeds, "seeds", 0, "`number` of seeds for every posterior (default: each study's own)")
	flags.StringSliceVar(&o.paths, "paths", nil, "gradient, unseen: vector `paths` to time as well, of portable, avx2 and avx512")
	flags.StringVar(&o.counts, "counts", "", "efficiency: `file` of CmdStan's gradient counts, one JSON line a run; missing runs are added")
	flags.BoolVar(&o.countsOnly, "counts-only", false, "efficiency: use the runs that --counts has, and start none")
	flags.StringVar(&o.root, "checkout", ".", "`folder` of mcgen's source")
	flags.Usage = func() { printUsage(help, flags) }
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	switch {
	case o.seeds < 0:
		return o, fmt.Errorf("--seeds is %d, but must be positive", o.seeds)
	case o.countsOnly && o.counts == "":
		return o, errors.New("--counts-only needs --counts")
	}
	if _, err := choose("path", o.paths, []string{"portable", "avx2", "avx512"}, func(path string) string { return path }); err != nil {
		return o, err
	}
	if o.studies, err = choose("study", flags.Args(), studies, func(s study) string { return s.name }); err != nil {
		return o, err
	}
	if flags.NArg() == 0 {
		o.studies = slices.DeleteFunc(o.studies, func(s study) bool { return s.onRequest })
	}
	if o.root, err = filepath.Abs(o.root); err != nil {
		return o, err
	}
	if !slices.ContainsFunc(o.studies, func(s study) bool { return s.readsCorpus }) {
		return o, nil
	}
	if *data == "" {
		return o, errors.New("name the folder of data with --corpus; testdata/corpus/README.md says how to make it")
	}
	o.posteriors, err = findPosteriors(o.root, *data, *models)
	return o, err
}

func (o options) chosen() []corpus.Posterior { return o.posteriors }
func (options) noModels() []corpus.Posterior { return nil }

// benchModel returns a model of testdata/bench, with simulated data.
func (o options) benchModel(name string) corpus.Posterior {
	return corpus.Simulated(name, filepath.Join(o.root, "testdata", "bench", name))
}

func findPosteriors(root, data string, names []string) ([]corpus.Posterior, error) {
	all, err := corpus.List(root, data)
	if err != nil {
		return nil, fmt.Errorf("%w; run from the root of a checkout, or name it with --checkout", err)
	}
	chosen, err := choose("model", names, all, func(p corpus.Posterior) string { return p.Name })
	if err != nil {
		return nil, err
	}
	for _, p := range chosen {
		if _, err := os.Stat(p.DataFile()); err != nil {
			return nil, fmt.Errorf("no data for %s: %w", p.Name, err)
		}
	}
	return chosen, nil
}

// choose returns the items that are named, in their own order, or all if none is.
func choose[T any](kind string, names []string, items []T, nameOf func(T) string) (chosen []T, err error) {
	var known []string
	for _, item := range items {
		known = append(known, nameOf(item))
		if len(names) == 0 || slices.Contains(names, nameOf(item)) {
			chosen = append(chosen, item)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown %s %q; choose from %v", kind, name, known)
		}
	}
	return chosen, nil
}

func printUsage(w io.Writer, flags *pflag.FlagSet) {
	fmt.Fprint(w, "Usage: mcbench [flags] [study...]\n\nStudies (those marked * by default):\n")
	for _, s := range studies {
		mark := "*"
		if s.onRequest {
			mark = " "
		}
		fmt.Fprintf(w, "  %s %-12s %s\n", mark, s.name, s.about)
	}
	fmt.Fprintf(w, "\nFlags:\n%s\nInstall the peers first, with cmd/mcbench/cmdstan/stan setup, cmd/mcbench/numpyro/numpyro setup and cmd/mcbench/arviz/arviz setup;\nthe jump study also needs jags on PATH.\n", flags.FlagUsages())
}

// seedsFor lists the seeds, from 1, for a study that by default takes usual of them, or few for a slow posterior.
func (o options) seedsFor(p corpus.Posterior, usual, few int) (seeds []uint64) {
	count := usual
	if o.seeds > 0 {
		count = o.seeds
	} else if p.Slow {
		count = few
	}
	for seed := range uint64(count) {
		seeds = append(seeds, seed+1)
	}
	return seeds
}
