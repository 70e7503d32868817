package vec

// Recur runs s ← a·s + b[t] from s = start, stores in dst[t] the state before
// step t, and returns the last state. dst must not overlap b.
//
// One step waits for a multiply and an add, so four are taken at a time with a⁴;
// the states between hang off that chain without lengthening it.
func Recur(dst []float64, start, a float64, b []float64) float64 {
	s, a2 := start, a*a
	a4 := a2 * a2
	b = b[:len(dst)]
	for ; len(b) >= 4 && len(dst) >= 4; dst, b = dst[4:], b[4:] {
		first := a*b[0] + b[1]
		middle := a2*s + first
		dst[0], dst[1], dst[2], dst[3] = s, a*s+b[0], middle, a*middle+b[2]
		s = a4*s + (a2*first + (a*b[2] + b[3]))
	}
	for t, x := range b {
		dst[t], s = s, a*s+x
	}
	return s
}

// RecurBack is Recur from the last position to the first.
func RecurBack(dst []float64, start, a float64, b []float64) float64 {
	s, a2 := start, a*a
	a4 := a2 * a2
	t := len(dst)
	for b = b[:t]; t >= 4; t -= 4 {
		d, x := (*[4]float64)(dst[t-4:]), (*[4]float64)(b[t-4:])
		first := a*x[3] + x[2]
		middle := a2*s + first
		d[3], d[2], d[1], d[0] = s, a*s+x[3], middle, a*middle+x[1]
		s = a4*s + (a2*first + (a*x[1] + x[0]))
	}
	for t--; t >= 0; t-- {
		dst[t], s = s, a*s+b[t]
	}
	return s
}
