package stancsv

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// checkBelongs fails unless f is another chain of the same posterior.
func (f *file) checkBelongs(earlier []*file) error {
	for _, other := range earlier {
		differ := func(key string) bool { return f.settings[key] != other.settings[key] }
		switch {
		case f.model() != other.model():
			return fmt.Errorf("%s holds draws of the model %q, but %s of another model, %q", other.path, other.model(), f.path, f.model())
		case other == earlier[0] && !reflect.DeepEqual(f.variables, other.variables):
			return fmt.Errorf("%s and %s come from different models or data sets: their variables, sizes or labels differ", other.path, f.path)
		case differ("mcgen_data"):
			return fmt.Errorf("%s and %s come from different data sets", other.path, f.path)
		case differ("mcgen_model"):
			return fmt.Errorf("%s and %s come from different versions of the model %q", other.path, f.path, f.model())
		case f.beginsLike(other):
			return fmt.Errorf("%s and %s hold the same draws, which would count twice", other.path, f.path)
		case f.settings["mcgen_run"] != "" && !differ("mcgen_run") && !differ("id"):
			return fmt.Errorf("%s and %s are both chain %d of one run, which would count twice", other.path, f.path, f.count("id"))
		}
	}
	return nil
}

// beginsLike reports whether the shorter of two chains is the beginning of the longer.
func (f *file) beginsLike(other *file) bool {
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	a, b := f.chain.Rows, other.chain.Rows
	shared := min(len(a), len(b))
	return f.chain.Stats[0] == other.chain.Stats[0] && slices.EqualFunc(a[:shared], b[:shared], sameBits)
}

// completeness warns of chains that are missing from a run, and of files from several runs.
func completeness(files []*file) (warnings []string) {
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
		warnings = append(warnings, fmt.Sprintf("the files come from %d runs with different seeds or options, such as %s and %s",
			len(firsts), firsts[0].path, firsts[1].path))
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
			warnings = append(warnings, fmt.Sprintf("the run of %s has %d chains, but these are missing: %s", f.path, chains, strings.Join(missing, ", ")))
		}
	}
	return warnings
}
