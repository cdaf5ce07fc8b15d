package number

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"
)

// Slack is how many bytes past its length ScanRun may look into a text.
const Slack = 32

// A Tally sums up a column's numbers. ScanRun passes over some zeros without
// adding them, so Count can be less than the cells read.
type Tally struct {
	Sum, Min, Max float64
	Count         int64
	Mark          Mark // the decimal mark that ScanRun accepts in this column
}

// NewTally is the tally of no numbers.
func NewTally() Tally { return Tally{Min: math.Inf(1), Max: math.Inf(-1), Mark: NoMark} }

// Add counts one value.
func (t *Tally) Add(value float64) {
	t.Sum += value
	t.Count++
	if value < t.Min {
		t.Min = value
	}
	if value > t.Max {
		t.Max = value
	}
}

// ScanRun reads cells from pos into out and tallies, for as long as each is a
// plain number, bare or in quotes, followed by stop. It returns how many it
// read and where the next starts. This loop is most of the time of a load.
//
// The text must end in a line feed and have Slack spare capacity.
func ScanRun(text []byte, pos int, stop byte, out []float32, tallies []Tally) (n, next int) {
	_ = text[:len(text)+Slack]
	for {
		if n, pos = scanShort(unsafe.Pointer(unsafe.SliceData(text)), pos, ones*uint64(stop), out, tallies, n); n == len(out) {
			return n, pos
		}
		// Columns are alike, so after one long or dressed cell expect more.
		for long := true; long; {
			start := pos
			if text[start] == ' ' && stop != ' ' {
				start++
			}
			quotes := 0
			if text[start] == '"' {
				quotes = 1
			}
			value, end, ok := scanPlain(text, start+quotes, tallies[n].Mark)
			if !ok || quotes == 1 && text[end] != '"' || text[end+quotes] != stop {
				return n, pos
			}
			out[n] = float32(value)
			tallies[n].Add(value)
			long = start+quotes > pos || end-pos > 12
			if n, pos = n+1, end+quotes+1; n == len(out) {
				return n, pos
			}
		}
	}
}

// scanShort goes on from cell n while cells have at most seven digits before
// the mark and eight after it. It finds each cell's end before looking at its
// digits, so that the processor can work on several cells at once, and no
// branch depends on a number's sign or length.
func scanShort(text unsafe.Pointer, pos int, stops uint64, out []float32, tallies []Tally, n int) (int, int) {
	load := func(at int) uint64 { return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(text, at))[:]) }
	tallies = tallies[:len(out)]
	fourZeros := stops&0xff00ff00ff00ff00 | zeroes&0x00ff00ff00ff00ff
	for uint(n) < uint(len(out)) {
		first := load(pos)
		// Sparse tables are mostly runs of zeros: take up to four at once.
		if differ := first ^ fourZeros; uint16(differ) == 0 && n+4 <= len(out) {
			*(*[4]float32)(unsafe.Pointer(&out[n])) = [4]float32{}
			if differ == 0 {
				n, pos = n+4, pos+8
				continue
			}
			count := bits.TrailingZeros64(differ) >> 4
			n, pos = n+count, pos+2*count
			continue
		}
		low, high := first^stops, load(pos+8)^stops
		lowBits := bits.TrailingZeros64((low - ones) &^ low & highs)
		highBits := bits.TrailingZeros64((high-ones)&^high&highs | 1<<63)
		end := pos + (lowBits+highBits&-(lowBits>>6))>>3

		negative := int((uint64(byte(first)^'-') - 1) >> 63)
		word := load(pos+negative) ^ zeroes
		digits := bits.TrailingZeros64(nonDigits(word)|1<<63) >> 3
		if digits == 0 || byte(load(end)) != byte(stops) {
			break
		}
		whole := eightDigits(word << (-8 * digits & 63))
		tally := &tallies[n]
		var value float64
		if at := pos + negative + digits; at == end {
			value = float64(int64(whole) ^ -int64(negative) + int64(negative))
		} else {
			places := end - at - 1
			word = (load(at+1) ^ zeroes) << (-8 * places & 63)
			if Mark(load(at)) != tally.Mark || uint(places-1) > 7 || nonDigits(word) != 0 {
				break
			}
			mantissa := whole*wholePowersOfTen[places&15] + eightDigits(word)
			value = float64(int64(mantissa)^-int64(negative)+int64(negative)) / powersOfTen[places&15]
		}
		out[n] = float32(value)
		tally.Add(value)
		n, pos = n+1, end+1
	}
	return n, pos
}
