package main

import (
	"context"
	"strings"
	"testing"
)

func TestGrowthIsJudgedInTheWorstInterface(t *testing.T) {
	costing := func(timePower, memoryPower int) way {
		return func(_ context.Context, size int) (cost, error) {
			powers := []float64{1e6, 1e6 * float64(size), 1e6 * float64(size*size)}
			return cost{powers[timePower], powers[memoryPower]}, nil
		}
	}
	for want, f := range map[string]*feature{
		"1.00, 2.00, 20.0||1.00, 1.00, 1.00|20.0|10.0×, 10.0×, 10.0×|met": {ways: [...]way{costing(1, 1), nil, costing(0, 0)}},
		"10.0×, 100×, 1.00×|**missed**":                                   {ways: [...]way{costing(1, 0), costing(2, 0), nil}},
		"10.0×, 10.0×, 100×|**missed**":                                   {ways: [...]way{costing(1, 2), nil, nil}},
		"100×, 100×, 1.00×|met":                                           {ways: [...]way{costing(2, 0), nil, nil}, job: 100},
	} {
		f.small, f.usual = 1, 2
		if err := f.measure(t.Context()); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(f.cells(), "|"); !strings.HasSuffix(got, want) {
			t.Errorf("got %s, want it to end in %s", got, want)
		}
	}
}
