package main

import (
	"os"
	"syscall"
)

// peakOf is the most bytes that a process, or any one of its children, had resident.
func peakOf(ended *os.ProcessState) float64 {
	return 1024 * float64(ended.SysUsage().(*syscall.Rusage).Maxrss)
}
