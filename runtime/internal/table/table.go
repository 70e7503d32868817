// Package table prints numbers and names in aligned columns.
package table

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// LayOut aligns the first column to the left, and the others to the right. There is no newline at the end.
func LayOut(table [][]string) string {
	widths := make([]int, len(table[0]))
	for _, cells := range table {
		for i, cell := range cells {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var text strings.Builder
	for _, cells := range table {
		fmt.Fprintf(&text, "\n%-*s", widths[0], cells[0])
		for i, cell := range cells[1:] {
			fmt.Fprintf(&text, "  %*s", widths[i+1], cell)
		}
	}
	return text.String()[1:]
}

// Estimates returns a function that shows a quantity's estimates to the third significant digit of its sd.
func Estimates(mean, sd float64) func(float64) string {
	if sd >= 1e-6 && sd < 1e9 && math.Abs(mean) < 1e12 {
		decimals := max(0, 2-int(math.Floor(math.Log10(sd))))
		return func(x float64) string { return Number(x, 'f', decimals) }
	}
	return func(x float64) string { return Number(x, 'g', 4) }
}

// Number is strconv.FormatFloat, with a dash for NaN.
func Number(x float64, format byte, precision int) string {
	if math.IsNaN(x) {
		return "-"
	}
	return strconv.FormatFloat(x, format, precision, 64)
}

// Printable quotes a name whose labels would otherwise break a line or steer a terminal.
func Printable(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

// Defuse puts an apostrophe before what a spreadsheet could take for a formula: at the start
// of a name, and after each character at which some spreadsheet starts a cell.
func Defuse(name string) string {
	var safe strings.Builder
	starts := true
	for _, r := range name {
		if starts && strings.ContainsRune("=+-@", r) {
			safe.WriteByte('\'')
		}
		safe.WriteRune(r)
		starts = strings.ContainsRune(";\t\r\n", r) || starts && (r == ' ' || r == '"')
	}
	return safe.String()
}
