package data

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"nnc/internal/data/date"
	"nnc/internal/data/number"
)

// An example is the first cell of some sort in a column.
type example struct {
	line int // 0 if there is none
	text string
}

func (e *example) seen() bool { return e.line > 0 }

func (e *example) note(cell []byte, line int) {
	if !e.seen() || line < e.line {
		*e = example{line, excerpt(cell)}
	}
}

func (e *example) merge(other example) {
	if other.seen() && (!e.seen() || other.line < e.line) {
		*e = other
	}
}

// A share is the cells of one sort in a column.
type share struct {
	rows      int
	spellings int // at most this many of them differ
	first     example
}

func (s *share) add(cell []byte, line, rows int) {
	s.rows, s.spellings = s.rows+rows, s.spellings+1
	s.first.note(cell, line)
}

func (s *share) merge(other share) {
	s.rows, s.spellings = s.rows+other.rows, s.spellings+other.spellings
	s.first.merge(other.first)
}

// fewTexts is how many different texts can all be marks of a missing number.
const fewTexts = 3

// Evidence is what a column's cells say of its kind and format. It does not
// depend on the order in which they are met, or on who met which.
type evidence struct {
	missing, nones, unseen int
	numbers, dates, texts  share
	infinite               share    // also counted among the texts
	spaced                 int      // texts of several words
	words                  []uint32 // hashes of the texts, until there are more than fewTexts

	units map[string]share // texts that are a number and a unit, until there are more than mostUnits

	// Numbers that need a decimal point, a decimal comma, or to be told which.
	point, comma, eitherMark example
	// Dates that each order cannot read, and one whose value depends on the order.
	misfit      [date.NoOrder]example
	eitherOrder example

	spelled map[float64]string // see spell
}

// observe notes a cell that is not missing and stands for so many rows.
func (e *evidence) observe(rules *rules, cell []byte, line, rows int) {
	if r := number.Read(cell); r.Valid() {
		e.observeNumber(r, cell, line, rows)
	} else if r := rules.dates.Read(cell); r.Valid() {
		e.observeDate(r, cell, line, rows)
	} else if rules.missing.isNone(cell) {
		e.nones += rows
	} else {
		e.observeText(cell, line, rows)
	}
}

func (e *evidence) observeNumber(r number.Reading, cell []byte, line, rows int) {
	if math.IsInf(r.Point, 0) || math.IsInf(r.Comma, 0) {
		e.infinite.add(cell, line, rows)
		e.observeText(cell, line, rows)
		return
	}
	e.numbers.add(cell, line, rows)
	switch {
	case math.IsNaN(r.Comma):
		e.point.note(cell, line)
	case math.IsNaN(r.Point):
		e.comma.note(cell, line)
	case r.Point != r.Comma:
		e.eitherMark.note(cell, line)
	}
}

func (e *evidence) observeDate(r date.Reading, cell []byte, line, rows int) {
	e.dates.add(cell, line, rows)
	for order, seconds := range r {
		if math.IsNaN(seconds) {
			e.misfit[order].note(cell, line)
		}
	}
	if math.IsNaN(r.Under(date.NoOrder)) {
		e.eitherOrder.note(cell, line)
	}
}

func (e *evidence) observeText(cell []byte, line, rows int) {
	e.texts.add(cell, line, rows)
	if bytes.IndexByte(cell, ' ') >= 0 {
		e.spaced += rows
	}
	if unit := number.Unit(cell); unit != nil && len(e.units) <= mostUnits {
		e.addUnit(string(unit), share{rows: rows, spellings: 1})
	}
	if len(e.words) <= fewTexts {
		e.addWord(labelWord(levelKey(nil, cell)))
	}
}

// mostSpelled is more values than a target of classes has.
const mostSpelled = 1000

// spell keeps the shortest text of a value, and reports whether the values are still few.
func (e *evidence) spell(value float64, text string) bool {
	if len(e.spelled) > mostSpelled {
		return false
	}
	if e.spelled == nil {
		e.spelled = map[float64]string{}
	}
	if old, ok := e.spelled[value]; !ok || len(text) < len(old) || len(text) == len(old) && text < old {
		e.spelled[value] = strings.Clone(text)
	}
	return true
}

const mostUnits = 8

func (e *evidence) addUnit(unit string, more share) {
	if e.units == nil {
		e.units = map[string]share{}
	}
	more.merge(e.units[unit])
	e.units[unit] = more
}

func (e *evidence) addWord(word uint32) {
	if !slices.Contains(e.words, word) {
		e.words = append(e.words, word)
	}
}

func (e *evidence) merge(other *evidence) {
	e.missing, e.nones, e.unseen = e.missing+other.missing, e.nones+other.nones, e.unseen+other.unseen
	e.spaced += other.spaced
	e.numbers.merge(other.numbers)
	e.dates.merge(other.dates)
	e.texts.merge(other.texts)
	e.infinite.merge(other.infinite)
	for _, word := range other.words {
		e.addWord(word)
	}
	for value, text := range other.spelled {
		e.spell(value, text)
	}
	for unit, more := range other.units {
		e.addUnit(unit, more)
	}
	e.point.merge(other.point)
	e.comma.merge(other.comma)
	e.eitherMark.merge(other.eitherMark)
	for order := range e.misfit {
		e.misfit[order].merge(other.misfit[order])
	}
	e.eitherOrder.merge(other.eitherOrder)
}

// split parts a column's values into those of a kind, Number or Date, and the strays.
func (e *evidence) split(kind Kind) (own, strays share) {
	own, strays = e.numbers, e.dates
	if kind == Date {
		own, strays = strays, own
	}
	strays.merge(e.texts)
	return own, strays
}

func (e *evidence) hasMarks() bool { return e.point.seen() || e.comma.seen() || e.eitherMark.seen() }

// ownMark is the decimal mark that the column's cells settle on: that of the
// first to need one, or NoMark.
func (e *evidence) ownMark() number.Mark {
	switch {
	case e.point.seen() && (!e.comma.seen() || e.point.line < e.comma.line):
		return number.Point
	case e.comma.seen():
		return number.Comma
	}
	return number.NoMark
}

// orders are those that read all the column's dates.
func (e *evidence) orders() (fitting []date.Order) {
	for order := range date.NoOrder {
		if !e.misfit[order].seen() {
			fitting = append(fitting, order)
		}
	}
	return fitting
}
