package vec

import "math"

// Sums keep several accumulators so that each addition need not wait for the last.

func sumGo(x []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4; x = x[4:] {
		s0 += x[0]
		s1 += x[1]
		s2 += x[2]
		s3 += x[3]
	}
	for _, v := range x {
		s0 += v
	}
	return (s0 + s1) + (s2 + s3)
}

func dotGo(x, y []float64) float64 {
	y = first(y, len(x))
	var s0, s1, s2, s3 float64
	i := 0
	for ; i < len(x)-3; i += 4 {
		s0 += x[i] * y[i]
		s1 += x[i+1] * y[i+1]
		s2 += x[i+2] * y[i+2]
		s3 += x[i+3] * y[i+3]
	}
	for ; i < len(x); i++ {
		s0 += x[i] * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

func dot2Go(w, x, y []float64) (wx, wy float64) {
	x, y = first(x, len(w)), first(y, len(w))
	var wx1, wy1 float64
	i := 0
	for ; i < len(w)-1; i += 2 {
		wx, wy = wx+w[i]*x[i], wy+w[i]*y[i]
		wx1, wy1 = wx1+w[i+1]*x[i+1], wy1+w[i+1]*y[i+1]
	}
	if i < len(w) {
		wx, wy = wx+w[i]*x[i], wy+w[i]*y[i]
	}
	return wx + wx1, wy + wy1
}

func dot3Go(w, x, y, z []float64) (wx, wy, wz float64) {
	x, y, z = first(x, len(w)), first(y, len(w)), first(z, len(w))
	for i, v := range w {
		wx += v * x[i]
		wy += v * y[i]
		wz += v * z[i]
	}
	return wx, wy, wz
}

func dot4Go(w, x1, x2, x3, x4 []float64) (wx1, wx2, wx3, wx4 float64) {
	x1, x2, x3, x4 = first(x1, len(w)), first(x2, len(w)), first(x3, len(w)), first(x4, len(w))
	for i, v := range w {
		wx1 += v * x1[i]
		wx2 += v * x2[i]
		wx3 += v * x3[i]
		wx4 += v * x4[i]
	}
	return wx1, wx2, wx3, wx4
}

func maxOfGo(x []float64) float64 {
	greatest := math.Inf(-1)
	for _, v := range x {
		if !(v < greatest) { // seldom, and cheaper than max
			greatest = max(greatest, v)
		}
	}
	return greatest
}

func maxRelativeErrorGo(e, x, y []float64, floor, rate float64) float64 {
	x, y = first(x, len(e)), first(y, len(e))
	var greatest uint64 // without its sign, a NaN has greater bits than any number
	for i, v := range e {
		ratio := (v + 0*y[i]) / (floor + rate*(math.Abs(x[i])+math.Abs(y[i]-x[i])))
		greatest = max(greatest, math.Float64bits(ratio)<<1)
	}
	return math.Float64frombits(greatest >> 1)
}

func bitsUnlikeOneGo(x []float64) float64 {
	one := math.Float64bits(1)
	var unlike uint64
	for ; len(x) >= 4; x = x[4:] {
		unlike |= (math.Float64bits(x[0]) ^ one) | (math.Float64bits(x[1]) ^ one) | (math.Float64bits(x[2]) ^ one) | (math.Float64bits(x[3]) ^ one)
	}
	for _, v := range x {
		unlike |= math.Float64bits(v) ^ one
	}
	return math.Float64frombits(unlike)
}

func matVecGo(dst, x []float64, stride int, coef []float64) {
	if len(dst) == 0 {
		return
	}
	column := func(k int) []float64 { return first(x[k*stride:], len(dst)) }
	k := 0
	for ; k < len(coef)-3; k += 4 {
		a, b, c, d := coef[k], coef[k+1], coef[k+2], coef[k+3]
		x0, x1, x2, x3 := column(k), column(k+1), column(k+2), column(k+3)
		for i := range dst {
			dst[i] = dst[i] + a*x0[i] + b*x1[i] + c*x2[i] + d*x3[i]
		}
	}
	switch len(coef) - k {
	case 1:
		addScaledGo(dst, dst, coef[k], column(k))
	case 2:
		linear3Go(dst, 0, 1, dst, coef[k], column(k), coef[k+1], column(k+1))
	case 3:
		linear4Go(dst, 0, 1, dst, coef[k], column(k), coef[k+1], column(k+1), coef[k+2], column(k+2))
	}
}

func matVec4Go(dst []float64, rows int, x []float64, stride int, coef []float64, columns int) {
	var packed [32]float64
	for r := range 4 {
		d := dst[r*stride:][:rows]
		clear(d)
		for start := 0; start < columns; start += len(packed) {
			weights := packed[:min(len(packed), columns-start)]
			for k := range weights {
				weights[k] = coef[(start+k)*stride+r]
			}
			matVecGo(d, x[start*stride:], stride, weights)
		}
	}
}

func addScaledMatVecGo(dst, base []float64, a float64, x []float64, stride int, coef []float64) {
	base, x = first(base, len(dst)), first(x, len(x))
	i := 0
	for ; i < len(dst)-3; i += 4 {
		var s0, s1, s2, s3 float64
		at := i
		for _, c := range coef {
			v := x[at : at+4]
			s0, s1, s2, s3 = s0+c*v[0], s1+c*v[1], s2+c*v[2], s3+c*v[3]
			at += stride
		}
		d, b := dst[i:i+4], base[i:i+4]
		d[0], d[1], d[2], d[3] = b[0]+a*s0, b[1]+a*s1, b[2]+a*s2, b[3]+a*s3
	}
	for ; i < len(dst); i++ {
		sum := 0.0
		for k, c := range coef {
			sum += c * x[k*stride+i]
		}
		dst[i] = base[i] + a*sum
	}
}

func matTVecGo(acc, x []float64, stride int, w []float64) {
	if len(w) == 0 {
		return
	}
	k := 0
	for ; k < len(acc)-3; k += 4 {
		a, b, c, d := dot4Go(w, x[k*stride:], x[(k+1)*stride:], x[(k+2)*stride:], x[(k+3)*stride:])
		acc[k] += a
		acc[k+1] += b
		acc[k+2] += c
		acc[k+3] += d
	}
	if k < len(acc)-1 {
		a, b := dot2Go(w, x[k*stride:], x[(k+1)*stride:])
		acc[k] += a
		acc[k+1] += b
		k += 2
	}
	if k < len(acc) {
		acc[k] += dotGo(w, x[k*stride:])
	}
}
