// Package decimal reads plain decimals, such as the 17 digits of a saved draw,
// to the same bits as strconv and in a third of its time.
package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// MaxDecimals is the most that Quotient takes.
const MaxDecimals = len(powersOfFive) - 1

var powersOfFive = [...]uint64{
	1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125, 6103515625,
	30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125, 95367431640625, 476837158203125, 2384185791015625,
}

// Quotient is mantissa/10^decimals, correctly rounded, for up to MaxDecimals.
func Quotient(mantissa uint64, decimals int) float64 {
	divisor := powersOfFive[decimals]
	if mantissa < 1<<53 { // both are exact, so the division rounds once
		return float64(int64(mantissa)) / (float64(int64(divisor)) * float64(int64(1)<<decimals))
	}
	// Find 62 bits or more, and let the lowest say whether any remain: rounding to 53 needs no more.
	up, down := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(divisor)
	mantissa <<= up
	q, rest := bits.Div64(mantissa>>2, mantissa<<62, divisor<<down)
	return float64(int64(q|min(rest, 1))) * math.Float64frombits(uint64(1023-62-up+down-decimals)<<52)
}

// Parse is strconv.ParseFloat, to which it passes all but digits with a point and a minus sign.
func Parse(text []byte) (float64, error) {
	if x, ok := parsePlain(text); ok {
		return x, nil
	}
	return strconv.ParseFloat(string(text), 64)
}

func parsePlain(text []byte) (x float64, ok bool) {
	const word, mostBeforeWord = 8, 1e11 // which leave the mantissa below 2⁶⁴
	if len(text) == 0 || len(text) > MaxDecimals+2 {
		return 0, false
	}
	first := 0
	if text[0] == '-' {
		first = 1
	}
	mantissa, at := uint64(0), first
	for ; at < len(text) && text[at]-'0' < 10 && mantissa < mostBeforeWord; at++ {
		mantissa = 10*mantissa + uint64(text[at]-'0')
	}
	if at == first || at < len(text) && text[at] != '.' {
		return 0, false
	}
	fraction := text[min(at+1, len(text)):]
	var strays uint64
	rest := fraction
	for ; len(rest) >= word && mantissa < mostBeforeWord; rest = rest[word:] {
		value, stray := eightDigits(binary.LittleEndian.Uint64(rest))
		mantissa, strays = 1e8*mantissa+value, strays|stray
	}
	if len(rest) >= word {
		return 0, false
	}
	// The last word of the text, with zeros for what has been read, needs no branch on how much is left.
	last := uint64(zeros)
	if len(text) >= word {
		unread := ^(^uint64(0) >> (8 * len(rest)))
		last = binary.LittleEndian.Uint64(text[len(text)-word:])&unread | zeros&^unread
	} else {
		for _, b := range rest {
			last = last>>8 | uint64(b)<<56
		}
	}
	value, stray := eightDigits(last)
	over, mantissa := bits.Mul64(mantissa, powersOfFive[len(rest)]<<len(rest))
	if strays|stray|over|mantissa>>63 != 0 {
		return 0, false
	}
	return math.Float64frombits(math.Float64bits(Quotient(mantissa+value, len(fraction))) | uint64(first)<<63), true
}

const zeros = 0x3030_3030_3030_3030

// eightDigits reads a digit from each byte, lowest first, by joining neighbouring groups. stray is 0 if all are digits.
func eightDigits(text uint64) (value, stray uint64) {
	n := text - zeros
	stray = (n | (text + 0x4646_4646_4646_4646)) & 0x8080_8080_8080_8080
	n = (10*n + n>>8) & 0x00ff_00ff_00ff_00ff
	n = (100*n + n>>16) & 0x0000_ffff_0000_ffff
	return (10000*n + n>>32) & 0xffff_ffff, stray
}
