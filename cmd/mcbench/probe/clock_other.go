//go:build !linux && !darwin

package probe

import (
	"errors"
	"time"
)

func threadTime() (time.Duration, error) {
	return 0, errors.New("timing a gradient needs the thread CPU clock of Linux or macOS")
}
