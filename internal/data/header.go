package data

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nnc/internal/data/number"
)

// A headerSearch looks among a file's first rows for its header and its data.
// Its main clue is text standing above a column of numbers or dates.
type headerSearch struct {
	rules   *rules
	records []record
	width   int
	used    int    // columns that hold anything
	kinds   []Kind // what most of each column's cells are
	valued  int    // columns of numbers or dates
}

func newHeaderSearch(rules *rules, all []record) *headerSearch {
	h := &headerSearch{rules: rules, records: all}
	h.width, _, _, _ = usualWidth(all)
	body := slices.DeleteFunc(slices.Clone(all), func(r record) bool { return len(r.cells) != h.width })
	h.kinds = guessKinds(rules, body, h.width)
	for column, kind := range h.kinds {
		if isValued(kind) {
			h.valued++
		}
		if slices.ContainsFunc(body, func(r record) bool { return len(r.cells[column]) > 0 }) {
			h.used++
		}
	}
	return h
}

func isValued(kind Kind) bool { return kind == Number || kind == Date }

// guessKinds takes each column's commonest kind in the last few rows.
func guessKinds(rules *rules, rows []record, width int) []Kind {
	const enough = 16
	kinds := make([]Kind, width)
	for column := range kinds {
		numbers, dates, texts := 0, 0, 0
		for i := len(rows) - 1; i >= 0 && numbers+dates+texts < enough; i-- {
			if column >= len(rows[i].cells) {
				continue
			}
			switch rules.kindOf(rows[i].cells[column]) {
			case Number:
				numbers++
			case Date:
				dates++
			case Text:
				texts++
			}
		}
		switch most := max(numbers, dates, texts); most {
		case 0:
			kinds[column] = Empty
		case numbers:
			kinds[column] = Number
		case dates:
			kinds[column] = Date
		default:
			kinds[column] = Category
		}
	}
	return kinds
}

// compare counts a row's cells, in the columns of numbers and dates, that fit
// their column and that do not.
func (h *headerSearch) compare(r record) (fit, misfit int) {
	for column, cell := range r.cells[:min(len(r.cells), h.width)] {
		if !isValued(h.kinds[column]) {
			continue
		}
		if kind := h.rules.kindOf(cell); kind == h.kinds[column] {
			fit++
		} else if kind != Empty {
			misfit++
		}
	}
	return fit, misfit
}

func (h *headerSearch) dense(r record) bool {
	n := filled(r.cells)
	return n*2 >= h.used && n >= min(h.used, 2) && n > 0
}

// next is the first row from i on that is not blank.
func (h *headerSearch) next(i int) int {
	for i < len(h.records) && h.records[i].blank() {
		i++
	}
	return i
}

// find returns the header, or -1, and the first row that may be data. given is
// what the user said of a header, expected what to believe on no evidence, and
// untitled that the user has already skipped what stands above it.
func (h *headerSearch) find(given *bool, expected, untitled bool) (header, first int) {
	if first = h.next(0); !untitled {
		first = h.belowTitles()
	}
	if first == len(h.records) {
		return -1, first
	}
	if given != nil && !*given {
		return -1, first
	}
	switch {
	case h.isHeader(first, expected):
		if header = first; !untitled {
			header = h.lowestHeader(first)
		}
		return header, h.belowUnits(header)
	case first > 0 && h.takeCommentAsHeader(first-1):
		return first - 1, first
	case given != nil:
		return first, first + 1
	}
	return -1, first
}

// takeCommentAsHeader strips the # from a comment that has a cell for each
// column, as NumPy writes a header.
func (h *headerSearch) takeCommentAsHeader(i int) bool {
	r := &h.records[i]
	if !r.comment {
		return false
	}
	cells := slices.Clone(r.cells)
	if cells[0] = bytes.TrimLeft(cells[0], "# "); len(cells[0]) == 0 {
		cells = cells[1:]
	}
	if filled(cells) != h.used || len(cells) > h.width {
		return false
	}
	r.cells = cells
	return true
}

// belowTitles is the first row that is neither blank, a comment nor a title.
func (h *headerSearch) belowTitles() int {
	sparseData := -1
	for i, r := range h.records {
		fit, misfit := h.compare(r)
		looksLikeData := fit > misfit && len(r.cells) >= h.width-1
		switch {
		case r.comment && !looksLikeData:
		case h.dense(r) && sparseData >= 0 && misfit == 0:
			return sparseData
		case h.dense(r):
			return i
		case looksLikeData && sparseData < 0: // or else "Rows,344,,,,": what follows will tell
			sparseData = i
		}
	}
	if sparseData >= 0 {
		return sparseData
	}
	return h.next(0)
}

func (h *headerSearch) isHeader(i int, expected bool) bool {
	r := h.records[i]
	fit, misfit := h.compare(r)
	switch {
	case misfit > 0 && misfit >= fit:
		return true
	case fit > 0 && expected && h.numberedColumns(i):
		return true
	case fit > 0:
		return misfit > 0 && expected && !h.recurs(i)
	case h.valued > 0 && len(r.cells) == h.width:
		return false
	}
	return expected && !h.recurs(i)
}

