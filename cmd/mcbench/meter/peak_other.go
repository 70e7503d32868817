//go:build !linux

package main

import (
	"math"
	"os"
)

func peakOf(*os.ProcessState) float64 { return math.NaN() }
