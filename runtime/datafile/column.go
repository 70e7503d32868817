package datafile

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A column gathers one field from a table. Its errors complete a sentence such as `y is "a", but …`.
type column struct {
	*field
	index int // among the header's cells

	// One of these points to the field's value.
	reals    *[]float64
	integers *[]int
	texts    *[]string

	normalize func(string) string
	known     map[string]string // the label that each spelling stands for
	recent    []spelling        // a cache of it, since a map is slower than parsing the row

	marks    marks          // what its plain cells show the decimal mark to be
	grouped  bool           // some cell clearly groups its thousands
	doubtful []doubtfulCell // those that wait for the rest of the table
}

type spelling struct{ cell, label string }

const slotBits = 10

// A doubtfulCell, such as 1,234, has one mark that could be decimal or group thousands.
type doubtfulCell struct {
	row, line int
	text      string
	number
}

func newColumn(f *field, index, capacity int, normalize func(string) string) *column {
	c := &column{field: f, index: index, normalize: normalize}
	switch into := f.value.Addr().Interface().(type) {
	case *[]float64:
		c.reals, *into = into, make([]float64, 0, capacity)
	case *[]int:
		c.integers, *into = into, make([]int, 0, capacity)
	case *[]string:
		c.texts, *into, c.known = into, make([]string, 0, capacity), make(map[string]string)
		c.recent = make([]spelling, 1<<slotBits)
	}
	return c
}

func (c *column) add(t *table, cell string) error {
	if c.texts != nil {
		return c.addLabel(t, cell)
	}
	if c.integers != nil {
		if whole, ok := smallInteger(cell); ok {
			*c.integers = append(*c.integers, whole)
			return nil
		}
	}
	cell = strings.TrimSpace(cell)
	n, ok := parseNumber(cell)
	if !ok {
		var err error
		if n.value, err = c.readWord(cell); err != nil {
			return err
		}
	}
	switch {
	case !n.doubtful:
		c.marks, c.grouped = c.marks|n.mark, c.grouped || n.grouped
	case c.marks != n.mark:
		c.doubtful = append(c.doubtful, doubtfulCell{t.rows, t.lineOf(t.rowNames + c.index), cell, n})
		n.value = 0
	}
	if c.reals != nil {
		*c.reals = append(*c.reals, n.value)
		return nil
	}
	*c.integers = append(*c.integers, 0)
	return c.set(t.rows, n.value)
}

func (c *column) set(row int, x float64) (err error) {
	if c.reals != nil {
		(*c.reals)[row] = x
	} else {
		(*c.integers)[row], err = toInt(x)
	}
	return err
}

// readWord reads a cell that is not written in digits.
func (c *column) readWord(cell string) (float64, error) {
	word := strings.ToLower(cell)
	isGap := slices.Contains([]string{"", "na", "n/a", "#n/a", "nan", "null", "none", "."}, word)
	switch _, err := strconv.ParseFloat(cell, 64); {
	case word == "true":
		return 1, nil
	case word == "false":
		return 0, nil
	case isGap && c.gaps:
		return math.NaN(), nil
	case c.integers != nil:
		return 0, errors.New("must be an integer")
	case isGap:
		return 0, errGap
	case errors.Is(err, strconv.ErrRange):
		return 0, errors.New("that is too large for a number")
	}
	return 0, errors.New("must be a finite number, without a unit")
}

func (c *column) addLabel(t *table, cell string) error {
	slot := &c.recent[slotOf(cell)]
	if slot.cell == cell && slot.label != "" && slot.label != "NA" {
		*c.texts = append(*c.texts, slot.label)
		return nil
	}
	slot.cell, cell = cell, strings.TrimSpace(cell)
	if cell == "NA" && !bytes.Contains(t.raw, []byte(`"NA"`)) {
		return errors.New(`a label cannot be missing; if NA is one, put it in quotes`)
	}
	label, seen := c.known[cell]
	switch {
	case seen:
	case cell == "":
		return errors.New("a label cannot be missing")
	case !utf8.ValidString(cell):
		return errNotUTF8
	default:
		cell = strings.Clone(cell) // or it would keep its whole row in memory
		if label = cell; c.normalize != nil {
			label = c.normalize(cell)
		}
		c.known[cell] = label
	}
	*c.texts, slot.label = append(*c.texts, label), label
	return nil
}

// slotOf hashes only the ends of a cell, where labels mostly differ.
func slotOf(cell string) uint32 {
	if cell == "" {
		return 0
	}
	n := len(cell)
	ends := uint32(n)<<24 | uint32(cell[0])<<16 | uint32(cell[max(0, n-2)])<<8 | uint32(cell[n-1])
	return ends * 0x9e3779b1 >> (32 - slotBits)
}

// settleMarks reads each doubtful cell as its own column suggests or, failing that, the others.
func (t *table) settleMarks() error {
	var shown marks
	for _, c := range t.columns {
		shown |= c.marks
	}
	if shown == 0 && t.separator != ';' { // which is chosen where the comma is decimal
		shown = point | byDefault
	}
	for _, c := range t.columns {
		for _, cell := range c.doubtful {
			decimal := shown
			if c.marks != 0 {
				decimal = c.marks
			}
			x, err := cell.value, error(nil)
			switch {
			case decimal&^byDefault == cell.mark:
			case decimal == (point|comma)^cell.mark && (c.marks == 0 || c.grouped):
				x = math.Round(1000 * x)
			default:
				err = errors.New("its mark could be decimal or group thousands; save the numbers with one decimal mark and no grouping, or add a decimal 0")
			}
			if err == nil {
				err = c.set(cell.row, x)
			}
			if err != nil {
				return t.refuse(c, cell.line, cell.text, err)
			}
		}
	}
	return nil
}
