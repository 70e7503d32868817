package datafile

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

// checkTotals refuses a last row that a spreadsheet added: it says so, and holds the sum of a column.
func (t *table) checkTotals() error {
	words := strings.FieldsFunc(strings.ToLower(string(t.lastRaw)), func(r rune) bool { return !unicode.IsLetter(r) })
	saysTotal := func(word string) bool { return strings.HasPrefix(word, "total") || strings.HasPrefix(word, "sum") }
	if t.rows < 3 || !slices.ContainsFunc(words, saysTotal) {
		return nil
	}
	for _, c := range t.columns {
		if c.reals != nil && endsInSum(*c.reals) || c.integers != nil && endsInSum(*c.integers) {
			return fmt.Errorf("the last row, %.60q, holds the total of %s and is not data; remove it", strings.TrimSpace(string(t.lastRaw)), c.key)
		}
	}
	return nil
}

func endsInSum[T int | float64](values []T) bool {
	const rounding = 1e-3
	sum, terms := 0.0, 0
	for _, value := range values[:len(values)-1] {
		if x := float64(value); x != 0 && !math.IsNaN(x) {
			sum, terms = sum+x, terms+1
		}
	}
	return terms > 1 && math.Abs(float64(values[len(values)-1])-sum) < rounding*math.Abs(sum)
}
