package data

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"nnc/internal/data/number"
)

// A dictionary numbers the spellings in a column of labels, for all threads.
// The numbers depend on timing; levels puts them in order afterwards.
type dictionary struct {
	mutex     sync.Mutex
	codes     map[string]int
	spellings []spelling
	full      bool // there are more than MaxLevels
}

type spelling struct {
	text       string
	rows, line int
}

// code is a spelling's number, or false if there is no room for it.
func (d *dictionary) code(text string) (int, bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	code, ok := d.codes[text]
	if !ok {
		if d.full = d.full || len(d.spellings) == MaxLevels; d.full {
			return 0, false
		}
		if d.codes == nil {
			d.codes = map[string]int{}
		}
		code = len(d.spellings)
		d.codes[text], d.spellings = code, append(d.spellings, spelling{text: text, line: math.MaxInt})
	}
	return code, true
}

// levelIndex finds levels by their keys.
func levelIndex(levels []string) map[string]int {
	index := make(map[string]int, len(levels))
	var key []byte
	for i, level := range levels {
		key = levelKey(key, level)
		index[string(key)] = i
	}
	return index
}

// levels joins the spellings that differ only in case or spacing. The known
// levels come first, then the others in order; cells is each spelling's level.
func (d *dictionary) levels(known []string) (levels []string, counts []int, cells []float32) {
	type level struct {
		key       string
		value     float64 // NaN unless it is a number
		commonest spelling
		codes     []int
	}
	index, byKey := levelIndex(known), map[string]*level{}
	var found []*level
	for code, s := range d.spellings {
		key := levelKey(nil, s.text)
		l := byKey[string(key)]
		if l == nil {
			l = &level{key: string(key), value: number.Read(key).Point, commonest: s}
			byKey[l.key], found = l, append(found, l)
		}
		if s.rows > l.commonest.rows || s.rows == l.commonest.rows && s.text < l.commonest.text {
			l.commonest = s
		}
		l.codes = append(l.codes, code)
	}
	slices.SortFunc(found, func(a, b *level) int {
		if order := cmp.Compare(a.value, b.value); order != 0 {
			return order
		}
		return strings.Compare(a.key, b.key)
	})
	levels, counts, cells = slices.Clip(known), make([]int, len(known)), make([]float32, len(d.spellings))
	for _, l := range found {
		i, ok := index[l.key]
		if !ok {
			i, levels, counts = len(levels), append(levels, norm.NFC.String(l.commonest.text)), append(counts, 0)
		}
		for _, code := range l.codes {
			cells[code] = float32(i)
			counts[i] += d.spellings[code].rows
		}
	}
	return levels, counts, cells
}
