package mcmc_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/changepoints"
	"github.com/mcgen-dev/mcgen/examples/epidemic"
	"github.com/mcgen-dev/mcgen/examples/mixture"
	"github.com/mcgen-dev/mcgen/examples/polynomial"
	"github.com/mcgen-dev/mcgen/examples/schools"
	"github.com/mcgen-dev/mcgen/examples/tutorial"
	"github.com/mcgen-dev/mcgen/runtime/adapt"
	"github.com/mcgen-dev/mcgen/runtime/dataset"
	"github.com/mcgen-dev/mcgen/runtime/dynamics"
	"github.com/mcgen-dev/mcgen/runtime/internal/testmodel"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A memory keeps one chain's state and draws.
type memory struct {
	state   []byte
	rows    [][]float64
	stats   []mcmc.Stats
	pausing bool // after every iteration
}

func (m *memory) State() []byte { return m.state }
func (m *memory) Due() bool     { return m.pausing }

func (m *memory) Replay(sink mcmc.Sink) error {
	rows, stats := m.rows, m.stats
	m.rows, m.stats = nil, nil
	for i, row := range rows {
		if err := sink(row, stats[i]); err != nil {
			return err
		}
	}
	return nil
}

func (m *memory) Save(state []byte, _ *mcmc.Chain) error {
	if m.state = state; m.pausing {
		return mcmc.ErrPaused
	}
	return nil
}

func (m *memory) sample(ctx context.Context, of model, options mcmc.Options) (mcmc.Chain, error) {
	options.Chains = 1
	options.Keeper = func(int) mcmc.Keeper { return m }
	options.Stream = func(mcmc.Start) (mcmc.Sink, error) {
		return func(row []float64, stats mcmc.Stats) error {
			m.rows, m.stats = append(m.rows, slices.Clone(row)), append(m.stats, stats)
			return nil
		}, nil
	}
	fit, err := mcmc.Sample(ctx, of, options)
	if err != nil {
		return mcmc.Chain{}, err
	}
	return fit.Chains()[0], nil
}

// spell gives every number of a chain's record, exactly.
func spell(chain mcmc.Chain) string {
	centring := chain.Tuning.Centring
	chain.Tuning.Centring = nil
	return fmt.Sprint(chain, centring)
}

// untyped lets a generated model stand for one whose draws are rows.
type untyped struct{ target.Model }

