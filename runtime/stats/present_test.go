package stats_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mcgen-dev/mcgen/runtime/stats"
)

// Independent Normal(5, 2) draws, of which a quarter exist, are as good as that quarter alone.
func TestSummarizePresent(t *testing.T) {
	const draws = 20_000
	random := rand.New(rand.NewPCG(1, 2))
	chains := make([][]float64, 2)
	for i := range draws {
		x := math.NaN()
		if random.IntN(4) == 0 {
			x = 5 + 2*random.NormFloat64()
		}
		chains[i%2] = append(chains[i%2], x)
	}
	s, share := stats.SummarizePresent(chains)
	for name, ratio := range map[string]float64{
		"share": share / 0.25, "mean": s.Mean / 5, "sd": s.SD / 2, "95%": s.Q95 / (5 + 2*1.645),
		"MCSE": s.MCSE / (2 / math.Sqrt(draws/4)), "ESS": s.ESSBulk / (draws / 4), "R-hat": s.RHat,
	} {
		if !(math.Abs(ratio-1) < 0.08) {
			t.Errorf("the %s is %.3f times what it should be", name, ratio)
		}
	}
	if s, share := stats.SummarizePresent([][]float64{{math.NaN(), math.NaN()}}); share != 0 || !math.IsNaN(s.Mean) {
		t.Errorf("what never exists has the share %v and the mean %v", share, s.Mean)
	}
}
