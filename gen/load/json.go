package load

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcgen-dev/mcgen/gen/toolchain"
	"github.com/mcgen-dev/mcgen/ir"
)

// IsJSONModel reports whether src is an object with the parts of a model's JSON form, of any version.
func IsJSONModel(src []byte) bool {
	var parts map[string]json.RawMessage
	return json.Unmarshal(src, &parts) == nil && parts["Version"] != nil && parts["Model"] != nil
}

// ParseJSON reads and verifies a model's JSON form. Errors call it by name.
func ParseJSON(name string, src []byte) (*ir.Model, error) {
	src = bytes.TrimPrefix(src, []byte(byteOrderMark))
	if json.Valid(src) && !IsJSONModel(src) {
		return nil, fmt.Errorf("%s is not a model as mcgen --json writes it; give data with --data", name)
	}
	model := new(ir.Model)
	if err := json.Unmarshal(src, model); err != nil {
		return nil, fmt.Errorf("cannot read the model in %s: %w", name, err)
	}
	return model, model.Portable()
}

// OpenJSON is Open for a model's JSON form. The package is that of the Go files
// beside it or, if there are none, is named after the model.
func OpenJSON(ctx context.Context, path string) (*Package, error) {
	src, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	model, err := ParseJSON(path, src)
	if err != nil {
		return nil, err
	}
	p := &Package{Models: []Model{{Name: model.Name, File: filepath.Base(path)}}, fset: token.NewFileSet(), loaded: model}
	if p.Dir, _, err = oneFolder([]string{path}); err != nil {
		return nil, err
	}
	if p.Toolchain, err = toolchain.For(ctx, p.Dir); err != nil {
		return nil, err
	}
	if p.Name = p.neighbourName(); p.Name != "" {
		_ = p.parseSiblings() // only their names matter, and a file that does not parse is the compiler's to report
	} else if p.Name = strings.ToLower(model.Name); !token.IsIdentifier(p.Name) || p.Name == "main" {
		p.Name += "model"
	}
	return p, nil
}

// neighbourName is the package of the first hand-written Go file in the folder, if there is one.
func (p *Package) neighbourName() string {
	entries, _ := os.ReadDir(p.Dir) // the folder has just been read from
	for _, entry := range entries {
		if name := entry.Name(); isSource(name) && !isTest(name) {
			if f, _ := p.parse(name); f != nil && f.syntax.Name.Name != "" {
				return f.syntax.Name.Name
			}
		}
	}
	return ""
}
