package ode

import "math"

// The Dormand-Prince tableau. The weights b give the next state, e its error, and d the last term of the dense output.
const (
	c2, c3, c4, c5 = 1.0 / 5, 3.0 / 10, 4.0 / 5, 8.0 / 9

	a21                     = 1.0 / 5
	a31, a32                = 3.0 / 40, 9.0 / 40
	a41, a42, a43           = 44.0 / 45, -56.0 / 15, 32.0 / 9
	a51, a52, a53, a54      = 19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729
	a61, a62, a63, a64, a65 = 9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656

	b1, b3, b4, b5, b6     = 35.0 / 384, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84
	e1, e3, e4, e5, e6, e7 = 71.0 / 57600, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40

	d1, d3, d4 = -12715105075.0 / 11282082432, 87487479700.0 / 32700410799, -10690763975.0 / 1880347072
	d5, d6, d7 = 701980252875.0 / 199316789632, -1453857185.0 / 822651844, 69997945.0 / 29380423
)

// step goes from z and k1 at t to next and k7 at end, which is t + h. It returns
// the greatest ratio of an error to its tolerance, or NaN if next is not finite.
func (s *Solver) step(rates func(t float64, z, dz []float64), t, h, end float64) float64 {
	z := s.z
	n := len(z)
	y, k1, k2, k3, k4, k5, k6, k7 := s.next[:n], s.k1[:n], s.k2[:n], s.k3[:n], s.k4[:n], s.k5[:n], s.k6[:n], s.k7[:n]
	for i := range z {
		y[i] = z[i] + h*a21*k1[i]
	}
	rates(t+c2*h, y, k2)
	for i := range z {
		y[i] = z[i] + h*(a31*k1[i]+a32*k2[i])
	}
	rates(t+c3*h, y, k3)
	for i := range z {
		y[i] = z[i] + h*(a41*k1[i]+a42*k2[i]+a43*k3[i])
	}
	rates(t+c4*h, y, k4)
	for i := range z {
		y[i] = z[i] + h*(a51*k1[i]+a52*k2[i]+a53*k3[i]+a54*k4[i])
	}
	rates(t+c5*h, y, k5)
	for i := range z {
		y[i] = z[i] + h*(a61*k1[i]+a62*k2[i]+a63*k3[i]+a64*k4[i]+a65*k5[i])
	}
	rates(end, y, k6)
	for i := range z {
		y[i] = z[i] + h*(b1*k1[i]+b3*k3[i]+b4*k4[i]+b5*k5[i]+b6*k6[i])
	}
	rates(end, y, k7)
	var worst uint64
	for i := range z {
		e := e1*k1[i] + e3*k3[i] + e4*k4[i] + e5*k5[i] + e6*k6[i] + e7*k7[i] + 0*y[i]
		worst = max(worst, math.Float64bits(e/(s.absTol+s.relTol*(math.Abs(z[i])+math.Abs(y[i]))*0.5))<<1)
	}
	return h * math.Float64frombits(worst>>1)
}

// interpolate returns the state a fraction u of the way through the step, to fourth order.
func (s *Solver) interpolate(u, h float64) []float64 {
	// The cubic through both ends and their slopes, plus a quartic that vanishes with its slope at both.
	v := 1 - u
	rise, bump := h*u*u*(3-2*u), h*u*u*v*v
	w1, w7 := rise*b1+bump*d1+h*u*v*v, bump*d7-h*u*u*v
	w3, w4, w5, w6 := rise*b3+bump*d3, rise*b4+bump*d4, rise*b5+bump*d5, rise*b6+bump*d6
	for i, z := range s.z {
		s.work[i] = z + w1*s.k1[i] + w3*s.k3[i] + w4*s.k4[i] + w5*s.k5[i] + w6*s.k6[i] + w7*s.k7[i]
	}
	return s.work
}
