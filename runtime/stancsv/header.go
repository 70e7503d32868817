// Package stancsv reads and writes draws as Stan CSV, the format of CmdStan,
// which its stansummary and ArviZ read too.
//
// Lines that start with # are comments. Those before the column names give the
// run's settings in CmdStan's words and then, under keys that start with
// mcgen_, what Stan has no words for. A file holds no times or paths, so equal
// draws make equal files.
package stancsv

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// formatVersion rises whenever a reader of the previous format would misread a file.
const formatVersion = 1

// A Header describes one chain.
type Header struct {
	Model     string
	Algorithm string // "hmc" or "metropolis"
	Engine    string // "nuts", "static" or "random_walk"
	Chain     int    // from 1
	Seed      uint64
	Warmup    int
	Draws     int      // after thinning
	Thin      int      // at least 1
	Stats     []string // the sampler's columns, such as lp__
	Variables []target.Variable

	// These are left out of the file if they are zero.
	MaxDepth     int
	TargetAccept float64
	Scheduled    bool   // moves or single-site steps took part
	Data         string // a digest that tells data sets apart
	Definition   string // and one for versions of a model
	Run          string // and one that the chains of a run share
	Chains       int    // of that run
}

// Describe sets what a run's options say, given with their defaults filled in.
func (h *Header) Describe(o mcmc.Options) {
	h.Algorithm, h.Engine, h.Stats = "hmc", "nuts", statNames[:]
	h.Seed, h.Draws, h.Thin, h.MaxDepth, h.TargetAccept = o.Seed, o.Draws, o.Thin, o.MaxDepth, o.TargetAccept
	switch o.Sampler {
	case mcmc.HMC:
		h.Engine, h.MaxDepth = "static", 0
	case mcmc.Metropolis: // has no trajectory to describe
		h.Algorithm, h.Engine, h.Stats, h.MaxDepth = "metropolis", "random_walk", h.Stats[:3], 0
	}
}

// A column is one element of a variable.
type column struct {
	name   string
	offset int // in a row
}

// contents is the value of the comment mcgen_variables: the exact names, axes
// and labels, which column names cannot carry.
type contents struct {
	Variables []variable          `json:"variables"`
	Labels    map[string][]string `json:"labels,omitempty"`
}

type variable struct {
	Name          string   `json:"name"`
	Column        string   `json:"column"`
	Axes          []string `json:"axes,omitempty"`
	Shape         []int    `json:"shape,omitempty"`
	Free          int      `json:"free,omitempty"` // its unconstrained values
	Deterministic bool     `json:"deterministic,omitempty"`
	Integer       bool     `json:"integer,omitempty"`
	Vanishes      bool     `json:"vanishes,omitempty"` // NaN means absent
	Resizes       bool     `json:"resizes,omitempty"`
}

// layout lists the columns of the variables in the order that they are written.
func (h Header) layout() ([]column, contents) {
	var columns []column
	described := contents{Labels: make(map[string][]string)}
	for i, stem := range h.stems() {
		v := h.Variables[i]
		entry := variable{Name: v.Name, Column: stem, Free: v.Free.Len(), Deterministic: v.Deterministic, Integer: v.Integer, Vanishes: v.Vanishes, Resizes: v.Resizes}
		for _, axis := range v.Axes {
			entry.Axes, entry.Shape = append(entry.Axes, axis.Name), append(entry.Shape, axis.Size)
			if axis.Labels != nil {
				described.Labels[axis.Name] = axis.Labels
			}
		}
		described.Variables = append(described.Variables, entry)
		columns = append(columns, columnsOf(v, stem)...)
	}
	return columns, described
}

func columnsOf(v target.Variable, stem string) []column {
	columns := make([]column, v.Row.Len())
	for element := range columns {
		columns[element] = columnOf(v, stem, element)
	}
	return columns
}

// columnOf counts elements as Stan does, from 1 and first axis fastest. A row has the last fastest.
func columnOf(v target.Variable, stem string, element int) column {
	name, offset := stem, 0
	for _, axis := range v.Axes {
		position := element % axis.Size
		element /= axis.Size
		name += "." + strconv.Itoa(position+1)
		offset = offset*axis.Size + position
	}
	return column{name, v.Row.Start + offset}
}

// stems gives each variable a distinct name that readers take as it is: they
// split at dots and commas, and keep a final __ for the sampler's columns.
// A name that needs no change is never changed.
func (h Header) stems() []string {
	taken := make(map[string]bool)
	for _, v := range h.Variables {
		taken[v.Name] = true
	}
	stems := make([]string, len(h.Variables))
	for i, v := range h.Variables {
		plain := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return '_'
		}, v.Name)
		stem := plain
		for n := 2; strings.HasSuffix(stem, "__") || stem != v.Name && taken[stem]; n++ {
			stem = plain + "_" + strconv.Itoa(n)
		}
		stems[i], taken[stem] = stem, true
	}
	return stems
}

// appendComments writes the lines before the column names. CmdStan counts
// num_samples before thinning, and ArviZ needs save_warmup to be a number.
func (h Header) appendComments(out []byte, described contents) ([]byte, error) {
	encoded, err := json.Marshal(described)
	if err != nil {
		return nil, err
	}
	out = fmt.Appendf(out, `# mcgen_format = %d
# model = %s
# method = sample
#   num_samples = %d
#   num_warmup = %d
#   save_warmup = 0
#   thin = %d
#   algorithm = %s
#   engine = %s
`, formatVersion, inert(h.Model), h.Draws*h.Thin, h.Warmup, h.Thin, h.Algorithm, h.Engine)
	out = appendSetting(out, "  max_depth", h.MaxDepth)
	out = appendSetting(out, "  delta", h.TargetAccept)
	out = fmt.Appendf(out, "# id = %d\n# seed = %d\n", h.Chain, h.Seed)
	out = appendSetting(out, "mcgen_scheduled", h.Scheduled)
	out = appendSetting(out, "mcgen_data", h.Data)
	out = appendSetting(out, "mcgen_model", h.Definition)
	out = appendSetting(out, "mcgen_run", h.Run)
	out = appendSetting(out, "mcgen_chains", h.Chains)
	return appendSetting(out, "mcgen_variables", inert(string(encoded))), nil
}

func appendSetting[T comparable](out []byte, key string, value T) []byte {
	if value == *new(T) {
		return out
	}
	return fmt.Appendf(out, "# %s = %v\n", key, value)
}

// inert escapes what occurs only inside JSON strings. Readers search comments for
// phrases, and spreadsheets take a cell that starts with a sign for a formula.
func inert(text string) string {
	return strings.NewReplacer(" ", `\u0020`, "=", `\u003d`, "+", `\u002b`, "-", `\u002d`, "@", `\u0040`).Replace(text)
}
