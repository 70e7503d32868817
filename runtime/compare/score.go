// Package compare scores how well a fit would predict new points, by leave-one-out
// cross-validation or WAIC, and ranks fits of the same observations.
package compare

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"runtime"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/mcgen-dev/mcgen/runtime/predict"
	"github.com/mcgen-dev/mcgen/runtime/stats"
	"github.com/mcgen-dev/mcgen/runtime/target"
)

// A Score estimates a fit's expected log predictive density, added up over its points. Higher is better.
type Score struct {
	Name   string // the model's; change it to tell two fits of one model apart
	Method string // "loo" or "waic"
	Draws  int
	// Efficiency is the share of the draws that is effective, which sets the length of LOO's Pareto tail. It is 1 for WAIC.
	Efficiency float64

	ELPD, SE       float64
	Penalty        float64 // the effective number of parameters: p_loo or p_waic
	PenaltySE      float64
	Points         []string  // such as "y[3]"
	Pointwise      []float64 // each point's share of ELPD
	ParetoK        []float64 // for each point; nil for WAIC
	Unreliable     []int     // the points whose share cannot be trusted
	ObservedDigest uint64    // of the observed values, in order
}

// LOO estimates leave-one-out cross-validation by Pareto-smoothed importance sampling (Vehtari, Gelman
// and Gabry 2017). A point is Unreliable if its k is above min(0.7, 1 − 1/log₁₀ draws).
func LOO(logLik *predict.LogLik) (*Score, error) {
	s, tallies, err := tally(logLik, "loo", logLik.Efficiency())
	if err != nil {
		return nil, err
	}
	s.ParetoK = make([]float64, len(tallies))
	share(len(tallies), func(start, end int) {
		for i := start; i < end; i++ {
			s.Pointwise[i], s.ParetoK[i] = tallies[i].LeaveOut()
		}
	})
	s.total(tallies, func(i int) bool { return s.ParetoK[i] > s.limit() })
	return s, nil
}

// WAIC is Watanabe's (2010) criterion, on the scale of LOO. A point is Unreliable if its penalty is above 0.4.
func WAIC(logLik *predict.LogLik) (*Score, error) {
	s, tallies, err := tally(logLik, "waic", 1)
	if err != nil {
		return nil, err
	}
	for i, t := range tallies {
		s.Pointwise[i] = t.LogMean() - t.Variance()
	}
	s.total(tallies, func(i int) bool { return tallies[i].Variance() > s.limit() })
	return s, nil
}

// limit is the greatest Pareto k, or WAIC penalty, of a point that can be trusted.
func (s *Score) limit() float64 {
	if s.Method == "waic" {
		return 0.4
	}
	return min(0.7, 1-1/math.Log10(float64(s.Draws)))
}

func (s *Score) total(tallies []*stats.Tally, unreliable func(point int) bool) {
	penalties := make([]float64, len(tallies))
	for i, t := range tallies {
		if penalties[i] = t.LogMean() - s.Pointwise[i]; unreliable(i) {
			s.Unreliable = append(s.Unreliable, i)
		}
	}
	s.ELPD, s.SE = sumAndSE(s.Pointwise)
	s.Penalty, s.PenaltySE = sumAndSE(penalties)
}

// sumAndSE treats the points as a sample. One alone has no standard error.
func sumAndSE(pointwise []float64) (sum, se float64) {
	n, sum, squares := float64(len(pointwise)), floats.Sum(pointwise), 0.0
	for _, x := range pointwise {
		squares += (x - sum/n) * (x - sum/n)
	}
	return sum, math.Sqrt(n * squares / (n - 1))
}

const (
	leastDraws = 25 // which leave a tail of 5
	batchDraws = 128
)

// tally goes through the draws once, holding one batch of them at a time.
func tally(logLik *predict.LogLik, method string, efficiency float64) (*Score, []*stats.Tally, error) {
	info := logLik.Info()
	s := &Score{Name: info.Name, Method: method, Draws: logLik.Len(), Efficiency: efficiency, Points: logLik.Points(), ObservedDigest: digest(info.Observations)}
	switch {
	case info.ForNewData:
		return nil, nil, fmt.Errorf("%s corrects for points that were fitted, and these are new; score them with the log likelihoods themselves", method)
	case s.Draws < leastDraws:
		return nil, nil, fmt.Errorf("the fit has %d draws, and %s needs at least %d", s.Draws, method, leastDraws)
	}
	tallies := make([]*stats.Tally, len(s.Points))
	for i := range tallies {
		tallies[i] = stats.NewTally(s.Draws, efficiency)
	}
	batch, seen := make([]float64, 0, min(batchDraws, s.Draws)*len(tallies)), 0
	for row := range logLik.Rows() {
		if batch, seen = append(batch, row...), seen+1; seen%batchDraws == 0 || seen == s.Draws {
			addBatch(tallies, batch)
			batch = batch[:0]
		}
	}
	for i, t := range tallies {
		if !t.Finite() {
			return nil, nil, fmt.Errorf("the log likelihood of %s is not finite in every draw; "+
				"%s needs points that are observed, and possible, whatever the parameters", s.Points[i], method)
		}
	}
	s.Pointwise = make([]float64, len(tallies))
	return s, tallies, nil
}

func addBatch(tallies []*stats.Tally, rows []float64) {
	points := len(tallies)
	share(points, func(start, end int) {
		column, scratch := make([]float64, len(rows)/points), make([]float64, len(rows)/points)
		for i := start; i < end; i++ {
			for draw := range column {
				column[draw] = rows[draw*points+i]
			}
			tallies[i].Add(column, scratch)
		}
	})
}

// share splits the points among the processors.
func share(points int, work func(start, end int)) {
	const leastShare = 64
	size := max(leastShare, points/runtime.GOMAXPROCS(0)+1)
	var group sync.WaitGroup
	for start := 0; start < points; start += size {
		group.Go(func() { work(start, min(start+size, points)) })
	}
	group.Wait()
}

// digest leaves out names, which two models may choose differently, and gaps.
func digest(observations []target.Observation) uint64 {
	hash, bytes := fnv.New64a(), make([]byte, 8)
	for _, o := range observations {
		for _, x := range o.Values {
			if !math.IsNaN(x) {
				binary.LittleEndian.PutUint64(bytes, math.Float64bits(x))
				hash.Write(bytes)
			}
		}
	}
	return hash.Sum64()
}
