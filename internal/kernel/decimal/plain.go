// Package decimal turns plain decimal numbers, such as -12.5e3, into the nearest
// floats, one at a time or a row's worth at once.
package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// A Mark is a decimal mark.
type Mark byte

// The decimal marks. NoMark is a byte that UTF-8 text never holds.
const (
	Point  Mark = '.'
	Comma  Mark = ','
	NoMark Mark = 0xff
)

const (
	ones   = 0x0101010101010101
	highs  = 0x8080808080808080
	zeroes = '0' * ones
)

var (
	// Every one of these is exact as a float64.
	powersOfTen = [...]float64{
		1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
		1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
	}
	wholePowersOfTen = [16]uint64{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}
	powersOfFive     = func() (powers [28]uint64) {
		for n, power := 0, uint64(1); n < len(powers); n, power = n+1, power*5 {
			powers[n] = power
		}
		return powers
	}()
)

// nonDigits sets the high bit of the first byte that is not 0 to 9 in a word
// from which zeroes has been removed, and of no byte before it.
func nonDigits(word uint64) uint64 { return (word + 0x76*ones | word) & highs }

// eightDigits is the value of eight bytes of 0 to 9, the lowest byte first.
func eightDigits(word uint64) uint64 {
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32
}

// Scan reads a number of the form -12.5e3 from pos, and returns its end,
// which is pos if there is none. A number that has an end but is not ok has
// too many digits, or too large an exponent, to be converted exactly here.
func Scan(text []byte, pos int, mark Mark) (value float64, end int, ok bool) {
	var sign uint64
	if pos < len(text) && text[pos] == '-' {
		sign = 1
	}
	start := pos + int(sign&1)
	mantissa, end := scanDigits(text, start, 0)
	count, exponent := end-start, 0
	if end < len(text) && Mark(text[end]) == mark {
		fraction := end + 1
		mantissa, end = scanDigits(text, fraction, mantissa)
		count, exponent = count+end-fraction, fraction-end
	}
	if count == 0 {
		return 0, pos, false
	}
	const mostDigits = 19 // that a uint64 always holds
	for i := start; count > mostDigits && (text[i] == '0' || Mark(text[i]) == mark); i++ {
		if text[i] == '0' {
			count--
		}
	}
	ok = count <= mostDigits
	if end+1 < len(text) && text[end]|0x20 == 'e' {
		from := end + 1
		if text[from] == '-' || text[from] == '+' {
			from++
		}
		if power, to := scanDigits(text, from, 0); to > from {
			if text[from-1] == '-' {
				power = -power
			}
			exponent, end, ok = exponent+int(power), to, ok && to-from <= 4
		}
	}
	switch {
	case !ok, exponent > 19, exponent < -27:
		return 0, end, false
	case mantissa == 0:
		return 0, end, true
	case mantissa < 1<<53 && exponent >= 0:
		value = float64(int64(mantissa)) * powersOfTen[exponent]
	case mantissa < 1<<53 && exponent >= -22:
		value = float64(int64(mantissa)) / powersOfTen[-exponent]
	case exponent <= 0:
		value = divideExactly(mantissa, -exponent)
	default:
		return 0, end, false
	}
	return math.Float64frombits(math.Float64bits(value) | sign<<63), end, true
}

// scanDigits appends the digits from pos on to value, which may overflow.
func scanDigits(text []byte, pos int, value uint64) (uint64, int) {
	for pos+8 <= len(text) {
		word := binary.LittleEndian.Uint64(text[pos:]) ^ zeroes
		if others := nonDigits(word); others != 0 {
			n := bits.TrailingZeros64(others) >> 3
			return value*wholePowersOfTen[n&15] + eightDigits(word<<8<<((56-8*n)&63)), pos + n
		}
		value, pos = value*1e8+eightDigits(word), pos+8
	}
	for ; pos < len(text) && text[pos]-'0' < 10; pos++ {
		value = value*10 + uint64(text[pos]-'0')
	}
	return value, pos
}

// divideExactly is mantissa / 10ⁿ, rounded once, for n up to 27. It divides by
// 5ⁿ to 62 bits or more, and keeps a last bit to say whether anything remained.
func divideExactly(mantissa uint64, n int) float64 {
	fives := powersOfFive[n]
	up, down := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(fives)
	mantissa <<= up & 63
	quotient, remainder := bits.Div64(mantissa>>2, mantissa<<62, fives<<(down&63))
	quotient |= (remainder | -remainder) >> 63
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023+down-up-62-n)<<52)
}
