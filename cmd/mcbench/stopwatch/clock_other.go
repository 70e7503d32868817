//go:build !linux && !darwin

package stopwatch

import (
	"errors"
	"time"
)

var errNoClock = errors.New("the benchmark needs the CPU clocks of Linux or macOS")

func threadTime() (time.Duration, error)  { return 0, errNoClock }
func processTime() (time.Duration, error) { return 0, errNoClock }
