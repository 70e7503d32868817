package mode_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/mcgen-dev/mcgen/runtime/density"
	"github.com/mcgen-dev/mcgen/runtime/mode"
)

// The density of log x, where x is Gamma(30, 10), peaks at log 3.
func ExampleFind() {
	model, err := density.New(density.Func{Dim: 1, LogProb: func(x []float64) float64 { return 30*x[0] - 10*math.Exp(x[0]) }})
	if err != nil {
		log.Fatal(err)
	}
	peak, err := mode.Find(context.Background(), model, mode.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", math.Exp(peak.Draw[0]))
	// Output: 3.000
}
