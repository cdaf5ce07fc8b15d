package data

import (
	"math"
	"runtime"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Models store cut-offs on these hashes, so nothing in this file may change
// what it computes without a new version of the model format.

// wholeLimit is where float32 stops holding every whole number.
const wholeLimit = 1 << 24

// missingWord stands for a missing cell of any kind.
const missingWord = 0x7fc00000

// RowHashes hashes the given columns of every row, in the order given. A hash
// depends on those cells' values alone: not on how the file was saved, on the
// row's place, or on the other rows.
//
// Each cell becomes a word: the float32 bits of a number below 2²⁴, the mixed
// float64 bits of a larger one, or labelWord of a text. The hash is
// mix(Σ word × key), with an odd key for each position.
func (t *Table) RowHashes(columns []int) []uint64 {
	// Cells whose bits are their word need only a multiplication by their key.
	plainKeys := make([]uint64, len(t.Columns))
	type otherCell struct {
		column int
		key    uint64
		levels []uint32
	}
	var others []otherCell
	for position, column := range columns {
		key := mix(uint64(position)+1) | 1
		switch c := &t.Columns[column]; {
		case c.Kind == Category:
			words := make([]uint32, len(c.Levels))
			for i, level := range c.Levels {
				words[i] = labelWord(levelKey(level))
			}
			others = append(others, otherCell{column, key, words})
		case c.exactAt > 0:
			others = append(others, otherCell{column, key, nil})
		default:
			plainKeys[column] += key
		}
	}
	hashes := make([]uint64, t.rows)
	inParallel(t.rows, len(t.Columns), 0, func(from, to int) {
		for i := from; i < to; i++ {
			sum := weightedSum(t.Row(i), plainKeys)
			for _, other := range others {
				sum += other.key * cellWord(t.Value(i, other.column), other.levels)
			}
			hashes[i] = mix(sum)
		}
	})
	return hashes
}

func weightedSum(cells []float32, keys []uint64) (sum uint64) {
	word := func(cell float32) uint64 { return uint64(math.Float32bits(cell)) }
	i := 0
	for ; i+4 <= len(cells); i += 4 {
		c, k := (*[4]float32)(cells[i:]), (*[4]uint64)(keys[i:])
		sum += (word(c[0])*k[0] + word(c[1])*k[1]) + (word(c[2])*k[2] + word(c[3])*k[3])
	}
	for ; i < len(cells); i++ {
		sum += word(cells[i]) * keys[i]
	}
	return sum
}

func cellWord(value float64, levels []uint32) uint64 {
	switch {
	case math.IsNaN(value):
		return missingWord
	case levels != nil:
		return uint64(levels[int(value)])
	case math.Abs(value) < wholeLimit:
		return uint64(math.Float32bits(float32(value)))
	}
	return mix(math.Float64bits(value))
}

// labelWord hashes a level's key (FNV-1a, mixed) to 30 bits, which as a
// float32 are never NaN and so fit in a Text cell.
func labelWord[T string | []byte](key T) uint32 {
	h := uint64(14695981039346656037)
	for i := range len(key) {
		h = (h ^ uint64(key[i])) * 1099511628211
	}
	return uint32(mix(h) >> 34)
}

// mix is one step of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Fold is the form in which names and labels are compared: in lower case, with
// accents composed, no padding, and single spaces between words.
func Fold(text string) string {
	plain := true
	for i := range len(text) {
		plain = plain && text[i] > ' ' && text[i] < utf8.RuneSelf
	}
	if !plain {
		text = strings.Join(strings.Fields(norm.NFC.String(text)), " ")
	}
	return strings.ToLower(text)
}

// levelKey is Fold, and also undoes what saving does to a number used as a
// label: 3.0 is 3, and 2,5 is 2.5.
func levelKey(text string) string {
	key := Fold(text)
	mark := strings.IndexAny(key, ".,")
	if mark < 1 || !allDigits(strings.TrimPrefix(key[:mark], "-")) || !allDigits(key[mark+1:]) {
		return key
	}
	if fraction := key[mark+1:]; fraction != "0" && fraction != "00" {
		return key[:mark] + "." + fraction
	}
	return key[:mark]
}

func allDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// inParallel shares rows of the given width among threads, if there are enough.
func inParallel(rows, width, threads int, work func(from, to int)) {
	const cellsWorthAThread = 1 << 16
	parts := max(1, min(threadCount(threads), rows*width/cellsWorthAThread))
	var group sync.WaitGroup
	for part := 1; part < parts; part++ {
		group.Go(func() { work(rows*part/parts, rows*(part+1)/parts) })
	}
	work(0, rows/parts)
	group.Wait()
}

func threadCount(asked int) int {
	if asked > 0 {
		return min(asked, runtime.GOMAXPROCS(0))
	}
	return runtime.GOMAXPROCS(0)
}
