package stancsv

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

const resumeRemedy = "If the run is not still going, finish it with --resume."

func gap(remedy, finding string, args ...any) mcmc.Problem {
	return mcmc.Problem{Kind: mcmc.Incomplete, Finding: fmt.Sprintf(finding, args...), Remedy: remedy}
}

// folderGaps reports the work in output folders that their chain files do not show.
func folderGaps(paths []string) (gaps []mcmc.Problem) {
	for _, path := range paths {
		entries, _ := os.ReadDir(path) // a file has none
		switch {
		case slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == NextFolder }):
			gaps = append(gaps, gap("If the new run is not still going, finish it with --resume, or remove "+filepath.Join(path, NextFolder)+".",
				"These are the earlier draws in %s: the run that --force began there has not replaced them.", path))
		case slices.ContainsFunc(entries, isCheckpoint):
			gaps = append(gaps, gap(resumeRemedy, "The unfinished work in %s is left out.", path))
		}
	}
	return gaps
}

func isCheckpoint(entry os.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), "chain-") && filepath.Ext(entry.Name()) == CheckpointExt
}

// lengthGaps reports chains that were interrupted, or that differ in length.
func lengthGaps(files []*file) (gaps []mcmc.Problem) {
	draws := func(f *file) int { return len(f.chain.Stats) }
	if i := slices.IndexFunc(files, func(f *file) bool { return draws(f) < f.count("mcgen_planned") }); i >= 0 {
		gaps = append(gaps, gap(resumeRemedy, "The run was interrupted: %s has %d of its %d draws.", files[i].path, draws(files[i]), files[i].count("mcgen_planned")))
	}
	byLength := func(a, b *file) int { return cmp.Compare(draws(a), draws(b)) }
	if shortest, longest := draws(slices.MinFunc(files, byLength)), draws(slices.MaxFunc(files, byLength)); shortest < longest {
		gaps = append(gaps, gap("Bring them to one length with --resume.",
			"The chains have from %d to %d draws, so summaries and checks use only the first %[1]d of each.", shortest, longest))
	}
	return gaps
}

// chainGaps reports chains that are missing from a run, and files from several runs.
func chainGaps(files []*file) (gaps []mcmc.Problem) {
	var firsts []*file
	present := map[string]map[int]bool{}
	for _, f := range files {
		run := f.settings["mcgen_run"]
		if present[run] == nil {
			firsts, present[run] = append(firsts, f), map[int]bool{}
		}
		present[run][f.count("id")] = true
	}
	if len(firsts) > 1 {
		gaps = append(gaps, gap("Make sure that they are meant to be joined.",
			"The files come from %d runs with different seeds or options, such as %s and %s.", len(firsts), firsts[0].path, firsts[1].path))
	}
	for _, f := range firsts {
		const mostNamed = 10
		var missing []string
		chains := f.count("mcgen_chains")
		for id := 1; id <= chains && len(missing) <= mostNamed; id++ {
			if !present[f.settings["mcgen_run"]][id] {
				missing = append(missing, strconv.Itoa(id))
			}
		}
		if len(missing) > mostNamed {
			missing[mostNamed] = "…"
		}
		if missing != nil {
			gaps = append(gaps, gap("Add their files, or draw them with --resume.",
				"The run of %s has %d chains, but these are missing: %s.", f.path, chains, strings.Join(missing, ", ")))
		}
	}
	return gaps
}
