package mcmc_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// A density written by hand: a rate whose posterior is Gamma(30, 10), sampled as its logarithm.
func Example_handWritten() {
	model, err := density.New(density.Func{
		Names:   []string{"log_rate"},
		LogProb: func(x []float64) float64 { return 30*x[0] - 10*math.Exp(x[0]) },
	})
	if err != nil {
		log.Fatal(err)
	}
	fit, err := mcmc.Sample(context.Background(), model, mcmc.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mean %.1f, problems: %v\n", fit.Summary()[0].Mean, fit.Check())
	// Output: mean 1.1, problems: <nil>
}
