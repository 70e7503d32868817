package vec

import "github.com/mcgen-dev/mcgen/runtime/special"

// LogPhi sets dst = log Φ(x), where Φ is the standard normal distribution function.
func LogPhi(dst, x []float64) { logPhi(dst, x) }

// LogPhiSlope sets dst = φ(x)/Φ(x), and 0 at both infinities.
func LogPhiSlope(dst, x []float64) { logPhiSlope(dst, x) }

// Log1mExp sets dst = log(1 - eˣ).
func Log1mExp(dst, x []float64) { log1mExp(dst, x) }

func logPhiGo(dst, x []float64)      { apply(dst, x, special.LogPhi) }
func logPhiSlopeGo(dst, x []float64) { apply(dst, x, special.LogPhiSlope) }
func log1mExpGo(dst, x []float64)    { apply(dst, x, special.Log1mExp) }
