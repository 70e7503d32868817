package schedule_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/schedule"
)

// run lists the steps of one iteration.
func run(s schedule.Schedule) (string, error) {
	kinds := map[schedule.Kind]string{
		schedule.DefaultStep: "default", schedule.MovesStep: "moves", schedule.SitesStep: "sites", schedule.NUTSStep: "nuts", schedule.HMCStep: "hmc",
	}
	var steps []string
	action, err := s.Compile(rand.New(rand.NewPCG(1, 2)), func(step schedule.Step) (schedule.Action, error) {
		return func() error {
			steps = append(steps, fmt.Sprint(kinds[step.Kind], step.Names))
			return nil
		}, nil
	})
	if err == nil {
		err = action()
	}
	return strings.Join(steps, " "), err
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"default":                           "default[]",
		"a.b, 2*(sites(k, z), nuts) ,hmc":   "moves[a.b] sites[k z] nuts[] sites[k z] nuts[] hmc[]",
		`moves, "nuts", moves("a b", Łódź)`: "moves[] moves[nuts] moves[a b Łódź]",
		"mix(0.5: 2*2*a), sites":            "moves[a] moves[a] moves[a] moves[a] sites[]",

		"":                        "at character 1 of the schedule: expected a name, but found the end",
		"a b":                     `at character 3 of the schedule: expected a comma, but found "b"`,
		"0*a":                     `at character 1 of the schedule: expected a count of at least 1, but found "0"`,
		"3 a":                     `at character 3 of the schedule: expected '*', but found "a"`,
		"mix(a)":                  `at character 5 of the schedule: expected a positive weight, but found "a"`,
		"sites(k":                 "at character 8 of the schedule: expected ')', but found the end",
		strings.Repeat("(", 1000): `at character 101 of the schedule: expected at most 100 levels, but found "("`,
	} {
		s, err := schedule.Parse(text)
		var got string
		if err == nil {
			got, err = run(s)
		}
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%.40q gives %q, want %q", text, got, want)
		}
	}
}

func TestMixtureFollowsItsWeights(t *testing.T) {
	const times = 10_000
	got, err := run(schedule.Repeat(times, schedule.Mixture(schedule.Weighted{Weight: 3, Do: schedule.NUTS()}, schedule.Weighted{Weight: 1, Do: schedule.HMC()})))
	if share := float64(strings.Count(got, "nuts")) / times; err != nil || math.Abs(share-0.75) > 4*math.Sqrt(0.75*0.25/times) {
		t.Errorf("the heavier part had a share of %v, with the error %v", share, err)
	}
}

func TestBadCompositionsAreRefused(t *testing.T) {
	for want, s := range map[string]schedule.Schedule{
		"is empty":         schedule.Sequence(),
		"repeated 0 times": schedule.Repeat(0, schedule.NUTS()),
		"the weight NaN":   schedule.Mixture(schedule.Weighted{Weight: math.NaN()}),
	} {
		if _, err := run(s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}
