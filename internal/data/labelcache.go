package data

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
)

// A labelCache is one thread's memory of the cells it has met in a column of
// labels. Most labels are short, and those are found by comparing two words,
// several times faster than in a map.
type labelCache struct {
	slots []cachedLabel // a power of two of them, at most half in use
	used  int
}

type cachedLabel struct {
	key        labelKey
	text       string // exactly as the splitter gave it
	cell       float32
	taken      bool
	rows, line int
}

// A labelKey and a length tell apart all texts of up to 16 bytes.
type labelKey struct{ head, tail uint64 }

const shortLabel = 16

var longLabelSeed = maphash.MakeSeed()

func keyOf(text []byte) labelKey {
	n := len(text)
	if n > shortLabel {
		return labelKey{maphash.Bytes(longLabelSeed, text), 0}
	}
	if cap(text) < shortLabel {
		text = append(make([]byte, 0, shortLabel), text...)
	}
	text = text[:shortLabel]
	return labelKey{
		binary.LittleEndian.Uint64(text) & (1<<(8*uint(n)) - 1),
		binary.LittleEndian.Uint64(text[8:]) & (1<<(8*uint(max(n, 8)-8)) - 1),
	}
}

func (k labelKey) hash() int {
	high, low := bits.Mul64(k.head^0x9e3779b97f4a7c15, k.tail^0xbf58476d1ce4e5b9)
	return int((high ^ low) * 0x94d049bb133111eb >> 33)
}

// find returns the text's slot, which is not taken if the text is new.
func (c *labelCache) find(text []byte) *cachedLabel {
	if c.used*2 >= len(c.slots) {
		c.grow()
	}
	key := keyOf(text)
	for i := key.hash(); ; i++ {
		slot := &c.slots[i&(len(c.slots)-1)]
		if !slot.taken || slot.key == key && len(slot.text) == len(text) && (len(text) <= shortLabel || slot.text == string(text)) {
			return slot
		}
	}
}

// take fills the slot that find has just returned.
func (c *labelCache) take(slot *cachedLabel, text []byte, cell float32, line int) {
	*slot = cachedLabel{key: keyOf(text), text: string(text), cell: cell, taken: true, line: line}
	c.used++
}

func (c *labelCache) grow() {
	old := c.slots
	c.slots = make([]cachedLabel, max(16, 2*len(old)))
	for _, slot := range old {
		for i := slot.key.hash(); slot.taken; i++ {
			if into := &c.slots[i&(len(c.slots)-1)]; !into.taken {
				*into = slot
				break
			}
		}
	}
}
