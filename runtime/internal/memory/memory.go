// Package memory holds the limit by which work is refused before it allocates.
// Go cannot recover from running out of memory, so one request could otherwise end a whole service.
package memory

import (
	"fmt"
	"math"
	"runtime/debug"
)

// PerNumber is the size of a float64, in bytes.
const PerNumber = 8

const defaultLimit = 32 << 30

// Limit is the most bytes that one piece of work may need: the process's GOMEMLIMIT, if it has one.
func Limit() float64 {
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 { // a negative argument only reads it
		return float64(limit)
	}
	return defaultLimit
}

// Check refuses more bytes than the limit. Its error completes a sentence such as "the run …".
func Check(bytes float64) error {
	if limit := Limit(); bytes > limit {
		return fmt.Errorf("needs %s of memory, and the limit is %s (GOMEMLIMIT sets it)", Format(bytes), Format(limit))
	}
	return nil
}

// Format writes a number of bytes for a message.
func Format(bytes float64) string {
	if bytes < 1000<<20 {
		return fmt.Sprintf("%.3g MiB", bytes/(1<<20))
	}
	return fmt.Sprintf("%.6g GiB", math.Round(100*bytes/(1<<30))/100)
}
