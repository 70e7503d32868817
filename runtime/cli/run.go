package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/mcgen-dev/mcgen/runtime/datafile"
	"github.com/mcgen-dev/mcgen/runtime/dataset"
	"github.com/mcgen-dev/mcgen/runtime/inputs"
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
`

// A command prints the summary on stdout, and everything else on stderr.
type command struct {
	stdout, stderr io.Writer
	modelJSON      string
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
	options, err := c.optionsFor(model)
	if err != nil {
		return err
	}
	if c.prior {
		return c.simulatePrior(model, options.Seed)
	}
	trace, err := c.sampleAndSave(ctx, model, options)
	if err != nil {
		return err
	}
	if !c.quiet {
		if err := Summarize(c.stdout, trace); err != nil {
			return err
		}
	}
	problems := trace.Problems()
	if stride := options.Stride(); stride > 1 && (!c.quiet || len(problems) > 0) {
		fmt.Fprintf(c.stderr, "note: to bound memory, the summary and checks use one draw in %d; --out saves all, and mcgen summary reads all\n", stride)
	}
	for _, problem := range problems {
		fmt.Fprintln(c.stderr, "warning:", problem)
	}
	return nil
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

// sampleAndSave holds off interrupts until the draws so far are safe. A second
// one must not end it either, since `go tool` delivers each Ctrl-C twice.
func (c command) sampleAndSave(ctx context.Context, model posterior, options mcmc.Options) (*mcmc.Trace, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()

	var out *output
	if c.out != "" {
		var err error
		if out, err = openOutput(c.out, c.force); err != nil {
			return nil, err
		}
		defer out.close()
		// Not the files themselves: their other columns may not be meant to travel with the draws.
		data, err := datafile.MarshalJSON(model.data)
		if err != nil {
			return nil, err
		}
		if err := inputs.Store(out.staging, []byte(c.modelJSON), data); err != nil {
			return nil, out.cannotWrite(err)
		}
		// Writing while the chains run costs a short run 3% more, so it is done only where memory needs it.
		digest, err := datafile.Digest(model.data)
		if err != nil {
			return nil, err
		}
		if out.begin = out.stream(model.Name(), digest); options.Stride() > 1 {
			options.Stream = out.begin
		}
	}
	if !c.quiet {
		fmt.Fprintf(c.stderr, "Sampling %s: %d × %d draws, seed %d\n", model.Name(), options.Chains, options.Draws, options.Seed)
		options.Progress = newDisplay(c.stderr).show
	} else if !c.set.Changed("seed") {
		fmt.Fprintf(c.stderr, "seed %d\n", options.Seed)
	}

	trace, err := model.sample(ctx, options)
	if trace == nil {
		return nil, err
	}
	kept := 0
	for _, chain := range trace.Chains() {
		kept += chain.Made
	}
	complete := kept == options.Chains*options.Draws
	if kept == 0 {
		return nil, errors.New("interrupted in warm-up, before any draw")
	}
	if !complete {
		fmt.Fprintf(c.stderr, "warning: interrupted after %d of %d draws\n", kept, options.Chains*options.Draws)
	}
	if out == nil {
		return trace, nil
	}
	dir, err := out.save(trace, complete)
	switch {
	case err != nil:
		return nil, err
	case dir != c.out:
		fmt.Fprintf(c.stderr, "warning: the draws that %s already holds were left in place; this run's are in %s\n", c.out, dir)
	case !c.quiet:
		fmt.Fprintf(c.stderr, "Wrote the draws to %s\n", dir)
	}
	return trace, nil
}
