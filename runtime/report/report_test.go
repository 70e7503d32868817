package report

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// simulated has draws that are independent, and standard normal unless change alters them.
func simulated(t *testing.T, chains, draws int, change func(row []float64, stats *mcmc.Stats), variables ...target.Variable) *mcmc.Trace {
	t.Helper()
	end := 0
	for i, v := range variables {
		size := 1
		for _, axis := range v.Axes {
			size *= axis.Size
		}
		variables[i].Row = target.Span{Start: end, End: end + size}
		end += size
	}
	rng := rand.New(rand.NewPCG(1, 2))
	saved := mcmc.Saved{Model: "M</title><script>", Variables: variables, Chains: make([]mcmc.Chain, chains)}
	for c := range chains {
		for range draws {
			row, stats := make([]float64, end), mcmc.Stats{Energy: rng.NormFloat64()}
			for i := range row {
				row[i] = rng.NormFloat64()
			}
			change(row, &stats)
			saved.Chains[c].Rows, saved.Chains[c].Stats = append(saved.Chains[c].Rows, row...), append(saved.Chains[c].Stats, stats)
		}
	}
	trace, err := saved.Trace()
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func unchanged([]float64, *mcmc.Stats) {}

// written returns the page, and the text in its images, each of which must be sound XML with finite coordinates.
func written(t *testing.T, trace *mcmc.Trace, options Options) (page string, svgs, texts []string) {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, trace, options); err != nil {
		t.Fatal(err)
	}
	page = out.String()
	for _, part := range strings.Split(page, ";base64,")[1:] {
		svg, err := base64.StdEncoding.DecodeString(strings.ReplaceAll(part[:strings.IndexByte(part, '"')], "&#43;", "+"))
		if err != nil || bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
			t.Fatalf("an image is damaged: %v\n%.2000s", err, svg)
		}
		svgs = append(svgs, string(svg))
		for decoder := xml.NewDecoder(bytes.NewReader(svg)); err == nil; {
			var token xml.Token
			token, err = decoder.Token()
			if text, ok := token.(xml.CharData); ok {
				texts = append(texts, string(text))
			}
		}
		if !errors.Is(err, io.EOF) {
			t.Fatal(err)
		}
	}
	return page, svgs, texts
}

func expectInOrder(t *testing.T, page string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		var found bool
		if _, page, found = strings.Cut(page, part); !found {
			t.Fatalf("%q is missing or out of order", part)
		}
	}
}

func TestVerdictComesFirstAndLabelsStayText(t *testing.T) {
	labels := []string{"<script>", "=1+1", `a,"b"`, "Łódź", "nul\x00"}
	variables := []target.Variable{{Name: "a", Axes: []target.Axis{{Name: "G", Size: 5, Labels: labels}}}, {Name: "k", Integer: true}}
	const redStroke = "stroke:#E01010"
	for _, diverge := range []bool{false, true} {
		trace := simulated(t, 4, 300, func(row []float64, stats *mcmc.Stats) {
			row[5], stats.Divergent = math.Floor(math.Abs(row[5])), diverge && row[0] > 2
		}, variables...)
		page, svgs, texts := written(t, trace, Options{})
		verdict := map[bool]string{false: "found no problem", true: "gather at a[&lt;script&gt;] above"}[diverge]
		expectInOrder(t, page, verdict, "<h2>Summary", "<td>a[Łódź]", "<h2>Model probabilities", "<td>k = 1", "<h2>Trace", "<h2>Forest", "<h2>Energy", "<h2>Pairs")
		if strings.Contains(page, "<script") || regexp.MustCompile(`(src|href)="[^d#]`).MatchString(page) {
			t.Error("the page has a script, or needs another file")
		}
		for _, label := range labels[:4] {
			if !slices.Contains(texts, "a["+label+"]") {
				t.Errorf("no plot has the label %s", label)
			}
		}
		if marked := strings.Contains(svgs[len(svgs)-1], redStroke); marked != diverge {
			t.Errorf("divergences: %v; marks in a pair plot: %v", diverge, marked)
		}
	}
}

