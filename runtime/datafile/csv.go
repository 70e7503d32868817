package datafile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// CSV reads one-dim fields from the columns of a table in UTF-8. The fields'
// names identify its header row and its separator, and other columns are
// ignored. A field that was already read is an error. The name of the file, if
// not empty, leads every message.
func (d *Decoder) CSV(file string, src []byte) error {
	err := d.readTable(file, src)
	if err != nil && file != "" {
		return fmt.Errorf("%s: %w", file, err)
	}
	return err
}

// A table is a CSV file being read.
type table struct {
	header
	src     []byte
	reader  *csv.Reader // of src from the end of the header
	raw     []byte      // the text of the current record, after any empty lines before it
	lastRaw []byte      // and of the last row of data
	columns []*column
	rows    int

	rowNames  int  // 1 if each row starts with a name that the header has no cell for
	allGaps   bool // every column allows gaps, so an empty row might be data
	emptyLine int  // of the first such row
}

func (d *Decoder) readTable(file string, src []byte) error {
	if returns := bytes.Count(src, []byte("\r")); returns > 0 && returns != bytes.Count(src, []byte("\r\n")) {
		src = []byte(strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(src))) // encoding/csv ends no line at a lone \r
	}
	h, err := d.findHeader(src)
	if err != nil {
		return err
	}
	t := &table{header: h, src: src[h.end:], allGaps: true}
	t.reader = newReader(t.src, h.separator)
	capacity := min(bytes.Count(t.src, []byte("\n"))+1, len(t.src)/len(h.cells)+1)
	for i, f := range h.fields {
		if f == nil {
			continue
		}
		if _, err := d.claim(f.key, file); err != nil {
			return fmt.Errorf("line %d, column %d: %w", h.line, i+1, err)
		}
		t.columns, t.allGaps = append(t.columns, newColumn(f, i, capacity, d.NormalizeLabel)), t.allGaps && f.gaps
	}
	if err := t.readRows(); err != nil {
		return err
	}
	if err := t.settleMarks(); err != nil {
		return err
	}
	return t.checkTotals()
}

func newReader(src []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(src))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	// Trimming is slow, is needed only before a quote, and would swallow tabs.
	r.TrimLeadingSpace = separator != '\t' && bytes.IndexByte(src, '"') >= 0 && bytes.Contains(src, []byte(` "`))
	return r
}

func (t *table) readRows() error {
	for {
		start := t.reader.InputOffset()
		record, err := t.reader.Read()
		if err != nil {
			return t.explain(err)
		}
		t.raw = t.src[start:t.reader.InputOffset()]
		if err := t.readRow(record); err != nil {
			return err
		}
	}
}

// explain words the error that ended the reading.
func (t *table) explain(err error) error {
	if parse, ok := errors.AsType[*csv.ParseError](err); ok {
		return fmt.Errorf(`line %d: a quote is unclosed or out of place; put a cell that holds one in quotes, and double it: "a ""b"""`, t.lastLine+parse.StartLine)
	}
	if errors.Is(err, io.EOF) && t.rows == 0 {
		return fmt.Errorf("there are no rows below the header on line %d", t.line)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (t *table) lineOf(cell int) int {
	line, _ := t.reader.FieldPos(cell)
	return t.lastLine + line
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }

func (t *table) readRow(record []string) error {
	empty := !filled(record[0]) && !slices.ContainsFunc(record, filled) && (len(t.cells) > 1 || !bytes.Contains(t.raw, []byte(`""`))) // pandas writes a lone gap so
	if t.allGaps {
		if err := t.checkEmptyRows(empty); err != nil {
			return err
		}
	}
	if empty {
		return nil
	}
	if t.rows == 0 && t.startsWithRowName(record) {
		t.rowNames = 1
	}
	if width := t.rowNames + len(t.cells); len(record) < width || len(record) > width && slices.ContainsFunc(record[width:], filled) {
		return t.wrongWidth(len(record), width)
	}
	for _, c := range t.columns {
		if err := c.add(t, record[t.rowNames+c.index]); err != nil {
			return t.refuse(c, t.lineOf(t.rowNames+c.index), record[t.rowNames+c.index], err)
		}
	}
	t.rows, t.lastRaw = t.rows+1, t.raw
	return nil
}

// checkEmptyRows refuses an empty row among rows of data, where it could stand for gaps.
func (t *table) checkEmptyRows(empty bool) error {
	switch skipped := t.raw[0] == '\n' || t.raw[0] == '\r'; {
	case t.emptyLine > 0:
	case skipped && len(t.cells) == 1:
		t.emptyLine = t.lineOf(0) - 1
	case empty:
		t.emptyLine = t.lineOf(0)
	}
	if t.emptyLine > 0 && !empty {
		return fmt.Errorf("line %d is empty, which could mean a gap or nothing; write NA in it, or remove it", t.emptyLine)
	}
	return nil
}

// startsWithRowName knows the rows of R's write.table by their number, which R puts in
// quotes. Without those, a cell too many between commas could come from a decimal comma.
func (t *table) startsWithRowName(record []string) bool {
	if len(record) != len(t.cells)+1 || !filled(record[len(t.cells)]) || !allDigits(record[0]) {
		return false
	}
	return bytes.HasPrefix(bytes.TrimSpace(t.raw), []byte(`"`)) || t.separator != ',' && record[0] == "1"
}

func (t *table) wrongWidth(found, width int) error {
	remedy := "complete the row, or remove it if it is a note"
	if found > width {
		remedy = fmt.Sprintf("name every column, and put a cell that holds %q in quotes", t.separator)
	}
	return fmt.Errorf("line %d has %d cells, but the header on line %d calls for %d; %s", t.lineOf(0), found, t.line, width, remedy)
}

// refuse names a cell, and what is required of it.
func (t *table) refuse(c *column, line int, cell string, requirement error) error {
	shown := fmt.Sprintf("%.40q", cell)
	if !filled(cell) {
		shown = "empty"
	}
	return fmt.Errorf("line %d, column %d: %s is %s, but %w", line, t.rowNames+c.index+1, c.key, shown, requirement)
}