// recurs reports whether most of a row's labels come again in their columns.
func (h *headerSearch) recurs(i int) bool {
	labels, again := 0, 0
	row := h.records[i].cells
	for column, cell := range row[:min(len(row), h.width)] {
		if h.kinds[column] != Category || len(cell) == 0 {
			continue
		}
		labels++
		if slices.ContainsFunc(h.records[i+1:], func(r record) bool {
			return column < len(r.cells) && bytes.Equal(r.cells[column], cell) && !slices.EqualFunc(r.cells, row, bytes.Equal)
		}) {
			again++
		}
	}
	return again*2 > labels
}

// numberedColumns reports whether a row's numbers are names: years, a count
// from 0, or a long even series such as wavelengths, unlike the rows below.
func (h *headerSearch) numberedColumns(i int) bool {
	if !h.isSeries(h.records[i]) {
		return false
	}
	below := h.records[i+1 : min(i+6, len(h.records))]
	return len(below) > 0 && !slices.ContainsFunc(below, h.isSeries)
}

func (h *headerSearch) isSeries(r record) bool {
	var values []float64
	for _, cell := range r.cells {
		if value := number.Read(cell).Under(number.NoMark); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return false
	}
	years, even := true, len(values) > 1 && values[1] != values[0]
	for i, value := range values {
		years = years && value >= 1900 && value <= 2100 && value == math.Trunc(value) && (i == 0 || value != values[i-1])
		even = even && (i < 2 || math.Abs((value-values[i-1])/(values[1]-values[0])-1) < 0.01)
	}
	return years || even && (len(values) >= 5 || len(values) >= 3 && values[0] == 0 && values[1] == 1)
}

// lowestHeader passes over rows of group names, and titles as wide as the table.
func (h *headerSearch) lowestHeader(header int) int {
	for {
		below := h.next(header + 1)
		if below == len(h.records) {
			return header
		}
		upper, lower := h.records[header].cells, h.records[below].cells
		fit, misfit := h.compare(h.records[below])
		wider := len(upper) < len(lower) && filled(upper) < filled(lower)-1
		namesBelow := misfit > fit && misfit*2 >= h.valued || fit > 0 && h.numberedColumns(below) || h.valued == 0 && wider
		apart := below > header+1 && misfit > 1
		if !namesBelow || h.recurs(below) || distinct(lower) <= distinct(upper) && !apart {
			return header
		}
		header = below
	}
}

// belowUnits is the row after the header, or after a row of units beneath it.
func (h *headerSearch) belowUnits(header int) int {
	if header+2 >= len(h.records) {
		return header + 1
	}
	r := h.records[header+1]
	fit, misfit := h.compare(r)
	bracketed := slices.ContainsFunc(r.cells, func(cell []byte) bool { return bytes.IndexAny(cell, "([") == 0 })
	if fit == 0 && (misfit > 1 || misfit == 1 && bracketed) && !h.recurs(header+1) {
		return header + 2
	}
	return header + 1
}

func distinct(cells [][]byte) int {
	seen := make(map[string]bool, len(cells))
	for _, cell := range cells {
		if len(cell) > 0 {
			seen[string(cell)] = true
		}
	}
	return len(seen)
}

// hasRowNames reports whether each row starts with a name that the header has
// no cell for, as R writes them. Such names are distinct, and are quoted, text
// or rising whole numbers; an unquoted decimal comma also widens every row.
func hasRowNames(text []byte, header record, rows []record) bool {
	wider, names := 0, map[string]bool{}
	named, rising, previous := true, len(rows) > 2, 0
	for _, r := range rows {
		if len(r.cells) != len(header.cells)+1 {
			continue
		}
		if len(r.cells[len(header.cells)]) > 0 {
			wider++
		}
		n, err := strconv.Atoi(string(r.cells[0]))
		named = named && (text[r.start] == '"' || err != nil && !number.Read(r.cells[0]).Valid())
		rising = rising && err == nil && (n == previous+1 || len(names) == 0)
		names[string(r.cells[0])], previous = true, n
	}
	return wider > 0 && len(names) == len(rows) && (named || rising)
}

func tidyName(cell []byte) string {
	return norm.NFC.String(strings.Join(strings.Fields(string(cell)), " "))
}

// columnNames makes a header's cells distinct: a blank one becomes its number,
// and a repeated one gains _2, _3 and so on.
func columnNames(header [][]byte) []string {
	names := make([]string, len(header))
	taken := make(map[string]int, len(header)) // the next suffix to try
	for i, cell := range header {
		if name := tidyName(cell); name != "" && taken[name] == 0 {
			names[i], taken[name] = name, 2
		}
	}
	for i, cell := range header {
		if names[i] != "" {
			continue
		}
		base := tidyName(cell)
		if base == "" {
			base = strconv.Itoa(i + 1)
		}
		name := base
		for ; taken[name] > 0; taken[base]++ {
			name = base + "_" + strconv.Itoa(taken[base])
		}
		names[i], taken[name] = name, 2
	}
	return names
}
