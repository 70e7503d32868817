// Service answers an A/B test over HTTP, with a fresh fit for each request.
//
//	go run ./examples/service &
//	curl --data @examples/service/request.json http://127.0.0.1:8080/compare
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout)
	if stop(); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "service:", err)
		os.Exit(1)
	}
}

// run serves until ctx ends, and then lets the requests in hand finish.
func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("service", flag.ContinueOnError)
	address := flags.String("listen", defaultAddress, "the `address` to serve on; there is no authentication")
	deadline := flags.Duration("deadline", 5*time.Second, "the longest that a request may wait and fit")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *deadline <= 0 {
		return fmt.Errorf("the deadline is %v, but must be positive", *deadline)
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "listening on http://%s\n", listener.Addr())

	const transfer = 10 * time.Second
	server := &http.Server{
		Handler:     newService(*deadline, runtime.GOMAXPROCS(0), slog.Default()).routes(),
		ReadTimeout: transfer, WriteTimeout: *deadline + 2*transfer,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx)) // the timeouts above bound the wait
	}
}

const defaultAddress = "127.0.0.1:8080"
