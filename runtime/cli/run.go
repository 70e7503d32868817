package cli

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mcgen-dev/mcgen/runtime/dataset"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
	"github.com/mcgen-dev/mcgen/runtime/vec"
)

const usage = `Draw from the posterior of one model, and print a summary.

Usage:
  %[1]s [flags]

Examples:
  %[1]s --data data.json
  %[1]s --data data.json --seed 1 --out draws
  %[1]s --data data.json --out draws --resume --draws 4000
`

// A command prints the summary on stdout, and everything else on stderr.
type command struct {
	stdout, stderr io.Writer
	modelJSON      string
	checkout       string
	*Flags
}

func (c command) run(ctx context.Context, program string, args []string, bind binder) error {
	if asked, err := c.doJob(args, bind); asked {
		return err
	}
	set := pflag.NewFlagSet(program, pflag.ContinueOnError)
	c.Flags = AddFlags(set)
	if helped, err := Parse(set, args, fmt.Sprintf(usage, program), c.stdout); helped || err != nil {
		return err
	}
	if set.NArg() > 0 {
		return UsageError(fmt.Sprintf("unexpected argument %q; give data with --data FILE", set.Arg(0)))
	}
	if err := c.Validate(); err != nil {
		return err
	}

	files, err := dataset.Open(c.data...)
	if err != nil {
		return err
	}
	model, err := bind(files, c.prior)
	if err != nil {
		if len(c.data) == 0 {
			return fmt.Errorf("%w\ngive the data with --data FILE", err)
		}
		return err
	}
	if c.verbose {
		c.describe(model.Model)
	}
	if c.prior {
		options, err := c.optionsFor(model)
		if err != nil {
			return err
		}
		return c.simulatePrior(model, options.Seed)
	}
	trace, err := c.sampleAndSave(ctx, model)
	if err != nil {
		return err
	}
	if !c.quiet {
		if err := Summarize(c.stdout, trace); err != nil {
			return err
		}
	}
	problems := trace.Problems()
	if stride := trace.Options().Stride(); stride > 1 && (!c.quiet || len(problems) > 0) {
		fmt.Fprintf(c.stderr, "note: to bound memory, the summary and checks use one draw in %d; --out saves all, and mcgen summary reads all\n", stride)
	}
	c.warn(problems)
	return nil
}

func (c command) warn(problems []mcmc.Problem) {
	for _, problem := range problems {
		fmt.Fprintln(c.stderr, "warning:", problem)
	}
}

// describe says what binding did to speed the model up.
func (c command) describe(model target.Model) {
	rewrites := []string{"no rows of the data were merged or collapsed"}
	if generated, ok := model.(interface{ Rewrites() []string }); ok && len(generated.Rewrites()) > 0 {
		rewrites = generated.Rewrites()
	}
	fmt.Fprintf(c.stderr, "%s\nvector path: %s\n", strings.Join(rewrites, "\n"), vec.Path())
}

func (c command) optionsFor(model posterior) (options mcmc.Options, err error) {
	options = c.options
	if c.chainID > options.Chains {
		return options, UsageError(fmt.Sprintf("--chain-id is %d, but the run has %d chains; say how many with --chains", c.chainID, options.Chains))
	}
	if c.chainID > 0 {
		options.Chains, options.FirstChain = 1, c.chainID-1
	}
	options.Store = storedDraws(model.Variables(), options)
	if c.set.Changed("warmup") && options.Warmup == 0 {
		options.Warmup = mcmc.NoWarmup
	}
	if !c.set.Changed("seed") {
		options.Seed = uint64(rand.Int32()) // short enough to type again
	}
	if c.init != "" {
		options.Init, err = readInit(c.init, model.Variables())
	}
	return options, err
}
