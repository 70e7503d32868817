package proving_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/examples/internal/judge"
	"github.com/mcgen-dev/mcgen/examples/internal/proving"
	"github.com/mcgen-dev/mcgen/examples/plaingo"
	"github.com/mcgen-dev/mcgen/examples/schools"
	"github.com/mcgen-dev/mcgen/runtime/imh"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/schedule"
)

func steps(text string) schedule.Schedule { return judge.Must(schedule.Parse(text)) }

func expectError[D any](t *testing.T, model mcmc.Model[D], options mcmc.Options, pattern string) {
	t.Helper()
	options.Chains = 1
	_, err := mcmc.Sample(t.Context(), model, options)
	if err == nil || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		t.Errorf("the error is %v, want one like %s", err, pattern)
	}
	if _, isMove := errors.AsType[*imh.MoveError](err); isMove != strings.Contains(pattern, "go:\\d+: the move") {
		t.Errorf("the error is a %T", err)
	}
}

func TestWrongMovesAreCaughtWithOrWithoutWarmup(t *testing.T) {
	for _, warmup := range []int{0, mcmc.NoWarmup} {
		for move, finding := range map[string]string{
			"wrong_order":    `does not undo itself: (x\[\d\]|aux "u") was`,
			"wrong_drift":    `does not undo itself: k was`,
			"wrong_singular": `has a singular Jacobian.* x\[0\] was`,
			"wrong_square":   `has a Jacobian that is not square: it turns the real values \[\] into \[x\[1\]\]`,
			"wrong_unset":    `and its reverse disagree on whether x\[1\] is removed`,
		} {
			options := mcmc.Options{Warmup: warmup, Schedule: steps(move + ", nuts"), Init: map[string][]float64{"k": {1}}}
			expectError(t, pieces(), options, `^model.go:\d+: the move "`+move+`" `+finding)
		}
		expectError(t, judge.Must(proving.NewNested(proving.NestedData{})), mcmc.Options{Warmup: warmup, Schedule: steps("sites, wrong_removed")},
			`^model.go:\d+: the move "wrong_removed" and its reverse disagree on whether flag\[\d\] is removed`)
	}
	expectError(t, pieces(), mcmc.Options{Schedule: steps("wrong_unset"), Init: map[string][]float64{"k": {4}}},
		`^model.go:\d+: the move "wrong_unset" does not set the auxiliary value "new"`)
}

func TestWrongMovesInGoAreCaught(t *testing.T) {
	model := judge.Must(proving.NewTwoBranch(loadTwoBranch(t).Data))
	for pattern, alter := range map[string]func(*imh.Jump){
		`claims the log Jacobian 0, but finite differences .* give -?0.693147`: func(j *imh.Jump) { j.LogJacobian = 0 },
		`disagree on whether mu2 is removed`:                                   func(j *imh.Jump) { j.Removed = nil },
		`does not undo itself: mu was`:                                         func(j *imh.Jump) { j.Choices["mu"] += 1e-4 },
		`uses the address "mu3"`:                                               func(j *imh.Jump) { j.Choices["mu3"] = 1 },
		`sets the integer z to 0.5`:                                            func(j *imh.Jump) { j.Choices["z"] = 0.5 },
	} {
		move := plaingo.SplitMerge()
		right := move.Involution
		move.Involution = func(t *imh.Trace, u imh.Aux) imh.Jump {
			j := right(t, u)
			alter(&j)
			return j
		}
		expectError(t, model, mcmc.Options{Schedule: schedule.Go(move)}, `^faults_test.go:\d+: the move "split_merge" .*`+pattern)
	}
}

func TestBadOptions(t *testing.T) {
	for pattern, options := range map[string]mcmc.Options{
		`names the move "splat", but the model's moves are split, `:        {Schedule: steps("splat")},
		`names the parameter "y", but the model's parameters are k and x$`: {Schedule: steps("sites(y)")},
		`needs all of Propose, LogQ and Involution`:                        {Schedule: schedule.Go(imh.Move{})},
		`no variable "y" to keep; the variables are k, x and first$`:       {Keep: []string{"y"}},
		`tuning cannot be reused`:                                          {Tuning: &mcmc.Tuning{}},
		`metric is diagonal`:                                               {Metric: mcmc.DenseMetric},
		`initial value of k is not a whole number`:                         {Init: map[string][]float64{"k": {1.5}}},
		`the log density of k \(model.go:\d+\) is -Inf`:                    {Init: map[string][]float64{"k": {9}}},
		`initial value of x\[1\] is outside its support`:                   {Init: map[string][]float64{"k": {2}, "x": {1, -1}}},
	} {
		expectError(t, pieces(), options, pattern)
	}
}

// A reflection through 0 is an involution with nothing to draw, on a model that has no discrete state.
func TestAMoveInGoRunsOnAContinuousModel(t *testing.T) {
	reflect := imh.Move{
		Name:    "reflect",
		Propose: func(*imh.Trace, *rand.Rand) (imh.Aux, float64) { return imh.Aux{}, 0 },
		LogQ:    func(*imh.Trace, imh.Aux) float64 { return 0 },
		Involution: func(t *imh.Trace, _ imh.Aux) imh.Jump {
			return imh.Jump{Choices: map[string]float64{"mu": -t.Real("mu"), "theta[0]": -t.Real("theta[0]")}}
		},
	}
	model := judge.Must(schools.NewSchools(schools.SchoolsData{Y: []float64{3}, Sigma: []float64{10}}))
	init := map[string][]float64{"mu": {2}, "theta": {5}}
	fit := judge.Must(mcmc.Sample(t.Context(), model, mcmc.Options{Init: init, Schedule: schedule.Go(reflect)}))
	judge.Of(fit, func(d schools.SchoolsDraw) float64 { return d.Theta[0] }).Mean(t, "theta", 5*math.Tanh(3*5/100.0), 0.1)
}
