package data

import (
	"bytes"
	"slices"

	"nnc/internal/data/number"
	"nnc/internal/data/records"
)

// A record is a row of the start of a file, split before its layout is known.
type record struct {
	cells      [][]byte // without padding
	start, end int      // in the text
	line       int
	comment    bool // it starts with a # that is not a column's whole name
}

func (r record) blank() bool { return filled(r.cells) == 0 }

func filled(cells [][]byte) (n int) {
	for _, cell := range cells {
		if len(cell) > 0 {
			n++
		}
	}
	return n
}

// extent is the number of cells up to the last one that is not blank.
func extent(cells [][]byte) int {
	n := len(cells)
	for n > 0 && len(cells[n-1]) == 0 {
		n--
	}
	return n
}

func trimAll(cells [][]byte) {
	for i, cell := range cells {
		cells[i] = bytes.TrimSpace(cell)
	}
}

// splitRecords splits enough of text to judge its layout. A line whose quotes
// are wrong, as a title's may be, is taken as one cell.
func splitRecords(text []byte, delimiter byte, pos, line int) (all []record) {
	const enough = 300
	splitter := records.NewSplitter(delimiter)
	for rows, width := 0, 0; pos < len(text) && rows < enough; {
		cells, end, err := splitter.Row(make([][]byte, 0, width), text, pos)
		if err != nil {
			end = pos + bytes.IndexByte(text[pos:], '\n') + 1
			cells = [][]byte{text[pos:end]}
		}
		trimAll(cells)
		r := record{cells: cells, start: pos, end: end, line: line}
		r.comment = bytes.HasPrefix(cells[0], []byte("#")) && (len(cells[0]) > 1 || filled(cells) == 1 || delimiter == records.Spaces)
		if !r.blank() && !r.comment {
			rows++
		}
		all = append(all, r)
		pos, width, line = end, len(cells), line+bytes.Count(text[pos:end], []byte("\n"))
	}
	return all
}

// usualWidth is the commonest number of cells above one, and how many rows have
// it, out of those with more than one cell, out of all. Lines that start with #
// count only where there is hardly anything else.
func usualWidth(all []record) (width, agreeing, divided, rows int) {
	comments := 0
	for _, r := range all {
		if r.comment {
			comments++
		}
	}
	counts := map[int]int{}
	for _, r := range all {
		if r.blank() || r.comment && len(all)-comments > 1 {
			continue
		}
		rows++
		if n := len(r.cells); n > 1 {
			divided++
			if counts[n]++; counts[n] > agreeing || counts[n] == agreeing && n > width {
				width, agreeing = n, counts[n]
			}
		}
	}
	return max(width, 1), agreeing, divided, rows
}

// findDelimiter picks the delimiter that divides the most rows the most evenly.
func findDelimiter(text []byte, pos, line int) (byte, []record) {
	best, bestScore, bestAgreeing, bestDivides := byte(','), 0.0, 0, false
	var bestRecords []record
	for _, d := range delimiters {
		if bytes.IndexByte(text[pos:], d.character) < 0 && (d.character != records.Spaces || best != '\t') {
			continue
		}
		all := splitRecords(text, d.character, pos, line)
		width, agreeing, divided, rows := usualWidth(all)
		score := float64(agreeing+divided) / float64(max(rows, 1))
		better := score > bestScore
		switch {
		case d.character == ',' && bestDivides && agreeing <= bestAgreeing:
			// Decimal commas divide rows evenly too, and titles have commas.
			better = better && shareOfNumbers(all) > shareOfNumbers(bestRecords)
		case d.character == records.Spaces && best == '\t' && bestDivides:
			// Tabs only align the columns if spaces part numbers between them, or if some are doubled.
			better = agreeing == rows && (shareOfNumbers(all) > max(2*shareOfNumbers(bestRecords), 0.5) || overflows(bestRecords, width))
		case d.character == records.Spaces:
			// Any text has spaces, so they win only over nothing, or over commas that part no numbers.
			better = agreeing*2 > rows && (!bestDivides && better ||
				best == ',' && score >= bestScore && shareOfNumbers(all) > max(shareOfNumbers(bestRecords), 1.0/3))
		}
		if better {
			best, bestScore, bestAgreeing, bestDivides, bestRecords = d.character, score, agreeing, divided*2 > rows, all
		}
	}
	if bestRecords == nil {
		bestRecords = splitRecords(text, best, pos, line)
	}
	return best, bestRecords
}

// overflows reports whether some rows reach past a width that the first one keeps to, with no more values than it holds.
func overflows(all []record, width int) bool {
	all = slices.DeleteFunc(slices.Clone(all), func(r record) bool { return r.blank() || r.comment })
	return len(all) > 0 && extent(all[0].cells) == width &&
		slices.ContainsFunc(all, func(r record) bool { return extent(r.cells) > width && filled(r.cells) == width })
}

// shareOfNumbers is the part of the last rows' cells that are numbers.
func shareOfNumbers(all []record) float64 {
	const enough = 20
	numbers, cells := 0, 0
	for _, r := range all[max(len(all)-enough, 0):] {
		for _, cell := range r.cells {
			if number.Read(cell).Valid() && cell[len(cell)-1] != ',' {
				numbers++
			}
		}
		cells += filled(r.cells)
	}
	return float64(numbers) / float64(max(cells, 1))
}
