package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

func sampleRequest(t *testing.T) string {
	src, err := os.ReadFile("request.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(src)
}

func testService(deadline time.Duration) *service {
	return newService(deadline, 2, slog.New(slog.DiscardHandler))
}

func post(s *service, body string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.routes().ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/compare", strings.NewReader(body)))
	return w
}

// quadrature integrates the posterior of two variants on a grid. Given the steadiness, their rates are independent.
func quadrature(data ExperimentData, names [2]string) (means [2]float64, secondBest float64) {
	rates, mass := floats.Span(make([]float64, 300), 0.02, 0.07), 0.0
	for _, logSteadiness := range floats.Span(make([]float64, 60), 2, 14) {
		k, z := math.Exp(logSteadiness), (logSteadiness-math.Log(1000))/1.5
		var likelihoods [2][]float64
		for _, rate := range rates {
			var logs [2]float64
			for row, name := range data.Variant {
				n, y, pooled := float64(data.Visitors[row]), float64(data.Conversions[row]), 0.04
				logs[slices.Index(names[:], name)] += mathext.Lbeta(y+rate*k, n-y+(1-rate)*k) - mathext.Lbeta(rate*k, (1-rate)*k) -
					y*math.Log(pooled) - (n-y)*math.Log(1-pooled) // a constant, against underflow
			}
			likelihoods[0], likelihoods[1] = append(likelihoods[0], math.Exp(logs[0])), append(likelihoods[1], math.Exp(logs[1]))
		}
		for i, first := range likelihoods[0] {
			for j, second := range likelihoods[1] {
				weight := math.Exp(-z*z/2) * first * second
				mass, means[0], means[1] = mass+weight, means[0]+weight*rates[i], means[1]+weight*rates[j]
				secondBest += weight * float64(1+min(max(j-i, -1), 1)) / 2
			}
		}
	}
	return [2]float64{means[0] / mass, means[1] / mass}, secondBest / mass
}

func TestTheVerdictMatchesQuadrature(t *testing.T) {
	request := sampleRequest(t)
	w := post(testService(time.Minute), request)
	var got verdict
	if err := json.Unmarshal(w.Body.Bytes(), &got); err != nil || w.Code != http.StatusOK || len(got.Variants) != 2 || got.Warning != "" {
		t.Fatalf("status %d, %v: %s", w.Code, err, w.Body)
	}
	var data ExperimentData
	if err := json.Unmarshal([]byte(request), &data); err != nil {
		t.Fatal(err)
	}
	means, secondBest := quadrature(data, [2]string{got.Variants[0].Name, got.Variants[1].Name})
	const leastESS, widthInSDs = 2000, 3.29
	for i, chance := range []float64{1 - secondBest, secondBest} {
		v := got.Variants[i]
		if sd := (v.Interval[1] - v.Interval[0]) / widthInSDs; !(math.Abs(v.Rate-means[i]) < 4*sd/math.Sqrt(leastESS) && sd < 0.003) ||
			!(math.Abs(v.ChanceBest-chance) < 4*math.Sqrt(chance*(1-chance)/leastESS)) {
			t.Errorf("got %+v, want the rate %v and the chance %v", v, means[i], chance)
		}
	}
}

func TestRefusals(t *testing.T) {
	rows := func(variants, visitors, conversions string) string {
		return fmt.Sprintf(`{"variant": [%s], "visitors": [%s], "conversions": [%s]}`, variants, visitors, conversions)
	}
	var names []string
	for i := range maxVariants + 1 {
		names = append(names, fmt.Sprint(i))
	}
	many := strings.Join(names, ",")
	for _, c := range []struct {
		body   string
		status int
		want   string
	}{
		{"", 400, "expected a JSON object"},
		{`{"variant": ["a"`, 400, "line 1, column 17"},
		{`{"variant": ["a", "b"]}`, 400, "visitors is missing"},
		{`{"rows":1e12}`, 400, "a size must be from 0 to"},
		{rows(`"a", "b"`, "10", "1, 2"), 400, "visitors has 1 value"},
		{rows(`"a", "b"`, "10, 10", "1, 11"), 400, "conversions[1] is 11"},
		{rows(`"a", "b"`, "10, null", "1, 1"), 400, "visitors[1] is null"},
		{rows(`"a", "a"`, "10, 10", "1, 1"), 400, "the data has 1"},
		{rows("", "", ""), 400, "the data has 0"},
		{rows(many, many, many), 400, "the data has 101"},
		{strings.Repeat(" ", maxBody) + "{}", 413, "over 1048576 bytes"},
	} {
		w := post(testService(time.Minute), c.body)
		var got struct{ Error string }
		if err := json.Unmarshal(w.Body.Bytes(), &got); err != nil || w.Code != c.status || !strings.Contains(got.Error, c.want) {
			t.Errorf("%.60q: got %d, %s; want %d and %q", c.body, w.Code, w.Body, c.status, c.want)
		}
	}
}

func TestTheDeadlineCoversTheWaitAndTheFit(t *testing.T) {
	request := sampleRequest(t)
	synctest.Test(t, func(t *testing.T) {
		busy, began := testService(time.Second), time.Now()
		for range cap(busy.slots) {
			busy.slots <- struct{}{}
		}
		if w := post(busy, request); w.Code != http.StatusServiceUnavailable || time.Since(began) != time.Second {
			t.Errorf("with no slot free, got %d after %v: %s", w.Code, time.Since(began), w.Body)
		}
	})
	hurried := testService(time.Nanosecond)
	for range 20 { // since a request may then end before or after it takes a slot
		if w := post(hurried, request); w.Code != http.StatusServiceUnavailable || len(hurried.slots) > 0 {
			t.Fatalf("with no time, got %d and kept %d slots: %s", w.Code, len(hurried.slots), w.Body)
		}
	}
}

func TestServesConcurrentRequestsAndStops(t *testing.T) {
	if address, err := netip.ParseAddrPort(defaultAddress); err != nil || !address.Addr().IsLoopback() {
		t.Errorf("by default it listens on %s", defaultAddress)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	said, out := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- run(ctx, []string{"-listen", "127.0.0.1:0", "-deadline", "10m"}, out)
		_ = out.Close()
	}()
	line, err := bufio.NewReader(said).ReadString('\n')
	if err != nil {
		t.Fatal(<-ended)
	}
	url, request := strings.TrimSpace(strings.TrimPrefix(line, "listening on "))+"/compare", sampleRequest(t)
	want, client := post(testService(time.Hour), request).Body.String(), &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			response, err := client.Post(url, "application/json", strings.NewReader(request))
			if err != nil {
				t.Error(err)
				return
			}
			got, err := io.ReadAll(response.Body)
			if _ = response.Body.Close(); err != nil || string(got) != want {
				t.Errorf("got %s, %v; want %s", got, err, want)
			}
		})
	}
	group.Wait()
	if stop(); <-ended != nil {
		t.Error("it did not stop cleanly")
	}
}
