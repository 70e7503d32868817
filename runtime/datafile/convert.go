package datafile

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcgen-dev/mcgen/runtime/internal/decimal"
)

// The errors in this file complete a sentence such as `y[3] is null, but …`.
var (
	errGap     = errors.New("must be a number; fill the gap, or declare the data with DataWithGaps")
	errNotUTF8 = errors.New("that is not UTF-8; save the file as UTF-8")
)

func (f *field) toReal(t token) (float64, error) {
	switch {
	case isGap(t) && f.gaps:
		return math.NaN(), nil
	case isGap(t):
		return 0, errGap
	}
	return toNumber(t, "a number")
}

func (f *field) toInteger(t token) (int, error) {
	n, err := toWholeNumber(t)
	if err == nil && f.size && n < 0 {
		return 0, errors.New("a size cannot be negative")
	}
	return n, err
}

func toWholeNumber(t token) (int, error) {
	if n, err := strconv.Atoi(string(t.text)); err == nil {
		return n, nil
	}
	x, err := toNumber(t, "an integer")
	if err != nil {
		return 0, err
	}
	return toInt(x)
}

func toInt(x float64) (int, error) {
	switch {
	case x != math.Trunc(x) || math.IsInf(x, 0):
		return 0, errors.New("must be an integer")
	case math.Abs(x) >= min(1<<53, math.MaxInt):
		return 0, errors.New("that is too large for an integer")
	}
	return int(x), nil
}

func toNumber(t token, wanted string) (float64, error) {
	switch t.kind {
	case numberToken, nonFiniteToken:
		x, err := decimal.Parse(t.text)
		if err != nil {
			return 0, errors.New("that is too large for " + wanted)
		}
		return x, nil
	case boolToken:
		if string(t.text) == "true" {
			return 1, nil
		}
		return 0, nil
	case stringToken:
		// Stan also reads "NaN", "Inf", "-Infinity" and the like in quotes.
		if x, err := strconv.ParseFloat(t.unquoted(), 64); err == nil {
			if math.IsNaN(x) || math.IsInf(x, 0) {
				return x, nil
			}
			return 0, errors.New("must be " + wanted + "; remove the quotes")
		}
	}
	return 0, errors.New("must be " + wanted)
}

func isGap(t token) bool {
	return t.kind == nullToken || t.kind == stringToken && (string(t.text) == `"NA"` || string(t.text) == `""`)
}

// toLabel refuses labels that differ only in outer spaces: they may be a slip,
// which would quietly make two groups of one. Equal labels share their memory.
func (r *jsonReader) toLabel(t token) (string, error) {
	label, err := toText(t)
	if err != nil {
		return "", err
	}
	if r.normalize != nil {
		label = r.normalize(label)
	}
	f, trimmed := r.field, strings.TrimSpace(label)
	switch earlier, seen := f.labels[trimmed]; {
	case seen && earlier != label:
		return "", fmt.Errorf("an earlier label is %q; remove the spaces around them, or rename one", earlier)
	case seen:
		return earlier, nil
	case f.labels == nil:
		f.labels = make(map[string]string)
	}
	f.labels[trimmed] = label
	return label, nil
}

func toText(t token) (string, error) {
	switch {
	case t.kind == numberToken || t.kind == boolToken:
		return string(t.text), nil
	case t.kind != stringToken:
		return "", errors.New("must be a label: a string or a number")
	case !utf8.Valid(t.text):
		return "", errNotUTF8
	}
	return t.unquoted(), nil
}
