package mcmc_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mcgen-dev/mcgen/examples/schools"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

func eightSchools() *schools.SchoolsModel {
	model, err := schools.NewSchools(schools.SchoolsData{
		Y:     []float64{28, 8, -3, 7, -1, 1, 18, 12},
		Sigma: []float64{15, 10, 16, 11, 9, 11, 10, 18},
	})
	if err != nil {
		log.Fatal(err)
	}
	return model
}

func ExampleSample() {
	fit, err := mcmc.Sample(context.Background(), eightSchools(), mcmc.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	var helps, draws float64
	for draw := range fit.Draws() {
		if draws++; draw.Mu > 0 {
			helps++
		}
	}
	fmt.Printf("P(mu > 0) = %.1f\n", helps/draws)
	// Output: P(mu > 0) = 0.9
}

// A run can end without an error and still be too short to trust.
func ExampleTrace_Check() {
	for _, draws := range []int{20, 1000} {
		fit, err := mcmc.Sample(context.Background(), eightSchools(), mcmc.Options{Seed: 1, Draws: draws})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(draws, "draws pass:", fit.Check() == nil)
	}
	// Output:
	// 20 draws pass: false
	// 1000 draws pass: true
}

// A refit on similar data can skip warm-up.
func ExampleTrace_Tuning() {
	first, err := mcmc.Sample(context.Background(), eightSchools(), mcmc.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	again, err := mcmc.Sample(context.Background(), eightSchools(), mcmc.Options{Seed: 2, Tuning: first.Tuning(), Warmup: mcmc.NoWarmup})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(again.Chains()[0].Warmup, "iterations of warm-up")
	// Output: 0 iterations of warm-up
}
