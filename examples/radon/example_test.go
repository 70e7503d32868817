package radon_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/mcgen-dev/mcgen/examples/radon"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

func Example() {
	src, err := os.ReadFile("data.json")
	if err != nil {
		log.Fatal(err)
	}
	var data radon.RadonData
	if err := json.Unmarshal(src, &data); err != nil {
		log.Fatal(err)
	}

	model, err := radon.NewRadon(data)
	if err != nil {
		log.Fatal(err)
	}
	fit, err := mcmc.Sample(context.Background(), model, mcmc.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}

	var lower, draws float64
	for draw := range fit.Draws() {
		if draws++; draw.FloorRatio < 1 {
			lower++
		}
	}
	fmt.Println("first county:", model.Labels("J")[0])
	fmt.Printf("P(less radon upstairs) = %.2f\n", lower/draws)
	// Output:
	// first county: AITKIN
	// P(less radon upstairs) = 1.00
}
