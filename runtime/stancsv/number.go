package stancsv

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
)

// appendNumber writes x so that it reads back exactly. It never gives a whole
// number an exponent, so counts read back as integers.
func appendNumber(out []byte, x float64) []byte {
	switch {
	case x == math.Trunc(x) && math.Abs(x) < 1<<53 && x != 0:
		return strconv.AppendInt(out, int64(x), 10)
	case math.IsInf(x, 1):
		return append(out, "inf"...)
	case math.IsInf(x, -1):
		return append(out, "-inf"...)
	}
	if digits, exponent, ok := seventeenDigits(math.Abs(x)); ok {
		return appendDecimal(out, x < 0, digits, exponent)
	}
	return strconv.AppendFloat(out, x, 'g', -1, 64)
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21}

// seventeenDigits returns x as digits·10^(exponent−16), which identifies any float64.
// A draw needs 16 or 17 digits anyway, and looking for the fewest would take a third
// of a cheap model's run. It declines very large, very small and short numbers.
func seventeenDigits(x float64) (digits uint64, exponent int, ok bool) {
	if !(x >= 1e-4 && x < 1e15) {
		return 0, 0, false
	}
	const log10of2 = 1233 // in 4096ths
	exponent = (int(math.Float64bits(x)>>52) - 1023) * log10of2 >> 12
	if x*powersOfTen[16-exponent] >= 1e17 {
		exponent++
	}
	// The power is exact, and the FMA recovers what the product rounds away.
	scale := powersOfTen[16-exponent]
	product := float64(x * scale)
	digits = uint64(int64(product) + int64(math.RoundToEven(math.FMA(x, scale, -product))))
	const ulp = 12 // in units of the last digit, at most half
	short := (digits+ulp)%1e6 <= 2*ulp
	return digits, exponent, digits >= 1e16 && digits < 1e17 && !short
}

// appendDecimal lays down "-0.000", writes the digits over what is not wanted of that, and makes room for the point.
func appendDecimal(out []byte, negative bool, digits uint64, exponent int) []byte {
	const longest = 24
	out = slices.Grow(out, longest)
	start := len(out)
	text := out[start : start+longest]
	if text[0] = '-'; negative {
		text, start = text[1:], start+1
	}
	first := 1 - min(exponent, 0)
	copy(text, "0.000")
	text[first] = '0' + byte(digits/1e16)
	binary.LittleEndian.PutUint64(text[first+1:], eightDigits(digits/1e8%1e8))
	binary.LittleEndian.PutUint64(text[first+9:], eightDigits(digits%1e8))
	for i := 0; i <= exponent; i++ {
		text[i], text[i+1] = text[i+1], '.'
	}
	return out[:start+first+17]
}

// eightDigits spells n, below 10⁸, a digit to a byte from the lowest, by halving all its groups at once.
func eightDigits(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x7f_0000007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (twos-10*tens)<<8 | 0x3030_3030_3030_3030
}
