package datafile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// titleRows is how far down a header is looked for.
const titleRows = 100

// noSeparator reads a table of one column, whose cells may then hold any of the others.
const noSeparator = '\x1f'

// A header is the row that names a table's columns.
type header struct {
	separator      rune
	line, lastLine int
	end            int      // offset of the next row
	cells          []string // less empty ones at the end
	fields         []*field // for each cell; nil where the model has no use for it
	matches        int
}

func (f *field) isColumn() bool {
	t := f.value.Type()
	return t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Slice
}

// findHeader tries each separator on the first rows, and takes the first row that names most fields.
func (d *Decoder) findHeader(src []byte) (header, error) {
	wanted := slices.DeleteFunc(slices.Clone(d.fields), func(f *field) bool { return !f.isColumn() })
	keys := make([]string, len(wanted))
	for i, f := range wanted {
		keys[i] = looseName(f.key)
	}
	var best header
	for _, separator := range []rune{noSeparator, ',', ';', '\t', '|'} {
		reader := newReader(src[:startOfLine(src, titleRows)], separator)
		reader.LazyQuotes = true
		for {
			record, err := reader.Read()
			if err != nil {
				break
			}
			h := header{separator: separator, end: int(reader.InputOffset())}
			h.line, _ = reader.FieldPos(0)
			if h.match(record, wanted, keys); h.matches > best.matches || h.matches == best.matches && h.line < best.line {
				best = h
			}
			if h.matches >= len(wanted) {
				break
			}
		}
	}
	if best.matches == 0 {
		return best, noHeader(src, wanted)
	}
	best.lastLine = bytes.Count(src[:best.end], []byte("\n"))
	for i, cell := range best.cells {
		for _, f := range d.fields {
			if best.fields[i] == nil && !f.isColumn() && f.key == cell {
				f.asColumn = true
			}
		}
	}
	return best, nil
}

func startOfLine(src []byte, line int) (offset int) {
	for text := range bytes.Lines(src) {
		if line--; line < 0 {
			break
		}
		offset += len(text)
	}
	return offset
}

// match gives each field the cells that spell its name exactly or, failing that, loosely.
func (h *header) match(record []string, wanted []*field, looseKeys []string) {
	for i, cell := range record {
		if cell = strings.TrimSpace(cell); cell != "" {
			h.cells = append(append(h.cells, make([]string, i-len(h.cells))...), cell)
		}
	}
	h.fields = make([]*field, len(h.cells))
	exact, matched := make([]bool, len(wanted)), map[*field]bool{}
	for k, f := range wanted {
		exact[k] = slices.Contains(h.cells, f.key)
	}
	for i, cell := range h.cells {
		loose, candidates := looseName(cell), 0
		for k, f := range wanted {
			if f.key == cell {
				h.fields[i], candidates = f, 1
				break
			}
			if loose != "" && looseKeys[k] == loose && !exact[k] {
				h.fields[i], candidates = f, candidates+1
			}
		}
		if candidates > 1 {
			h.fields[i] = nil
		} else if candidates == 1 && !matched[h.fields[i]] {
			matched[h.fields[i]] = true
			h.matches++
		}
	}
}

// looseName drops case and what joins words, so that "Log Radon" and R's "log.radon" are both log_radon.
func looseName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_.-\ufeff\u200b", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func noHeader(src []byte, wanted []*field) error {
	first, _, _ := bytes.Cut(bytes.TrimSpace(src), []byte("\n"))
	switch {
	case len(first) == 0:
		return errors.New("the file is empty")
	case bytes.IndexByte(first, 0) >= 0 || !utf8.Valid(first):
		return errors.New("the file is not text in UTF-8; save it as CSV in UTF-8")
	case len(wanted) == 0:
		return errors.New("CSV gives only data over one dim, and the model has none; give its data as JSON")
	}
	names := make([]string, len(wanted))
	for i, f := range wanted {
		names[i] = f.key
	}
	return fmt.Errorf("none of the first %d lines is a header that names a column of the model (%s); the first is %.80q",
		titleRows, strings.Join(names, ", "), bytes.TrimSpace(first))
}
