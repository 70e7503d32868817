package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/mcgen-dev/mcgen/runtime/cli"
	"github.com/mcgen-dev/mcgen/runtime/compare"
)

const compareUsage = `Rank fits of the same observations by how well they predict a point that is left
out (PSIS-LOO). Each DIR is a folder that mcgen run --out wrote.

Usage:
  mcgen compare DIR... [flags]

Example:
  mcgen compare pooled grouped
`

func compareFits(ctx context.Context, args []string) error {
	set := pflag.NewFlagSet("mcgen compare", pflag.ContinueOnError)
	waic := set.Bool("waic", false, "score by WAIC")
	if helped, err := cli.Parse(set, args, compareUsage, os.Stdout); helped || err != nil {
		return err
	}
	if set.NArg() == 0 {
		return cli.UsageError("name the folders that hold the fits")
	}
	job := cli.LOOJob
	if *waic {
		job = cli.WAICJob
	}
	var scores []*compare.Score
	for _, dir := range set.Args() {
		answer, err := ask(ctx, job, dir)
		if err != nil {
			return err
		}
		score := new(compare.Score)
		if err := json.Unmarshal(answer, score); err != nil {
			return err
		}
		score.Name = fmt.Sprintf("%s (%s)", dir, score.Name)
		scores = append(scores, score)
	}
	ranking, err := compare.Rank(scores...)
	if err != nil {
		return err
	}
	if _, err := fmt.Println(ranking); err != nil {
		return err
	}
	for _, ranked := range ranking {
		if err := ranked.Check(); err != nil {
			fmt.Fprintln(os.Stderr, "warning:", err)
		}
	}
	return nil
}
