package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestLoadCountsEveryRequestAndAcceptsNoRefusal(t *testing.T) {
	var served atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); string(body) != "good" {
			http.Error(w, "too busy", http.StatusServiceUnavailable)
		}
		served.Add(1)
	}))
	defer server.Close()
	latencies, _, err := putLoad(t.Context(), server.URL, []byte("good"), 3, 20*time.Millisecond)
	if err != nil || len(latencies) < 3 || int64(len(latencies)) != served.Load() || !slices.IsSorted(latencies) {
		t.Errorf("timed %d requests of %d: %v", len(latencies), served.Load(), err)
	}
	if _, _, err := putLoad(t.Context(), server.URL, []byte("bad"), 3, time.Hour); err == nil || !strings.Contains(err.Error(), "too busy") {
		t.Errorf("got %v, want the refusal", err)
	}
}
