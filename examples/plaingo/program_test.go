package plaingo_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mcgen-dev/mcgen/examples/plaingo"
	"github.com/mcgen-dev/mcgen/runtime/imh"
)

func Example() {
	program := plaingo.TwoGroups([]float64{0.1, -0.4, 0.6, 0.2}, []float64{2.1, 1.1, 2.4})
	chain, err := imh.Sample(context.Background(), program, imh.Options{Seed: 1, Draws: 10000, Moves: []imh.Move{plaingo.SplitMerge()}})
	if err != nil {
		log.Fatal(err)
	}
	apart := 0
	for _, t := range chain.Traces {
		apart += t.Int("z")
	}
	fmt.Printf("P(two means) = %.1f\n", float64(apart)/float64(len(chain.Traces)))
	// Output: P(two means) = 0.8
}
