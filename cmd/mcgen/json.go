package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcgen-dev/mcgen/gen"
	"github.com/mcgen-dev/mcgen/gen/load"
	"github.com/mcgen-dev/mcgen/ir"
)

// staleJSON is staleOutputs for the JSON form: FILE.json for a file's only model, else FILE.NAME.json for each.
func staleJSON(pkg *load.Package, models []*ir.Model, paths []string) (stale []output, err error) {
	for i, model := range models {
		if err := model.Portable(); err != nil {
			return nil, err
		}
		file := pkg.Models[i].File
		out := output{modelPath: filepath.Join(filepath.Dir(paths[0]), file), state: "stale"}
		out.path = strings.TrimSuffix(out.modelPath, filepath.Ext(file))
		if slices.ContainsFunc(pkg.Models, func(other load.Model) bool { return other.File == file && other.Name != model.Name }) {
			out.path += "." + model.Name
		}
		out.path, out.modelPath = out.path+".json", "--json "+out.modelPath
		if out.source, err = json.Marshal(model); err != nil {
			return nil, err
		}
		switch previous, err := os.ReadFile(out.path); {
		case errors.Is(err, fs.ErrNotExist):
			out.state = "missing"
		case err != nil:
			return nil, err
		case current(bytes.TrimSpace(previous), out.source):
			continue
		case !load.IsJSONModel(previous) && len(bytes.TrimSpace(previous)) > 0:
			return nil, fmt.Errorf("%s is not a model that mcgen wrote, so it is left as it is; rename it or %s", out.path, file)
		}
		out.source = append(out.source, '\n')
		stale = append(stale, out)
	}
	return stale, nil
}

// guardedSource is gen.Source for models that may come from a file. Loading audits each
// declaration, but cannot prove that together they are something the builder would make.
func guardedSource(pkg gen.Package, models ...*ir.Model) (_ []byte, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("cannot generate code from %s: the model is damaged, or mcgen has a fault: %v", pkg.File, fault)
		}
	}()
	return gen.Source(pkg, models...)
}
