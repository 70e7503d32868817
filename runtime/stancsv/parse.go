package stancsv

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/mcgen-dev/mcgen/runtime/internal/decimal"
	"github.com/mcgen-dev/mcgen/runtime/internal/memory"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A file is one chain as it is read.
type file struct {
	path      string
	size      int64
	settings  map[string]string // the first value of each "key = value" comment
	variables []target.Variable
	places    []int     // of each column in draw
	draw      []float64 // a row, then the values of statNames, then room for any other statistic
	maxDepth  int
	warmup    int // lines of warm-up still to pass over
	chain     mcmc.Chain
	reserved  *atomic.Int64 // bytes, by all the files that are read together
}

var errTruncated = errors.New("the file is truncated")

func newFile(path string, reserved *atomic.Int64) *file {
	return &file{path: path, settings: make(map[string]string), reserved: reserved}
}

func readFile(path string, reserved *atomic.Int64) (*file, error) {
	f := newFile(path, reserved)
	if info, err := os.Stat(path); err == nil {
		f.size = info.Size()
	}
	if _, err := eachLine(path, f.readLine); err != nil {
		return nil, err
	}
	if err := f.finish(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// errEnough ends eachLine early, without an error.
var errEnough = errors.New("enough is read")

// eachLine passes on a file's lines, and whether they were ended. It returns the offset after the last of them.
func eachLine(path string, read func(line []byte, ended bool) error) (offset int64, err error) {
	in, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer in.Close() //nolint:errcheck // it was only read
	const longestLine = 1 << 30
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, 0, 2*flushSize), longestLine)
	ended := true
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		ended, offset = advance == 0 || data[advance-1] == '\n', offset+int64(advance)
		return advance, line, err
	})
	for number := 1; lines.Scan(); number++ {
		line := lines.Bytes()
		if number == 1 {
			line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		}
		if err := read(line, ended); errors.Is(err, errEnough) {
			return offset, nil
		} else if err != nil {
			return 0, fmt.Errorf("%s:%d: %w", path, number, err)
		}
	}
	if err := lines.Err(); err != nil {
		return 0, fmt.Errorf("%s: %w", path, err)
	}
	return offset, nil
}

func (f *file) readLine(line []byte, ended bool) error {
	switch {
	case len(line) == 0, bytes.HasPrefix(line, []byte(checkpointKey)):
	case line[0] == '#':
		key, value, ok := strings.Cut(string(line[1:]), "=")
		if key = strings.TrimSpace(key); ok && f.settings[key] == "" {
			f.settings[key] = strings.TrimSpace(strings.TrimSuffix(value, "(Default)"))
		}
		if key == "mcgen_format" && f.count(key) > formatVersion {
			return fmt.Errorf("the file has format %d, which needs a newer mcgen", f.count(key))
		}
	case f.settings["model"] == "":
		return errors.New("this is not Stan CSV, which begins with comments that name the model")
	case !ended:
		return fmt.Errorf("%w: it ends in the middle of a line", errTruncated)
	case f.places == nil:
		return f.readColumns(strings.Split(string(line), ","))
	case f.warmup > 0:
		f.warmup--
	default:
		return f.readDraw(line)
	}
	return nil
}

func (f *file) isOwn() bool { return f.settings["mcgen_format"] != "" }

// count is 0 for a setting that is missing.
func (f *file) count(key string) int {
	n, _ := strconv.Atoi(f.settings[key])
	return n
}

// thinned is the number of lines that a setting's iterations make.
func (f *file) thinned(key string) int {
	thin := max(1, f.count("thin"))
	return (f.count(key) + thin - 1) / thin
}

func (f *file) model() string {
	if name, err := strconv.Unquote(`"` + f.settings["model"] + `"`); err == nil {
		return name
	}
	return f.settings["model"]
}

func (f *file) options() mcmc.Options {
	o := mcmc.Options{Thin: f.count("thin"), MaxDepth: f.count("max_depth")}
	o.Seed, _ = strconv.ParseUint(f.settings["seed"], 10, 64)       // only shown
	o.TargetAccept, _ = strconv.ParseFloat(f.settings["delta"], 64) // 0 is the default
	switch {
	case f.settings["algorithm"] != "hmc":
		o.Sampler = mcmc.Metropolis
	case f.settings["engine"] == "static":
		o.Sampler = mcmc.HMC
	}
	return o
}

