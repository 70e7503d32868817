// Package corpus lists the posteriors under testdata/corpus, and judges
// densities and draws against what is expected of them.
package corpus

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/simulate"
)

// A Posterior is one model of the corpus. Its entry in index.json sets all but the paths.
type Posterior struct {
	Name        string
	Class       string
	Slow        bool     // studies give it fewer seeds
	HeavyTailed []string // variables to judge by quantiles, their moments being unstable
	Tolerance   Tolerance

	ModelDir string        // holds model.go, model.stan and point.json
	DataDir  string        // holds data.json and expected.json, or is empty if the data are simulated
	Size     simulate.Size // of simulated data
}

// A Tolerance bounds the error of a density. Those of gradients are relative above 1.
type Tolerance struct {
	LogProb     float64 // of a difference between two points
	Gradient    float64 // against expected.json
	Differences float64 // of a gradient against finite differences
}

// DataFile is the path of the posterior's data.
func (p Posterior) DataFile() string { return filepath.Join(p.DataDir, "data.json") }

// List returns the posteriors that have a folder in the checkout at root,
// ordered by class and name. Their data are in folders of the same names under data.
func List(root, data string) ([]Posterior, error) {
	dir := filepath.Join(root, "testdata", "corpus")
	var index map[string]Posterior
	if err := ReadJSON(filepath.Join(dir, "index.json"), &index); err != nil {
		return nil, err
	}
	folders, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var list []Posterior
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		p, ok := index[folder.Name()]
		if !ok {
			return nil, fmt.Errorf("%s: the folder %s has no entry in index.json", dir, folder.Name())
		}
		p.Name = folder.Name()
		p.ModelDir, p.DataDir = filepath.Join(dir, p.Name), filepath.Join(data, p.Name)
		p.Tolerance = Tolerance{
			LogProb:     cmp.Or(p.Tolerance.LogProb, 1e-7),
			Gradient:    cmp.Or(p.Tolerance.Gradient, 1e-8),
			Differences: cmp.Or(p.Tolerance.Differences, 1e-5),
		}
		list = append(list, p)
	}
	slices.SortStableFunc(list, func(a, b Posterior) int { return cmp.Compare(a.Class, b.Class) })
	return list, nil
}

// A Point is a set of parameter values, with the density there.
type Point struct {
	Params json.RawMessage // by name, on the natural scale
	LogP   float64         // without the Jacobian, and up to a constant
	Grad   json.RawMessage `json:"grad_constrained"` // may leave parameters out
}

// TimingPoint returns the point at which gradients are timed.
func (p Posterior) TimingPoint() (point Point, err error) {
	err = ReadJSON(filepath.Join(p.ModelDir, "point.json"), &point)
	return point, err
}

// Expected is what a correct implementation of a posterior reproduces.
type Expected struct {
	Points    []Point
	Reference Reference
}

// Expected reads the posterior's expected.json.
func (p Posterior) Expected() (expected Expected, err error) {
	path := filepath.Join(p.DataDir, "expected.json")
	if err := ReadJSON(path, &expected); err != nil {
		return expected, err
	}
	if len(expected.Points) < 2 || len(expected.Reference.Params) == 0 {
		return expected, fmt.Errorf("%s: needs two points and a reference", path)
	}
	return expected, nil
}

// ReadJSON decodes the file at path into value.
func ReadJSON[T any](path string, value *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
