package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/mcgen-dev/mcgen/cmd/mcbench/harness"
)

func (b *bench) service(ctx context.Context) error {
	const each = 10 * time.Second
	binary := filepath.Join(b.scratch, "service.exe")
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", binary, "./examples/service")
	build.Dir = b.root
	if _, err := harness.Output(build); err != nil {
		return err
	}
	body, err := os.ReadFile(filepath.Join(b.root, "examples", "service", "request.json"))
	if err != nil {
		return err
	}
	url, stop, err := startService(ctx, binary, b.log)
	if err != nil {
		return err
	}
	defer stop()

	printHeading(b.out, "The example service", fmt.Sprintf("Wall-clock time of `examples/service` on loopback, with its `request.json`: two variants over 14 days. "+
		"Each request binds the data, runs 4 chains of 1,000 draws, summarises them and checks them. For %v, each client sends a request as soon as its last is answered. "+
		"The clients and the service share %d cores.", each, runtime.GOMAXPROCS(0)))
	printLine(b.out, "clients", "requests", "throughput", "median", "90%", "99%", "longest")
	printLine(b.out, slices.Repeat([]string{"--:"}, 7)...)
	for _, clients := range []int{1, 4, 32} {
		fmt.Fprintf(b.log, "service: %d at a time\n", clients)
		latencies, elapsed, err := putLoad(ctx, url+"/compare", body, clients, each)
		if err != nil {
			return err
		}
		cells := []string{fmt.Sprint(clients), fmt.Sprint(len(latencies)), perSecond(float64(len(latencies)) / elapsed.Seconds())}
		for _, p := range []float64{0.5, 0.9, 0.99, 1} {
			cells = append(cells, duration(stat.Quantile(p, stat.Empirical, latencies, nil)))
		}
		printLine(b.out, cells...)
	}
	return nil
}

// startService runs the service on a free port of the loopback interface. Its deadline is long, so that a slow answer is timed and not refused.
func startService(ctx context.Context, binary string, log io.Writer) (url string, stop func(), err error) {
	cmd := exec.CommandContext(ctx, binary, "-listen", "127.0.0.1:0", "-deadline", "5m")
	cmd.Stderr = log
	said, err := cmd.StdoutPipe()
	if err != nil {
		return "", nil, err
	}
	if err := cmd.Start(); err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = cmd.Process.Kill(), cmd.Wait() } // it holds nothing to lose
	line, _ := bufio.NewReader(said).ReadString('\n')
	url, listening := strings.CutPrefix(strings.TrimSpace(line), "listening on ")
	if !listening {
		stop()
		return "", nil, fmt.Errorf("the service said %q, and not where it listens", line)
	}
	return url, stop, nil
}

// putLoad returns the latencies in nanoseconds, in order of size. Any failure spoils the measurement, since refusals are quick.
func putLoad(ctx context.Context, url string, body []byte, clients int, length time.Duration) (latencies []float64, elapsed time.Duration, err error) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	defer client.CloseIdleConnections()
	times, failures, began := make([][]float64, clients), make([]error, clients), time.Now()
	var group sync.WaitGroup
	for i := range clients {
		group.Go(func() {
			for len(times[i]) == 0 || failures[i] == nil && time.Since(began) < length {
				sent := time.Now()
				failures[i] = postOnce(ctx, client, url, body)
				times[i] = append(times[i], float64(time.Since(sent)))
			}
		})
	}
	group.Wait()
	return slices.Sorted(slices.Values(slices.Concat(times...))), time.Since(began), errors.Join(failures...)
}

func postOnce(ctx context.Context, client *http.Client, url string, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("the service answered %s: %s", response.Status, bytes.TrimSpace(answer))
	}
	return errors.Join(err, response.Body.Close())
}
