//go:build linux || darwin

package stopwatch

import (
	"time"

	"golang.org/x/sys/unix"
)

func threadTime() (time.Duration, error)  { return read(unix.CLOCK_THREAD_CPUTIME_ID) }
func processTime() (time.Duration, error) { return read(unix.CLOCK_PROCESS_CPUTIME_ID) }

func read(clock int32) (time.Duration, error) {
	var now unix.Timespec
	err := unix.ClockGettime(clock, &now)
	return time.Duration(now.Nano()), err
}
