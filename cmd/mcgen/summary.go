package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/spf13/pflag"

	"github.com/mcgen-dev/mcgen/runtime/cli"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
)

const summaryUsage = `Summarise and check saved draws. A path is an output folder, or a Stan CSV file
from mcgen or CmdStan.

Usage:
  mcgen summary PATH... [flags]

Examples:
  mcgen summary draws
  mcgen summary output_1.csv output_2.csv --format csv
`

func summary(_ context.Context, args []string) error {
	set := pflag.NewFlagSet("mcgen summary", pflag.ContinueOnError)
	format := set.String("format", "table", "print as `KIND`: table, csv or json")
	if helped, err := cli.Parse(set, args, summaryUsage, os.Stdout); helped || err != nil {
		return err
	}
	write, known := map[string]func(io.Writer, *mcmc.Trace) error{
		"table": cli.Summarize,
		"csv":   func(out io.Writer, trace *mcmc.Trace) error { return trace.Summary().WriteCSV(out) },
		"json":  summarizeAsJSON,
	}[*format]
	if !known {
		return cli.UsageError(fmt.Sprintf("there is no format %q; choose from table, csv, json", *format))
	}
	_, trace, err := readDraws(set.Args())
	if err != nil {
		return err
	}
	if err := write(os.Stdout, trace); err != nil {
		return err
	}
	for _, problem := range trace.Problems() {
		fmt.Fprintln(os.Stderr, "warning:", problem)
	}
	return nil
}

// readDraws reads the draws that a command's arguments name.
func readDraws(paths []string) (*mcmc.Saved, *mcmc.Trace, error) {
	if len(paths) == 0 {
		return nil, nil, cli.UsageError("name the folder or the files that hold the draws")
	}
	saved, err := stancsv.Read(paths...)
	if err != nil {
		return nil, nil, err
	}
	trace, err := saved.Trace()
	return saved, trace, err
}

func summarizeAsJSON(out io.Writer, trace *mcmc.Trace) error {
	probabilities, err := trace.Probabilities()
	if err != nil {
		return err
	}
	warnings := []string{}
	for _, problem := range trace.Problems() {
		warnings = append(warnings, problem.String())
	}
	draws := math.MaxInt
	for _, chain := range trace.Chains() {
		draws = min(draws, len(chain.Stats))
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		Model         string             `json:"model"`
		Chains        int                `json:"chains"`
		Draws         int                `json:"draws"`
		Warnings      []string           `json:"warnings"`
		Summary       mcmc.Summary       `json:"summary"`
		Probabilities mcmc.Probabilities `json:"probabilities,omitempty"`
	}{trace.Name(), len(trace.Chains()), draws, warnings, trace.Summary(), probabilities})
}
