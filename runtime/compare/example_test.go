package compare_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mcgen-dev/mcgen/examples/schools"
	"github.com/mcgen-dev/mcgen/runtime/compare"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

func ExampleLOO() {
	model, err := schools.NewSchools(schools.SchoolsData{
		Y:     []float64{28, 8, -3, 7, -1, 1, 18, 12},
		Sigma: []float64{15, 10, 16, 11, 9, 11, 10, 18},
	})
	if err != nil {
		log.Fatal(err)
	}
	fit, err := mcmc.Sample(context.Background(), model, mcmc.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	logLik, err := model.LogLik(fit)
	if err != nil {
		log.Fatal(err)
	}
	score, err := compare.LOO(logLik)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("elpd %.0f over %d points\n", score.ELPD, len(score.Points))
	// Output: elpd -31 over 8 points
}
