package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Summarize prints each of a trace's tables that has rows.
func Summarize(out io.Writer, trace *mcmc.Trace) error {
	tables := []string{trace.Summary().String()}
	probabilities, err := trace.Probabilities()
	if err != nil {
		return err
	}
	if len(probabilities) > 0 {
		tables = append(tables, probabilities.String())
	}
	if acceptance := trace.Acceptance(); len(acceptance) > 0 {
		tables = append(tables, acceptance.String())
	}
	_, err = fmt.Fprintln(out, strings.Join(tables, "\n\n"))
	return err
}

// storedDraws is how many draws of each chain the command holds for its summary:
// those that fit in 128 MiB, or else as many as a run has by default.
func storedDraws(variables []target.Variable, o mcmc.Options) int {
	const numbers, least, perStats = 16 << 20, 1000, 7
	rowLen := perStats
	for _, v := range variables {
		if len(o.Keep) == 0 || slices.Contains(o.Keep, v.Name) {
			rowLen += v.Row.Len()
		}
	}
	return max(least, numbers/o.Chains/rowLen)
}
