package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// pauseGrace is how long an interrupted chain may take to end its iteration. After that it falls back on its last checkpoint.
const pauseGrace = 2 * time.Second

func (c command) sampleAndSave(ctx context.Context, model posterior) (_ *mcmc.Trace, err error) {
	// Interrupts are held off until the draws so far are safe. A second one
	// must not end the process either, since `go tool` delivers each Ctrl-C twice.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()

	// Options that cannot work must not touch an earlier run. Those of --resume are known only once its folder is open.
	settle := sync.OnceValues(func() (mcmc.Options, error) {
		options, err := c.optionsFor(model)
		if err == nil && (c.force || c.resume) {
			err = options.Validate(model.Model)
		}
		return options, err
	})
	if !c.resume {
		if _, err := settle(); err != nil {
			return nil, err
		}
	}
	var out *output
	if c.out != "" {
		if out, err = openOutput(c.Flags, c.checkout); err != nil {
			return nil, err
		}
		defer out.close()
	}
	options, err := settle()
	if out != nil && err == nil {
		err = out.begin(model, []byte(c.modelJSON), &options)
	}
	if err != nil {
		if out != nil && out.run == nil {
			out.abandon()
		}
		return nil, err
	}
	c.announce(model.Name(), &options, out)
	if out == nil {
		trace, err := model.sample(ctx, options)
		if trace == nil {
			return nil, err
		}
		return trace, c.reportInterruption(trace, "")
	}
	return c.sampleInto(ctx, out, model, options)
}

func (c command) announce(model string, options *mcmc.Options, out *output) {
	if c.quiet {
		if !c.set.Changed("seed") {
			fmt.Fprintf(c.stderr, "seed %d\n", options.Seed)
		}
		return
	}
	verb, size := "Sampling", fmt.Sprintf("%d × %d draws", options.Chains, options.Draws)
	if out != nil && slices.ContainsFunc(out.chains, func(chain *chainFile) bool { return chain.from != nil }) {
		verb = "Resuming"
	}
	if c.chainID > 0 {
		size = fmt.Sprintf("chain %d of %d, %d draws", c.chainID, c.options.Chains, options.Draws)
	}
	fmt.Fprintf(c.stderr, "%s %s: %s, seed %d\n", verb, model, size, options.Seed)
	display := newDisplay(c.stderr)
	display.first, options.Progress = options.FirstChain, display.show
}

func (c command) sampleInto(interrupted context.Context, out *output, model posterior, options mcmc.Options) (*mcmc.Trace, error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(interrupted))
	defer cancel()
	defer context.AfterFunc(interrupted, func() {
		out.pause()
		time.AfterFunc(pauseGrace, cancel)
	})()

	trace, err := model.sample(ctx, options)
	if trace != nil {
		err = out.finish(trace, made(trace) == options.Chains*options.Draws)
	}
	if _, ofDisk := errors.AsType[writeError](err); ofDisk {
		return nil, fmt.Errorf("%w\nonce that is put right, --resume finishes the run", err)
	} else if err != nil {
		out.abandon()
		return nil, err
	}
	remedy, replacing := "; --resume finishes the run", out.dir != c.out
	if replacing {
		remedy += fmt.Sprintf(", which then replaces the draws that %s still holds; to keep those instead, remove %s", c.out, out.dir)
	}
	if err := c.reportInterruption(trace, remedy); err != nil {
		return nil, err
	}
	if !replacing && !c.quiet {
		fmt.Fprintf(c.stderr, "Wrote the draws to %s\n", out.dir)
	}
	return trace, nil
}

// reportInterruption warns of a run that was cut short. That is an error if it has
// no draws, or is one chain of many, whose scheduler must know to run it again.
func (c command) reportInterruption(trace *mcmc.Trace, remedy string) error {
	drawn, planned := made(trace), len(trace.Chains())*trace.Options().Draws
	switch drawn {
	case planned:
		return nil
	case 0:
		return errors.New("interrupted in warm-up, before any draw" + remedy)
	}
	interruption := fmt.Errorf("interrupted after %d of %d draws%s", drawn, planned, remedy)
	if c.chainID > 0 {
		return interruption
	}
	fmt.Fprintln(c.stderr, "warning:", interruption)
	return nil
}

func made(trace *mcmc.Trace) (draws int) {
	for _, chain := range trace.Chains() {
		draws += chain.Made
	}
	return draws
}
