package stancsv

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// appendNumber writes x so that it reads back exactly. It never gives a whole
// number an exponent, so counts read back as integers.
func appendNumber(out []byte, x float64) []byte {
	if math.Abs(x) < 1<<53 && x == float64(int64(x)) && x != 0 {
		return strconv.AppendInt(out, int64(x), 10)
	}
	switch digits, exponent, ok := seventeenDigits(math.Abs(x)); {
	case ok:
		return appendDecimal(out, int(math.Float64bits(x)>>63), digits, exponent)
	case math.IsInf(x, 1):
		return append(out, "inf"...)
	case math.IsInf(x, -1):
		return append(out, "-inf"...)
	}
	return strconv.AppendFloat(out, x, 'g', -1, 64)
}

// The functions below do without branches on the sign and the exponent, which draws would mispredict.

const leastExponent, mostExponent = -4, 6

var (
	// decades[e − leastExponent] is 10^e, and fives[e − leastExponent] is 5^(16−e).
	decades = [...]float64{1e-4, 1e-3, 1e-2, 1e-1, 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}
	fives   = [...]uint64{1e20 >> 20, 1e19 >> 19, 1e18 >> 18, 1e17 >> 17, 1e16 >> 16, 1e15 >> 15, 1e14 >> 14, 1e13 >> 13, 1e12 >> 12, 1e11 >> 11, 1e10 >> 10}
)

// seventeenDigits returns x as digits·10^(exponent−16), which identifies any float64.
// A draw needs 16 or 17 digits anyway, and looking for the fewest would take a third
// of a cheap model's run. It declines large, small and short numbers.
func seventeenDigits(x float64) (digits uint64, exponent int, ok bool) {
	if !(x >= decades[0] && x < decades[mostExponent+1-leastExponent]) {
		return 0, 0, false
	}
	const log10of2 = 1233 // in 4096ths
	word := math.Float64bits(x)
	mantissa, twos := word&(1<<52-1)|1<<52, int(word>>52)-1023
	exponent = twos * log10of2 >> 12
	exponent += int((math.Float64bits(decades[exponent+1-leastExponent]) - 1 - word) >> 63)
	// x·10^k is mantissa·5^k·2^(twos−52+k), exactly; one more bit is kept, to round by.
	high, low := bits.Mul64(mantissa, fives[exponent-leastExponent])
	shift := uint(52-twos-(16-exponent)-1) & 63
	digits = ((high<<(-shift&63) | low>>shift) + 1) >> 1
	const ulp = 12 // in units of the last digit, at most half
	short := (digits+ulp)%1e6 <= 2*ulp
	return digits, exponent, !short
}

// appendDecimal writes the digits where those after the point belong, and then the first eight bytes over them.
func appendDecimal(out []byte, minus int, digits uint64, exponent int) []byte {
	const longest, zeros = 23, 0x3030_3030_3030_3030
	out = append(slices.Grow(out, longest), '-')
	start := len(out) - 1 + minus
	text := out[start : start+longest-1]
	fraction := exponent >> 63 // all ones below 1
	first, point := 1-exponent&fraction, 1+exponent&^fraction
	middle := eightDigits(digits / 1e8 % 1e8)
	binary.LittleEndian.PutUint64(text[first+1:], middle)
	binary.LittleEndian.PutUint64(text[first+9:], eightDigits(digits%1e8))
	leading := middle<<8 | digits/1e16 | '0'
	whole, wholeMask := leading&^uint64(fraction)|zeros, uint64(1)<<(8*point&63)-1
	head := whole&wholeMask | '.'*(wholeMask+1) | (leading<<(8*first&63)|zeros)&(^wholeMask<<8)
	binary.LittleEndian.PutUint64(text, head)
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
