// Package dataset reads a model's data from JSON and CSV files, as the command
// does. It is apart from package datafile, which generated code imports, so
// that only programs which read files link the tables of Unicode.
package dataset

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/mcgen-dev/mcgen/runtime/datafile"
	"github.com/mcgen-dev/mcgen/runtime/internal/memory"
)

// Read fills the generated struct that data points to. A file is JSON if its name
// ends in .json or it starts with a brace, and otherwise CSV. A field that two
// files give is an error. On error the struct is unchanged.
func Read(data any, paths ...string) error {
	files, err := Open(paths...)
	if err != nil {
		return err
	}
	return Decode(data, files...)
}

// A File is the name and the content of a data file.
type File struct {
	Name    string
	Content []byte
}

// Open reads each file whole, and once, so that it may be a pipe.
func Open(paths ...string) ([]File, error) {
	files := make([]File, len(paths))
	for i, path := range paths {
		content, err := readFile(path)
		if err != nil {
			return nil, err
		}
		files[i] = File{path, content}
	}
	return files, nil
}

// readFile refuses a file of more than an eighth of the memory limit: as numbers, its text can take that many times its size.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	limit := int64(memory.Limit() / 8)
	if info.Size() <= limit {
		content.Grow(int(info.Size()) + bytes.MinRead)
		if _, err := content.ReadFrom(io.LimitReader(file, limit+1)); err != nil { // a pipe has no size
			return nil, err
		}
	}
	if max(info.Size(), int64(content.Len())) > limit {
		return nil, fmt.Errorf("%s: the file is larger than %s, the limit for data (an eighth of the memory limit, which GOMEMLIMIT sets)", path, memory.Format(float64(limit)))
	}
	return content.Bytes(), nil
}

// Text returns the content as UTF-8, heeding a byte-order mark.
func (f File) Text() ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), f.Content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return text, nil
}

// Decode is Read for files that are in memory.
func Decode(data any, files ...File) error {
	decoder, err := datafile.NewDecoder(data)
	if err != nil {
		return err
	}
	decoder.NormalizeLabel = norm.NFC.String // é is one label however it is composed
	for _, file := range files {
		text, err := file.Text()
		if err != nil {
			return err
		}
		read := decoder.CSV
		if strings.EqualFold(filepath.Ext(file.Name), ".json") || bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
			read = decoder.JSON
		}
		if err := read(file.Name, text); err != nil {
			return err
		}
	}
	return decoder.Finish()
}
