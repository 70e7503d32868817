package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/mcgen-dev/mcgen/runtime/mcmc"
)

// The library refuses what would exhaust the machine. These keep each request small enough to share it.
const (
	maxBody     = 1 << 20
	maxVariants = 100
)

type service struct {
	deadline time.Duration
	slots    chan struct{} // one for each fit in progress: more than the cores would only slow them all
	log      *slog.Logger
}

func newService(deadline time.Duration, fits int, log *slog.Logger) *service {
	return &service{deadline, make(chan struct{}, fits), log}
}

func (s *service) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /compare", s.compare)
	return mux
}

func (s *service) compare(w http.ResponseWriter, r *http.Request) {
	model, err := readModel(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, fmt.Errorf("the request is over %d bytes", maxBody))
		return
	} else if err != nil {
		refuse(w, http.StatusBadRequest, err)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), s.deadline)
	defer cancel()
	fit, err := s.fit(ctx, model)
	switch fault, panicked := errors.AsType[*mcmc.PanicError](err); {
	case err == nil:
		reply(w, http.StatusOK, verdictOf(model, fit))
	case panicked:
		s.log.Error("the fit panicked", "value", fault.Value, "stack", string(fault.Stack))
		refuse(w, http.StatusInternalServerError, errors.New("the fit failed; the service's log has the cause"))
	case ctx.Err() != nil:
		refuse(w, http.StatusServiceUnavailable, fmt.Errorf("no answer within %v; try again, or send fewer rows", s.deadline))
	default:
		refuse(w, http.StatusUnprocessableEntity, err)
	}
}

// readModel's errors name the field and the row at fault, so they can go to the client as they are.
func readModel(body io.Reader) (*ExperimentModel, error) {
	src, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	var data ExperimentData
	if err := data.UnmarshalJSON(src); err != nil {
		return nil, err
	}
	model, err := NewExperiment(data)
	if err != nil {
		return nil, err
	}
	if count := len(model.Labels("variants")); count < 2 || count > maxVariants {
		return nil, fmt.Errorf("a comparison needs from 2 to %d variants, and the data has %d", maxVariants, count)
	}
	return model, nil
}

// fit waits for a slot. Its seed is fixed, so that the same request gets the same answer.
func (s *service) fit(ctx context.Context, model *ExperimentModel) (*mcmc.Fit[ExperimentDraw], error) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
		return mcmc.Sample(ctx, model, mcmc.Options{Seed: 1})
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func refuse(w http.ResponseWriter, status int, err error) {
	reply(w, status, map[string]string{"error": err.Error()})
}

func reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the client has gone
}