func (f *file) readColumns(names []string) (err error) {
	if method := f.settings["method"]; method != "sample" {
		return fmt.Errorf("the file comes from the method %q, and only draws from \"sample\" can be read", method)
	}
	if names[0] != statNames[0] { // or else the sampler's columns would pass for variables, and go unchecked
		return fmt.Errorf("the first column is %.40q, but Stan CSV begins with lp__ and a comma; a spreadsheet may have changed the file", names[0])
	}
	stats := 0
	for stats < len(names) && strings.HasSuffix(names[stats], "__") {
		stats++
	}
	var columns []column
	if f.isOwn() {
		f.variables, columns, err = ownVariables(f.settings["mcgen_variables"], names[stats:])
	} else {
		f.variables, columns = stanVariables(names[stats:])
	}
	if err != nil {
		return err
	}
	f.places = make([]int, len(names))
	for i, name := range names[:stats] {
		if f.places[i] = len(columns) + slices.Index(statNames[:], name); f.places[i] < len(columns) {
			f.places[i] = len(columns) + len(statNames)
		}
	}
	for i, c := range columns {
		f.places[stats+i] = c.offset
	}
	f.draw = make([]float64, len(columns)+len(statNames)+1)
	f.maxDepth, f.chain.Warmup = cmp.Or(f.count("max_depth"), math.MaxInt), f.count("num_warmup")
	if saved, _ := strconv.ParseBool(f.settings["save_warmup"]); saved && f.settings["algorithm"] != "fixed_param" {
		f.warmup = f.thinned("num_warmup")
	}
	draws := max(0, min(f.thinned("num_samples"), int(f.size/int64(2*len(names))))) // a number takes two bytes at least
	return f.reserve(draws)
}

func (f *file) rowLen() int { return len(f.draw) - len(statNames) - 1 }

// reserve makes room for more draws, if the memory limit allows it.
func (f *file) reserve(draws int) error {
	needed := f.reserved.Add(int64(draws) * int64(f.rowLen()+len(statNames)) * memory.PerNumber)
	if err := memory.Check(float64(needed)); err != nil {
		return fmt.Errorf("holding the draws as far as this file %w; read fewer chains at a time, or sample with --keep or --thin", err)
	}
	f.chain.Rows, f.chain.Stats = slices.Grow(f.chain.Rows, draws*f.rowLen()), slices.Grow(f.chain.Stats, draws)
	return nil
}

func (f *file) readDraw(line []byte) error {
	if found := bytes.Count(line, []byte(",")) + 1; found != len(f.places) {
		return fmt.Errorf("the line has %d values, but there are %d columns", found, len(f.places))
	}
	for i, place := range f.places {
		x, length, ok := parseNumber(line)
		if !ok {
			return fmt.Errorf("column %d holds %.40q, which is not a number", i+1, line[:length])
		}
		f.draw[place], line = x, line[min(length+1, len(line)):]
	}
	if held := len(f.chain.Stats); held == cap(f.chain.Stats) { // the header understated them
		if err := f.reserve(1 + held); err != nil {
			return err
		}
	}
	rowLen := f.rowLen()
	stats := statsOf(f.draw[rowLen:])
	stats.Saturated = stats.TreeDepth >= f.maxDepth
	f.chain.Rows, f.chain.Stats = append(f.chain.Rows, f.draw[:rowLen]...), append(f.chain.Stats, stats)
	return nil
}

func (f *file) finish() error {
	draws := len(f.chain.Stats)
	switch {
	case f.size == 0 && len(f.settings) == 0:
		return errors.New("the file is empty")
	case f.places == nil:
		return fmt.Errorf("%w: it ends before the column names", errTruncated)
	case f.isOwn() && f.settings["mcgen_draws"] == "":
		return fmt.Errorf("%w: it ends after %d draws, without its closing comment", errTruncated, draws)
	case f.isOwn() && f.count("mcgen_draws") != draws:
		return fmt.Errorf("%w or altered: it has %d draws, but says that it has %s", errTruncated, draws, f.settings["mcgen_draws"])
	case !f.isOwn() && draws < f.thinned("num_samples"):
		return fmt.Errorf("%w: it has %d of its %d draws", errTruncated, draws, f.thinned("num_samples"))
	case draws == 0:
		return errors.New("the file holds no draws")
	}
	var c counts
	if err := json.Unmarshal([]byte(cmp.Or(f.settings["mcgen_counts"], "{}")), &c); err != nil {
		return fmt.Errorf("the comment mcgen_counts is damaged: %w", err)
	}
	f.chain.Made = draws
	f.chain.Steps, f.chain.Impossible, f.chain.Frozen = c.Steps, c.Impossible, c.Frozen
	return nil
}

// parseNumber reads up to the first comma.
func parseNumber(line []byte) (x float64, length int, ok bool) {
	if length = bytes.IndexByte(line, ','); length < 0 {
		length = len(line)
	}
	x, err := decimal.Parse(line[:length])
	if err != nil {
		return math.NaN(), length, string(line[:length]) == "-nan" // as C++ can write it
	}
	return x, length, true
}
