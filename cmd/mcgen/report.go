package main

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/mcgen-dev/mcgen/runtime/cli"
	"github.com/mcgen-dev/mcgen/runtime/report"
)

const reportUsage = `Write one HTML page with the verdict on saved draws, their summary and plots.
A path is an output folder, or a Stan CSV file from mcgen or CmdStan.

Usage:
  mcgen report PATH... [flags]

Example:
  mcgen report draws -o fit.html
`

func writeReport(ctx context.Context, args []string) error {
	set := pflag.NewFlagSet("mcgen report", pflag.ContinueOnError)
	path := set.StringP("output", "o", "report.html", "write the page to `FILE`")
	if helped, err := cli.Parse(set, args, reportUsage, os.Stdout); helped || err != nil {
		return err
	}
	if *path == "" {
		return cli.UsageError("the path given to --output is empty")
	}
	if !replaceable(*path, ": mcgen report</title>") {
		return fmt.Errorf("%s exists and is not a report, so it is left as it is; choose another name with -o", *path)
	}
	saved, trace, err := readDraws(set.Args())
	if err != nil {
		return err
	}
	var page bytes.Buffer
	if err := report.Write(&page, trace, predictiveChecks(ctx, set.Args())); err != nil {
		return err
	}
	if err := writeAtomically(*path, page.Bytes(), 0o666); err != nil {
		return err
	}
	for _, gap := range saved.Gaps {
		fmt.Fprintln(os.Stderr, "warning:", gap)
	}
	fmt.Fprintf(os.Stderr, "Wrote %s\n", *path)
	return nil
}