func (untyped) Draw(row []float64) []float64 { return slices.Clone(row) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func bound[Data any, Model target.Model](bind func(Data) (Model, error), path string) model {
	var data Data
	if err := dataset.Read(&data, "../../examples/"+path); err != nil {
		panic(err)
	}
	return untyped{must(bind(data))}
}

type keptCase struct {
	name    string
	model   model
	options mcmc.Options
}

func keptCases() []keptCase {
	wall := nested{func(lo float64) (float64, float64) { return math.Log(indicator(lo < 0.3)), 0 }}
	correlated := testmodel.Normal(testmodel.Spiked(12, 3, 100, 0.01))
	earlier := must(mcmc.Sample(context.Background(), testmodel.Schools(), mcmc.Options{Draws: 1})).Tuning()
	points := []float64{-2.1, -1.8, -2.4, 0.1, 0.3, 1.9, 2.2, 2.6}
	degrees := bound(polynomial.NewPolynomial, "polynomial/data.json")
	return []keptCase{
		{"centring", testmodel.Schools(), mcmc.Options{}},
		{"thinned, with some variables and draws kept", testmodel.Schools(), mcmc.Options{Warmup: 60, Thin: 3, Keep: []string{"tau"}, Store: 7}},
		{"an earlier tuning", testmodel.Schools(), mcmc.Options{Tuning: earlier}},
		{"no warm-up", testmodel.Schools(), mcmc.Options{Warmup: mcmc.NoWarmup}},
		{"low rank", correlated, mcmc.Options{Metric: mcmc.LowRankMetric, Warmup: 100}},
		{"dense hmc", correlated, mcmc.Options{Metric: mcmc.DenseMetric, Sampler: mcmc.HMC, Warmup: 100}},
		{"metropolis", correlated, mcmc.Options{Sampler: mcmc.Metropolis, Warmup: 100}},
		{"divergences at a wall", wall, mcmc.Options{Warmup: 40}},
		{"a generated hierarchy", bound(tutorial.NewFarms, "tutorial/plots.csv"), mcmc.Options{Warmup: 80}},
		{"an ODE", bound(epidemic.NewSIR, "epidemic/data.json"), mcmc.Options{Warmup: 40, MaxDepth: 3}},
		{"a schedule", bound(schools.NewSchools, "schools/data.json"), mcmc.Options{Warmup: 50, Schedule: must(schedule.Parse("nuts, hmc"))}},
		{"birth and death", degrees, mcmc.Options{Warmup: 50, Thin: 2}},
		{"sites alone", degrees, mcmc.Options{Warmup: 30, Sampler: mcmc.Metropolis}},
		{"split and merge", untyped{must(mixture.NewMixture(mixture.MixtureData{KMax: 4, G: 2, H: 2, Delta: 1, Kappa: 0.5, Alpha: 2, Y: points}))}, mcmc.Options{Warmup: 50}},
		{"change points", untyped{must(changepoints.NewChangePoints(changepoints.ChangePointsData{
			T: []float64{1, 2, 2, 3, 5, 8, 30, 70}, L: 100, Until: 90, KRate: 3, KMax: 4, HeightShape: 1.5, HeightRate: 0.5,
		}))}, mcmc.Options{Warmup: 50, Sampler: mcmc.HMC}},
	}
}

// Anything that a chain carries and its state leaves out shows here, since every iteration is made by a new chain.
func TestChainPausedAtEveryIterationIsUnbroken(t *testing.T) {
	for _, c := range keptCases() {
		t.Run(c.name, func(t *testing.T) {
			c.options.Seed, c.options.Draws, c.options.FirstChain = 5, 40, 2
			unbroken, relayed := new(memory), &memory{pausing: true}
			want := must(unbroken.sample(t.Context(), c.model, c.options))
			var got mcmc.Chain
			legs := 0
			for ; got.Made < want.Made; legs++ {
				got = must(relayed.sample(t.Context(), c.model, c.options))
			}
			if spell(got) != spell(want) || !bytes.Equal(relayed.state, unbroken.state) {
				t.Errorf("got %.300s\nwant %.300s", spell(got), spell(want))
			}
			if pilot := 27; legs < want.Made+want.Warmup-pilot {
				t.Errorf("%d iterations of warm-up and %d draws had only %d pauses", want.Warmup, want.Made, legs)
			}
		})
	}
}

func TestChainAloneAndExtendedIsThatOfALongerRun(t *testing.T) {
	for _, c := range keptCases() {
		c.options.Seed, c.options.Draws, c.options.Chains = 6, 30, 2
		want := sample(t, c.model, c.options).Chains()[1]
		kept := new(memory)
		c.options.Draws, c.options.FirstChain = 10, 1
		must(kept.sample(t.Context(), c.model, c.options))
		c.options.Draws = 30
		if got := must(kept.sample(t.Context(), c.model, c.options)); spell(got) != spell(want) {
			t.Errorf("%s: got %.300s\nwant %.300s", c.name, spell(got), spell(want))
		}
	}
}

func TestStateOfAnotherRunIsRefused(t *testing.T) {
	kept := new(memory)
	must(kept.sample(t.Context(), testmodel.Independent(1, 2), mcmc.Options{Draws: 5}))
	for want, change := range map[string]func(*memory, *keptCase){
		"the model has changed":     func(_ *memory, c *keptCase) { c.model = testmodel.Independent(1, 2.001) },
		"or of another model":       func(_ *memory, c *keptCase) { c.model = testmodel.Independent(1, 2, 3) },
		"5 draws already":           func(_ *memory, c *keptCase) { c.options.Draws = 4 },
		"damaged":                   func(m *memory, _ *keptCase) { m.state = m.state[:len(m.state)-1] },
		"needs a newer mcgen":       func(m *memory, _ *keptCase) { m.state = append([]byte{100}, m.state[1:]...) },
		"has 4 saved draws":         func(m *memory, _ *keptCase) { m.rows = m.rows[:4] },
		"have 1 numbers each, and ": func(m *memory, _ *keptCase) { m.rows = [][]float64{{1}} },
	} {
		m, c := *kept, keptCase{model: testmodel.Independent(1, 2), options: mcmc.Options{Draws: 9}}
		change(&m, &c)
		_, err := m.sample(t.Context(), c.model, c.options)
		wantError(t, err, want)
	}
}

// FuzzState goes on from any bytes for one iteration. A checksum stands before this in a file.
func FuzzState(f *testing.F) {
	cases := slices.DeleteFunc(keptCases(), func(c keptCase) bool {
		return !slices.Contains([]string{"centring", "divergences at a wall", "a generated hierarchy", "a schedule", "birth and death"}, c.name)
	})
	draws := make([]memory, len(cases))
	for i := range cases {
		c, m := &cases[i], &draws[i]
		c.options.Warmup, c.options.Draws, c.options.MaxDepth, m.pausing = 29, 2, 3, true
		for leg := 0; len(m.rows) == 0; leg++ {
			if must(m.sample(f.Context(), c.model, c.options)); leg == 0 || len(m.rows) > 0 {
				f.Add(uint8(i), len(m.rows) > 0, m.state)
			}
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, drawn bool, state []byte) {
		c, m := cases[int(which)%len(cases)], draws[int(which)%len(cases)]
		if m.state = state; !drawn {
			m.rows = nil
		}
		_, err := m.sample(t.Context(), c.model, c.options)
		if fault, ok := errors.AsType[*mcmc.PanicError](err); ok {
			t.Fatalf("%v\n%s", fault, fault.Stack)
		}
	})
}

func FuzzTuning(f *testing.F) {
	f.Add(must(json.Marshal(must(mcmc.Sample(f.Context(), testmodel.Schools(), mcmc.Options{Chains: 1, Draws: 1, Metric: mcmc.LowRankMetric})).Tuning())))
	f.Fuzz(func(t *testing.T, text []byte) {
		tuning := new(mcmc.Tuning)
		if json.Unmarshal(text, tuning) != nil {
			return
		}
		_, err := mcmc.Sample(t.Context(), testmodel.Schools(), mcmc.Options{Chains: 1, Warmup: 3, Draws: 1, MaxDepth: 3, Tuning: tuning})
		if fault, ok := errors.AsType[*mcmc.PanicError](err); ok {
			t.Fatalf("%v\n%s", fault, fault.Stack)
		}
	})
}

func TestTuningOfAnEarlierRelease(t *testing.T) {
	text, tuning := must(os.ReadFile("../../testdata/formats/1/tuning.json")), new(mcmc.Tuning)
	if err := json.Unmarshal(text, tuning); err != nil {
		t.Fatal(err)
	}
	school := testmodel.Schools()
	school.Y, school.SE = school.Y[:1], school.SE[:1]
	got := sample(t, school, mcmc.Options{Chains: 1, Warmup: mcmc.NoWarmup, Draws: 1, Tuning: tuning}).Chains()[0].Tuning.Tuning
	want := adapt.Tuning{
		StepSize: 0.5, TargetAccept: 0.8, Orbit: dynamics.Orbit{Whitened: true, Turn: 2},
		Metric:   dynamics.Metric{Scale: []float64{3, 1, 2}, Directions: []float64{0.6, 0, 0.8}, Variances: []float64{4}},
		Centring: &target.Centring{A: []float64{1, 1, 0.25}, B: []float64{0, 0, 0.75}, LogScale: []float64{0, 0, 1.5}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	wantError(t, json.Unmarshal([]byte(`{"Chains": 3, "Version": 2}`), tuning), "format 2, which needs a newer mcgen")
	wantError(t, json.Unmarshal([]byte(`{"N": 3}`), tuning), "not a tuning")
}
