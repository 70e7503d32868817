package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// Flags are a sampler's options. `mcgen run` parses them too, to find a wrong
// call before it compiles anything.
type Flags struct {
	set                    *pflag.FlagSet
	data                   []string
	init, out              string
	force, quiet, verbose  bool
	prior, resume, inexact bool
	chainID                int
	checkpointEvery        time.Duration
	options                mcmc.Options
}

// AddFlags defines a sampler's flags in set.
func AddFlags(set *pflag.FlagSet) *Flags {
	f := &Flags{set: pflag.NewFlagSet("", pflag.ContinueOnError)}
	own, o := f.set, &f.options
	own.SortFlags = false
	own.StringArrayVar(&f.data, "data", nil, "read the data from a JSON or CSV `FILE`; may be repeated")
	own.StringVar(&f.out, "out", "", "write the draws to `DIR`/chain-1.csv, … as Stan CSV")
	own.BoolVar(&f.force, "force", false, "replace the draws that --out already holds")
	own.BoolVar(&f.resume, "resume", false, "finish or extend the run in --out, or begin it if there is none")
	own.BoolVar(&f.inexact, "inexact", false, "let --resume go on under another mcgen, Go or processor, which give other draws")
	own.DurationVar(&f.checkpointEvery, "checkpoint-every", 10*time.Second, "save the state of each chain in --out after this `TIME`")
	own.BoolVar(&f.prior, "prior", false, "draw from the prior and the prior predictive, and fit nothing")
	own.BoolVarP(&f.quiet, "quiet", "q", false, "print no progress and no summary")
	own.BoolVarP(&f.verbose, "verbose", "v", false, "say how the data were shortened, and which vector instructions are used")
	own.Uint64Var(&o.Seed, "seed", 0, "seed the run with `N` (default: pick one and print it)")
	own.IntVar(&o.Chains, "chains", 4, "run `N` chains")
	own.IntVar(&f.chainID, "chain-id", 0, "run only chain `N` of them, from 1; others may share --out")
	own.IntVar(&o.Warmup, "warmup", 0, "tune for `N` iterations (default: until settled, at most 1000)")
	own.IntVar(&o.Draws, "draws", 1000, "keep `N` draws of each chain")
	own.IntVar(&o.Thin, "thin", 1, "take `N` iterations for each draw kept")
	own.StringVar(&f.init, "init", "", "start from the parameter values in a JSON `FILE`")
	own.StringSliceVar(&o.Keep, "keep", nil, "store and summarise only the variables with these `NAMES`, comma-separated")
	own.Var(&o.Schedule, "schedule", "what an iteration does, as `STEPS` such as \"10*birth_death, sites, nuts\"")
	own.Var(&o.Sampler, "sampler", "`NAME` of the algorithm: nuts, hmc or metropolis")
	own.Var(&o.Metric, "metric", "`KIND` of metric: auto, diagonal, low-rank or dense")
	own.Float64Var(&o.TargetAccept, "target-accept", 0, "tune the step size for acceptance `P` (default 0.72; hmc 0.95; metropolis 0.3)")
	own.IntVar(&o.MaxDepth, "max-depth", 10, "double a NUTS trajectory at most `N` times")
	own.IntVar(&o.Steps, "steps", 10, "take about `N` leapfrog steps in an HMC trajectory")
	set.AddFlagSet(own)
	return f
}

// Validate returns a UsageError for parsed flags that suit no model.
func (f *Flags) Validate() error {
	o := f.options
	for _, bound := range []struct {
		flag         string
		value, least int
	}{
		{"chains", o.Chains, 1}, {"warmup", o.Warmup, 0}, {"draws", o.Draws, 1},
		{"thin", o.Thin, 1}, {"max-depth", o.MaxDepth, 1}, {"steps", o.Steps, 1},
	} {
		if bound.value < bound.least {
			return UsageError(fmt.Sprintf("--%s is %d, but must be at least %d", bound.flag, bound.value, bound.least))
		}
	}
	switch given, inRange := f.set.Changed, o.TargetAccept > 0 && o.TargetAccept < 1; {
	case given("target-accept") && !inRange:
		return UsageError(fmt.Sprintf("--target-accept is %v, but must lie strictly between 0 and 1", o.TargetAccept))
	case given("keep") && len(o.Keep) == 0:
		return UsageError("--keep names no variable")
	case given("steps") && o.Sampler != mcmc.HMC && !given("schedule"):
		return UsageError("--steps needs --sampler hmc")
	case given("max-depth") && o.Sampler != mcmc.NUTS && !given("schedule"):
		return UsageError("--max-depth needs --sampler nuts")
	case given("out") && f.out == "", given("init") && f.init == "", slices.Contains(f.data, ""):
		// Most likely an unset shell variable; for --out it would lose the draws.
		return UsageError("the path given to --data, --init or --out is empty")
	case o.Chains > mcmc.MaxChains:
		return UsageError(fmt.Sprintf("--chains is %d, but must be at most %d", o.Chains, mcmc.MaxChains))
	}
	for i, file := range f.data {
		if slices.Contains(f.data[:i], file) {
			return UsageError(fmt.Sprintf("--data %s is given twice", file))
		}
	}
	return cmp.Or(f.validateOutput(), f.validatePrior())
}

func (f *Flags) validateOutput() error {
	given := f.set.Changed
	for _, flag := range []string{"force", "resume", "checkpoint-every"} {
		if given(flag) && f.out == "" {
			return UsageError("--" + flag + " needs --out")
		}
	}
	switch {
	case f.force && f.resume:
		return UsageError("--force replaces the run in --out, and --resume continues it; choose one")
	case f.inexact && !f.resume:
		return UsageError("--inexact needs --resume")
	case f.checkpointEvery < 0:
		return UsageError("--checkpoint-every is negative")
	case !given("chain-id"):
	case f.chainID < 1 || f.chainID > mcmc.MaxChains:
		return UsageError(fmt.Sprintf("--chain-id is %d, but must be from 1 to %d", f.chainID, mcmc.MaxChains))
	case !given("seed"):
		return UsageError("--chain-id needs --seed, the same for all the chains")
	case f.force:
		return UsageError("--force replaces a whole run, so it does not go with --chain-id; choose another folder")
	}
	return nil
}

// orForce offers --force where it can be used.
func (f *Flags) orForce() string {
	if f.chainID > 0 {
		return ""
	}
	return " or --force to start over"
}

// Args returns arguments that give a sampler the same flags.
func (f *Flags) Args() []string {
	var args []string
	f.set.VisitAll(func(flag *pflag.Flag) {
		for _, value := range valuesOf(flag) {
			if flag.Changed {
				args = append(args, "--"+flag.Name+"="+value)
			}
		}
	})
	return args
}

// valuesOf returns the texts that set a flag to its value.
func valuesOf(flag *pflag.Flag) []string {
	if flag.Value.Type() == "stringSlice" { // a name may hold a comma, which only CSV quoting keeps
		return []string{strings.TrimSuffix(strings.TrimPrefix(flag.Value.String(), "["), "]")}
	}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		return list.GetSlice()
	}
	return []string{flag.Value.String()}
}
