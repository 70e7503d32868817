package cli

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/mcgen-dev/mcgen/runtime/compare"
	"github.com/mcgen-dev/mcgen/runtime/datafile"
	"github.com/mcgen-dev/mcgen/runtime/dataset"
	"github.com/mcgen-dev/mcgen/runtime/inputs"
	"github.com/mcgen-dev/mcgen/runtime/mcmc"
	"github.com/mcgen-dev/mcgen/runtime/predict"
	"github.com/mcgen-dev/mcgen/runtime/stancsv"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// The jobs that mcgen gives a sampler besides sampling. Each is the sampler's first argument.
const (
	PredictJob   = "predict"   // takes the flags of AddPredictFlags
	LOOJob       = "loo"       // takes an output folder, and prints a compare.Score as JSON
	WAICJob      = "waic"      // likewise
	ReplicateJob = "replicate" // takes an output folder, and prints what ReadReplicates reads
)

// doJob reports whether args ask for one of the jobs, and does it.
func (c command) doJob(args []string, bind binder) (asked bool, err error) {
	switch {
	case len(args) > 0 && args[0] == PredictJob:
		return true, c.predict(args[1:], bind)
	case len(args) == 2 && args[0] == LOOJob:
		return true, c.score(args[1], bind, compare.LOO)
	case len(args) == 2 && args[0] == WAICJob:
		return true, c.score(args[1], bind, compare.WAIC)
	case len(args) == 2 && args[0] == ReplicateJob:
		return true, c.replicate(args[1], bind)
	}
	return false, nil
}

// newDataBinder returns nil for a model that is not generated.
func newDataBinder[Data, Model any](model Model) func(paths []string) (target.Described, error) {
	fitted, ok := any(model).(interface{ ForNewData(Data) (Model, error) })
	if !ok {
		return nil
	}
	return func(paths []string) (target.Described, error) {
		var data Data
		if err := dataset.Read(&data, paths...); err != nil {
			return nil, err
		}
		next, err := fitted.ForNewData(data)
		if err != nil {
			return nil, err
		}
		return any(next).(target.Described), nil
	}
}

func (p posterior) generated() (target.Described, error) {
	if described, ok := p.Model.(target.Described); ok && p.forNewData != nil {
		return described, nil
	}
	return nil, fmt.Errorf("%s is written by hand, and only a generated model can simulate", p.Name())
}

// A savedFit is an output folder's draws, with their model bound to the data stored there.
type savedFit struct {
	model      target.Described
	trace      *mcmc.Trace
	gaps       []mcmc.Problem
	forNewData func(paths []string) (target.Described, error)
}

func openFit(dir string, bind binder) (fit savedFit, err error) {
	data, err := inputs.Data(dir)
	if err != nil {
		return fit, err
	}
	saved, err := stancsv.Read(dir)
	if err != nil {
		return fit, err
	}
	bound, err := bind([]dataset.File{data}, false)
	if err != nil {
		return fit, fmt.Errorf("the data stored in %s, for %s, do not suit this model: %w", dir, saved.Model, err)
	}
	if fit.model, err = bound.generated(); err != nil {
		return fit, err
	}
	if fit.trace, err = saved.Attach(fit.model); err != nil {
		return fit, fmt.Errorf("%s: %w", dir, err)
	}
	digest, err := datafile.Digest(bound.data)
	if err != nil {
		return fit, err
	}
	if saved.Data != digest {
		return fit, fmt.Errorf("%s: the draws are of another data set than the one stored beside them", dir)
	}
	fit.forNewData, fit.gaps = bound.forNewData, saved.Gaps
	return fit, nil
}

func (c command) score(dir string, bind binder, method func(*predict.LogLik) (*compare.Score, error)) error {
	fit, err := openFit(dir, bind)
	if err != nil {
		return err
	}
	logLik, err := predict.Pointwise(fit.model, fit.trace)
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	score, err := method(logLik)
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	if len(score.Points) == 1 {
		return fmt.Errorf("%s: %s has a single point, and nothing would be left to fit without it", dir, score.Name)
	}
	for i, k := range score.ParetoK {
		score.ParetoK[i] = min(k, math.MaxFloat64) // JSON has no infinity
	}
	c.warn(fit.gaps)
	return json.NewEncoder(c.stdout).Encode(score)
}
