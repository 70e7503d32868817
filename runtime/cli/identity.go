package cli

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/mcgen-dev/mcgen/runtime/inputs"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// recordedFlags are those that the draws depend on, less --init, whose value is only a path.
var recordedFlags = []string{"seed", "chains", "warmup", "draws", "thin", "keep", "schedule", "sampler", "metric", "target-accept", "max-depth", "steps"}

// adopt gives the flags that were left out the values of a run.
func (f *Flags) adopt(run *inputs.Manifest) error {
	for _, name := range recordedFlags {
		if value, ok := run.Options[name]; ok && !f.set.Changed(name) {
			if err := f.set.Set(name, value); err != nil {
				return fmt.Errorf("the options stored in %s are damaged: %w", f.out, err)
			}
		}
	}
	return f.Validate()
}

// record returns the options that differ from their defaults, by flag.
func (f *Flags) record(options mcmc.Options) map[string]string {
	recorded := map[string]string{"seed": strconv.FormatUint(options.Seed, 10)}
	for _, name := range recordedFlags {
		// The default of --warmup stands for no number.
		if flag := f.set.Lookup(name); flag.Changed && (flag.Value.String() != flag.DefValue || name == "warmup") {
			recorded[name] = valuesOf(flag)[0]
		}
	}
	if len(options.Init) > 0 {
		recorded["init"] = digest(fmt.Append(nil, options.Init))
	}
	return recorded
}

// changes lists how a later run differs from an earlier, apart from its number of draws.
func changes(earlier, later *inputs.Manifest) (changes []string) {
	if earlier.Model != later.Model {
		changes = append(changes, "the model has changed")
	}
	if earlier.Data != later.Data {
		changes = append(changes, "the data have changed")
	}
	if earlier.Options["init"] != later.Options["init"] {
		changes = append(changes, "the initial values of --init have changed")
	}
	describe := func(value string) string {
		if value == "" {
			return "the default"
		}
		return value
	}
	for _, name := range recordedFlags {
		if was, is := earlier.Options[name], later.Options[name]; was != is && name != "draws" {
			changes = append(changes, fmt.Sprintf("--%s was %s, and is now %s", name, describe(was), describe(is)))
		}
	}
	return changes
}

// runDigest is the same for all the chains of a run, wherever they are made and however often it is extended.
func runDigest(run *inputs.Manifest) string {
	text := []byte(run.Model + run.Data)
	for _, name := range slices.Sorted(maps.Keys(run.Options)) {
		if name != "draws" {
			text = strconv.AppendQuote(append(text, name...), run.Options[name])
		}
	}
	return digest(text)
}

// modelDigest leaves out where in its source a model says things, so that a new comment
// changes nothing. Of a model with no JSON form it covers only the name and the variables.
func modelDigest(model target.Model, modelJSON []byte) string {
	parts := [][]byte{[]byte(model.Name())}
	if len(modelJSON) == 0 {
		for _, v := range model.Variables() {
			parts = append(parts, strconv.AppendQuote(nil, v.Name))
		}
	}
	for piece := range omit(modelJSON, `"Pos":{`, "}") {
		// A text only describes nodes, and that of a move's step begins with its position.
		parts = slices.AppendSeq(parts, omit(piece, `"Text":"`, `"`))
	}
	return digest(parts...)
}

// omit yields the pieces of a text that lie outside each stretch from one mark to another.
func omit(text []byte, from, to string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for len(text) > 0 {
			before, rest, _ := bytes.Cut(text, []byte(from))
			if _, text, _ = bytes.Cut(rest, []byte(to)); !yield(before) {
				return
			}
		}
	}
}

func digest(parts ...[]byte) string {
	hash := fnv.New64a()
	for _, part := range parts {
		hash.Write(part)
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}
