package datafile

import (
	"strconv"
	"strings"

	"github.com/mcgen-dev/mcgen/runtime/internal/decimal"
)

// marks is a set of decimal marks.
type marks uint8

const (
	point marks = 1 << iota
	comma
	byDefault // no cell shows it
)

func markOf(b byte) marks {
	if b == '.' {
		return point
	}
	return comma
}

// A number is a cell as read, and what it shows of the table's conventions.
type number struct {
	value    float64
	mark     marks // the decimal mark that it has or implies, if any
	grouped  bool  // its thousands are grouped
	doubtful bool  // as 1,234 or 1.234: value takes the mark as decimal, but it may not be
}

// smallInteger reads up to nine digits, and nothing else.
func smallInteger(cell string) (n int, ok bool) {
	for i := range len(cell) {
		if cell[i]-'0' > 9 {
			return 0, false
		}
		n = 10*n + int(cell[i]-'0')
	}
	return n, cell != "" && len(cell) <= 9
}

// parseNumber itself reads digits with at most one mark, and passes on the rest.
func parseNumber(cell string) (n number, ok bool) {
	text := strings.TrimPrefix(cell, "-")
	mantissa, at, overflows := uint64(0), -1, false
	for i := range len(text) {
		switch b := text[i]; {
		case b-'0' < 10:
			overflows = overflows || mantissa >= 1e18
			mantissa = 10*mantissa + uint64(b-'0')
		case (b == '.' || b == ',') && at < 0:
			at = i
		default:
			return parseDressed(cell)
		}
	}
	decimals := 0
	if at >= 0 {
		decimals = len(text) - at - 1
		n.mark, n.doubtful = markOf(text[at]), decimals == 3 && at >= 1 && at <= 3 && text[0] != '0'
	}
	switch {
	case text == "" || len(text) == 1 && at == 0:
		return number{}, false
	case !overflows && decimals <= decimal.MaxDecimals:
		n.value = decimal.Quotient(mantissa, decimals)
	default:
		if n.mark == comma {
			text = text[:at] + "." + text[at+1:]
		}
		var err error
		if n.value, err = strconv.ParseFloat(text, 64); err != nil {
			return number{}, false
		}
	}
	if cell[0] == '-' {
		n.value = -n.value
	}
	return n, true
}

// parseDressed reads a number with a plus or a typeset minus, an exponent, or groups of thousands.
func parseDressed(cell string) (n number, ok bool) {
	for _, sign := range [...]struct{ written, plain string }{{"+", ""}, {"\u2212", "-"}} {
		if rest, found := strings.CutPrefix(cell, sign.written); found && rest != "" && allDigits(rest[:1]) {
			return parseNumber(sign.plain + rest)
		}
	}
	if strings.Trim(cell, "0123456789+-.,eE") == "" && strings.ContainsAny(cell, "eE") {
		if at := strings.IndexAny(cell, ".,"); at >= 0 {
			n.mark = markOf(cell[at])
		}
		x, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
		n.value = x
		return n, err == nil
	}
	text := strings.TrimPrefix(cell, "-")
	for _, joint := range []string{",", ".", " ", "\u00a0", "\u202f", "'", "\u2019"} {
		groups := strings.Split(text, joint)
		if len(groups) < 2 || !inThousands(groups) {
			continue
		}
		n, ok = parseNumber(strings.ReplaceAll(cell, joint, ""))
		if n.grouped, n.doubtful = true, false; joint == "," || joint == "." {
			n.mark = (point | comma) ^ markOf(joint[0])
		}
		return n, ok
	}
	return number{}, false
}

// inThousands reports whether the groups are of three digits, but for a shorter first one and the last one's decimals.
func inThousands(groups []string) bool {
	for i, group := range groups {
		if at := strings.IndexAny(group, ".,"); i == len(groups)-1 && at >= 0 && allDigits(group[at+1:]) {
			group = group[:at]
		}
		if !allDigits(group) || len(group) > 3 || i > 0 && len(group) < 3 || i == 0 && group[0] == '0' {
			return false
		}
	}
	return true
}

func allDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