func TestPageStaysSmall(t *testing.T) {
	labels := make([]string, 12000)
	for i := range labels {
		labels[i] = fmt.Sprint(strings.Repeat("<+", 100), i)
	}
	wide := simulated(t, 1, 12, unchanged, target.Variable{Name: "x", Axes: []target.Axis{{Name: "G", Size: len(labels), Labels: labels}}})
	long := simulated(t, 8, 1500, func(row []float64, stats *mcmc.Stats) { stats.Divergent = row[0] > 0 }, target.Variable{Name: "x", Axes: []target.Axis{{Size: 12}}})
	for _, trace := range []*mcmc.Trace{wide, long} { // the two parts that grow, which one fit could have both of
		if page, _, _ := written(t, trace, Options{}); len(page) > 2_500_000 {
			t.Errorf("the page has %d bytes", len(page))
		}
	}
}

func TestAwkwardDraws(t *testing.T) {
	for _, draws := range []int{1, 2, 40} {
		trace := simulated(t, 2, draws, func(row []float64, stats *mcmc.Stats) {
			stats.Divergent, stats.Energy = row[0] > 1, 0
			row[0], row[1], row[2], row[3] = 1e200, row[1]*1e-310, math.Exp(600*row[2]), math.NaN()
			row[4], row[5] = math.Log(row[4]), 1e15+math.Round(row[5])
		}, target.Variable{Name: "x", Axes: []target.Axis{{Size: 4}}}, target.Variable{Name: "comes", Vanishes: true},
			target.Variable{Name: "large"}, target.Variable{Name: "none", Axes: []target.Axis{{}}})
		page, _, _ := written(t, trace, Options{})
		expectInOrder(t, page, "Do not rely")
	}
}

func TestPredictiveChecks(t *testing.T) {
	y := target.Observation{Name: "y", Values: []float64{1, math.NaN(), 3}, Predicted: target.Variable{Row: target.Span{Start: 1, End: 4}}}
	// Where y was observed, its mean is 2 and its sd 1. One replicate in four reaches that mean, and three that sd.
	rows := slices.Repeat([][]float64{{9, 3, -99, 3}, {9, -1, 99, 2}, {9, 0, 99, 3}, {9, -4, 99, 0}}, 30)
	trace, options := simulated(t, 1, 20, unchanged, target.Variable{Name: "x"}), Options{[]target.Observation{y}, slices.Values(rows)}
	page, _, _ := written(t, trace, options)
	expectInOrder(t, page, "<h2>Predictive checks", "mean: 25%", "sd: 75%")
	options.Predicted = slices.Values([][]float64{{1}})
	if err := Write(io.Discard, trace, options); err == nil {
		t.Error("a row that is too short was taken")
	}
}

func TestDensityIsThatOfAHalfNormal(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	values := make([]float64, 40000)
	for i := range values {
		values[i] = math.Abs(rng.NormFloat64())
	}
	for _, p := range gridOver(sorted(values)).density(values) {
		if want := math.Sqrt(2/math.Pi) * math.Exp(-p.X*p.X/2); math.Abs(p.Y-want) > 0.05 { // four standard errors at the bound
			t.Errorf("the density at %.2f is %.3f, want %.3f", p.X, p.Y, want)
		}
	}
}

func TestRanksShareTiesOut(t *testing.T) {
	low, high := []float64{0, 0, 0, 0}, []float64{1, 1, 2, 2}
	for bin, share := range rankShares(high, sorted(low, high)) {
		if want := float64(bin/10) / 10; math.Abs(share-want) > 1e-12 {
			t.Errorf("bin %d has %v, want %v", bin, share, want)
		}
	}
}

func TestEnvelopeKeepsASpike(t *testing.T) {
	chain := make([]float64, 100_000)
	chain[31234], chain[31235] = 7, -9
	_, _, bottom, top := strokes{lines: append(strokes{}.lines, envelope(chain))}.DataRange()
	if bottom != -9 || top != 7 || len(envelope(chain)) > 400 {
		t.Errorf("%d points range from %v to %v", len(envelope(chain)), bottom, top)
	}
}
