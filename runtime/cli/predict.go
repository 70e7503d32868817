package cli

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/spf13/pflag"

	"github.com/mcgen-dev/mcgen/runtime/predict"
)

// PredictFlags are the options of PredictJob. `mcgen predict` parses them too.
type PredictFlags struct {
	// Fit is the output folder.
	Fit string

	set                 *pflag.FlagSet
	data                []string
	out, format         string
	hdi, derived, force bool
	draws               int
	level               float64
	seed                uint64
}

// AddPredictFlags defines them in set.
func AddPredictFlags(set *pflag.FlagSet) *PredictFlags {
	f := &PredictFlags{set: pflag.NewFlagSet("", pflag.ContinueOnError)}
	own := f.set
	own.SortFlags = false
	own.StringVar(&f.Fit, "fit", "", "use the draws in `DIR`, which mcgen run --out wrote")
	own.StringArrayVar(&f.data, "data", nil, "predict the rows of a JSON or CSV `FILE`, and not the fitted ones; may be repeated")
	own.BoolVar(&f.derived, "derived", false, "give the parameters and deterministics, and not the observations")
	own.Float64Var(&f.level, "level", predict.DefaultLevel, "give intervals that hold this `SHARE` of the draws")
	own.BoolVar(&f.hdi, "hdi", false, "give highest-density intervals, and not central ones")
	own.IntVar(&f.draws, "draws", 0, "use `N` of the fit's draws, evenly spread (default: all)")
	own.Uint64Var(&f.seed, "seed", 0, "seed the simulation with `N` (default: pick one and print it)")
	own.StringVar(&f.format, "format", "table", "print as `KIND`: table or csv")
	own.StringVar(&f.out, "out", "", "also write the simulated draws to `FILE`, as Stan CSV")
	own.BoolVar(&f.force, "force", false, "replace the file that --out names")
	set.AddFlagSet(own)
	return f
}

// Validate returns a UsageError for parsed flags that suit no fit.
func (f *PredictFlags) Validate() error {
	switch given := f.set.Changed; {
	case f.Fit == "":
		return UsageError("name the folder of draws with --fit DIR")
	case !(f.level > 0 && f.level < 1):
		return UsageError(fmt.Sprintf("--level is %v, but must lie strictly between 0 and 1, as 0.95 does", f.level))
	case given("draws") && f.draws < 1:
		return UsageError(fmt.Sprintf("--draws is %d, but must be at least 1", f.draws))
	case f.format != "table" && f.format != "csv":
		return UsageError(fmt.Sprintf("there is no format %q; choose from table, csv", f.format))
	case given("out") && f.out == "", slices.Contains(f.data, ""):
		return UsageError("the path given to --data or --out is empty")
	case f.force && f.out == "":
		return UsageError("--force needs --out")
	}
	return nil
}

// Args returns the arguments that give a sampler this job.
func (f *PredictFlags) Args() []string {
	return append([]string{PredictJob}, (&Flags{set: f.set}).Args()...)
}

const predictUsage = "Predict from saved draws of this model.\n"

func (c command) predict(args []string, bind binder) error {
	set := pflag.NewFlagSet(PredictJob, pflag.ContinueOnError)
	f := AddPredictFlags(set)
	if helped, err := Parse(set, args, predictUsage, c.stdout); helped || err != nil {
		return err
	}
	if set.NArg() > 0 {
		return UsageError(fmt.Sprintf("unexpected argument %q; give new data with --data FILE", set.Arg(0)))
	}
	if err := f.Validate(); err != nil {
		return err
	}
	fit, err := openFit(f.Fit, bind)
	if err != nil {
		return err
	}
	if !set.Changed("seed") {
		f.seed = uint64(rand.Int32())
	}
	draws, err := f.simulate(fit)
	if err != nil {
		return err
	}
	if !set.Changed("seed") {
		fmt.Fprintf(c.stderr, "seed %d\n", f.seed)
	}
	c.warn(fit.gaps)
	c.noteUndrawn(draws)
	if f.out != "" {
		if err := writeSimulated(f.out, f.force, fit.model.Name(), f.seed, draws); err != nil {
			return err
		}
	}
	summarize := draws.Intervals
	if f.hdi {
		summarize = draws.HDI
	}
	summary, err := summarize(f.level)
	if err != nil {
		return err
	}
	if f.format == "csv" {
		return summary.WriteCSV(c.stdout)
	}
	_, err = fmt.Fprintln(c.stdout, summary)
	return err
}

func (f *PredictFlags) simulate(fit savedFit) (_ *predict.Table, err error) {
	if len(f.data) > 0 {
		if fit.model, err = fit.forNewData(f.data); err != nil {
			return nil, err
		}
	}
	if f.draws > 0 {
		if fit.trace, err = fit.trace.Spread(f.draws); err != nil {
			return nil, err
		}
	}
	simulate := predict.Posterior[[]float64]
	if f.derived {
		simulate = predict.Derived[[]float64]
	}
	draws, err := simulate(fit.model, fit.trace, f.seed, slices.Clone)
	if err != nil {
		return nil, err
	}
	return draws.Table, nil
}
