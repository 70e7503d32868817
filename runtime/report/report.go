// Package report writes a fit as one self-contained HTML page: the verdict, the
// summary, and plots. However many elements the fit has, only those that most
// need a look are plotted, so the page stays under 5 MB.
package report

import (
	"bytes"
	"cmp"
	_ "embed" // the page's template
	"errors"
	"fmt"
	"html/template"
	"io"
	"iter"
	"runtime"
	"slices"
	"sync"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// Options add to a report. The zero value is a good default.
type Options struct {
	// Observations and Predicted give predictive checks: the model's
	// Info().Observations, and rows of predictive draws, laid out as those say.
	Observations []target.Observation
	Predicted    iter.Seq[[]float64]
}

//go:embed page.html
var pageTemplate string

// A page is what the template shows.
type page struct {
	Model, Run string
	Problems   []mcmc.Problem
	Sections   []section
}

type section struct {
	ID, Title, Guide string
	Legend           []key
	Tables           []table
	Figures          []*figure
}

// A key explains a colour.
type key struct{ Name, Colour string }

type table struct {
	Folded string // if not empty, the text to click for the table
	Header []string
	Rows   [][]string
}

// Write writes the page. If that fails before the first byte, nothing is written.
func Write(w io.Writer, trace *mcmc.Trace, options Options) error {
	f, err := newFit(trace)
	if err != nil {
		return err
	}
	checks, err := predictiveChecks(options)
	if err != nil {
		return err
	}
	discrete, err := f.probabilities()
	if err != nil {
		return err
	}
	sections := []section{f.summaryTables(), discrete, f.traces(), f.forests(), f.energy(), f.pairs(), checks}
	p := page{
		Model: shorten(trace.Name(), longestName), Problems: slices.Clone(f.problems),
		Run:      fmt.Sprintf("%d × %d draws of %d quantities; %d divergent.", len(f.chains), f.draws, len(f.elements), f.divergences),
		Sections: slices.DeleteFunc(sections, func(s section) bool { return len(s.Tables)+len(s.Figures) == 0 }),
	}
	for i, problem := range p.Problems {
		p.Problems[i].Finding, p.Problems[i].Remedy = shorten(problem.Finding, 2000), shorten(problem.Remedy, 2000)
	}
	parsed, err := template.New("page").Parse(pageTemplate)
	if err := errors.Join(err, renderAll(p.Sections)); err != nil {
		return err
	}
	var html bytes.Buffer
	if err := parsed.Execute(&html, p); err != nil {
		return err
	}
	_, err = html.WriteTo(w)
	return err
}

func renderAll(sections []section) error {
	var figures []*figure
	for _, s := range sections {
		figures = append(figures, s.Figures...)
	}
	workers, failures := runtime.GOMAXPROCS(0), make([]error, len(figures))
	var group sync.WaitGroup
	for first := range workers {
		group.Go(func() {
			for i := first; i < len(figures); i += workers {
				failures[i] = figures[i].render()
			}
		})
	}
	group.Wait()
	return cmp.Or(failures...)
}
