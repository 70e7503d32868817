package stancsv

import (
	"fmt"
	"math"
	"reflect"
	"slices"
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
