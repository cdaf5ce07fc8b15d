package data

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"nnc/internal/data/records"
	"nnc/internal/kernel/decimal"
)

var missingCell = math.Float32frombits(missingWord)

// A block is a chunk's rows, parsed.
type block struct {
	cells  []float32
	rows   int
	lines  []lineMark
	kept   keptText
	sums   []float64 // by column; added up in the file's order, to round the same way every time
	asides asides
	last   bool
	err    error

	firstRow int    // in the whole table
	output   []byte // of a stream's Worker
}

// A field is a column of the file, and what to do with it.
type field struct {
	column int // of the table, or -1
	run    int // how many fields from here on decimal.ScanRun can take at once
	labels int // and how many knownLabels can
	kept   bool
}

// A parser turns chunks into blocks on one thread, and gathers evidence.
type parser struct {
	*pass
	fields   []field // its own, for a run may begin midway
	splitter *records.Splitter
	tallies  []decimal.Tally
	evidence []evidence
	labels   []labelCache

	line    int
	lineEnd byte
	cells   [][]byte // scratch for a row
	keep    [][]byte // by field: the current row's text
	key     []byte   // scratch for a level's key
}

func newParser(pass *pass) *parser {
	n := len(pass.plans)
	p := &parser{
		pass: pass, fields: slices.Clone(pass.fields), splitter: records.NewSplitter(pass.shape.delimiter),
		tallies: make([]decimal.Tally, n), evidence: make([]evidence, n), labels: make([]labelCache, n),
		keep: make([][]byte, len(pass.fields)),
	}
	for i := range p.tallies {
		p.tallies[i] = decimal.NewTally()
	}
	return p
}

// parse fills b with at most limit rows of a chunk.
func (p *parser) parse(c *chunk, b *block, limit int) {
	*b = block{
		cells: b.cells[:0], lines: b.lines[:0], sums: b.sums[:0], output: b.output[:0], last: c.last,
		kept: keptText{len(p.keptFields), b.kept.text[:0], b.kept.ends[:0]},
	}
	text := c.text
	if b.err = p.checkEncoding(text, c.line); b.err != nil {
		return
	}
	if p.line, p.lineEnd = c.line, '\n'; bytes.HasSuffix(text, []byte("\r\n")) {
		p.lineEnd = '\r'
	}
	for pos, expectedLine := 0, 0; pos < len(text) && b.rows < limit; p.line += 1 + p.splitter.Breaks {
		if p.mayNotBeData(text, pos) || p.line == p.totalLine {
			if kind, next := p.judge(text, pos); kind != dataRow {
				b.asides.add(kind, p.line, text[pos:next])
				pos = next
				continue
			}
		}
		if p.line != expectedLine {
			b.lines = append(b.lines, lineMark{b.rows, p.line})
		}
		at := len(b.cells)
		if at+p.stride > cap(b.cells) {
			b.cells = slices.Grow(b.cells, at+p.stride) // doubling leaves less garbage than append's own growth
		}
		b.cells = b.cells[:at+p.stride]
		if pos, b.err = p.row(text, pos, b.cells[at:]); b.err != nil {
			return
		}
		for _, f := range p.keptFields {
			b.kept.text = append(b.kept.text, bytes.TrimSpace(p.keep[f])...)
			b.kept.ends = append(b.kept.ends, len(b.kept.text))
		}
		b.rows, expectedLine = b.rows+1, p.line+1
	}
	if b.rows == limit {
		b.last = true
	} else {
		b.asides.merge(&c.foot)
	}
	for i := range p.tallies {
		b.sums, p.tallies[i].Sum = append(b.sums, p.tallies[i].Sum), 0
	}
}

// checkEncoding refuses bytes that are not text in the encoding in force.
func (r *reader) checkEncoding(text []byte, line int) error {
	decoded := r.form.Encoding != ""
	if decoded && !bytes.Contains(text, []byte("\ufffd")) || !decoded && utf8.Valid(text) {
		return nil
	}
	for row := range bytes.Lines(text) {
		if decoded && bytes.Contains(row, []byte("\ufffd")) || !utf8.Valid(row) {
			break
		}
		line++
	}
	return fmt.Errorf("%s, line %d: the text is not valid %s; name its encoding with --encoding (windows-1252 is the usual one from Windows)",
		r.name, line, r.encodingName())
}

// mayNotBeData is a quick look at a row's start, which lets most rows pass.
func (p *parser) mayNotBeData(text []byte, pos int) bool {
	c := text[pos]
	// Adding rather than branching, for signs come at random.
	if text[pos+int((uint(c^'-')-1)>>63)]-'0' < 10 && c != p.headerStart {
		return false
	}
	cell, next, err := p.splitter.Cell(text, pos)
	if err != nil || len(cell) == 0 || cell[0] == '#' || cell[0] == ' ' || text[next-1] == '\n' || p.shape.startsLikeHeader(cell) {
		return true
	}
	if c = text[next]; c > '"' && c != p.shape.delimiter {
		return false
	}
	cell, _, err = p.splitter.Cell(text, next)
	return err != nil || len(cell) == 0
}

// judge splits a row to tell its kind. Faults are for row to report.
func (p *parser) judge(text []byte, pos int) (kind rowKind, next int) {
	next, err := p.split(text, pos)
	if err != nil {
		return dataRow, 0
	}
	if p.line == p.totalLine {
		return totalRow, next
	}
	kind = p.shape.kindOfRow(p.cells)
	if kind == dataRow && filled(p.cells) == 1 && p.shape.footKind(p.cells) != dataRow && p.headerFollows(text, next) {
		kind = noteRow // the title of a section
	}
	return kind, next
}

// headerFollows reports whether the next row that is not blank repeats the
// header. The chunker keeps such a row with the lone cell above it.
func (p *parser) headerFollows(text []byte, pos int) bool {
	defer func(breaks int) { p.splitter.Breaks = breaks }(p.splitter.Breaks)
	for pos < len(text) {
		var err error
		if pos, err = p.split(text, pos); err != nil || filled(p.cells) > 0 {
			return err == nil && p.shape.repeatsHeader(p.cells)
		}
	}
	return false
}

func (p *parser) split(text []byte, pos int) (next int, err error) {
	p.splitter.Reset()
	p.cells, next, err = p.splitter.Row(p.cells[:0], text, pos)
	trimAll(p.cells)
	return next, err
}

// row parses the row at start, and returns where the next begins.
func (p *parser) row(text []byte, start int, row []float32) (int, error) {
	p.splitter.Reset()
	for _, column := range p.unread {
		row[column] = missingCell
	}
	pos, last := start, len(p.fields)-1
	for f := 0; ; f++ {
		if run, column := p.fields[f].run, p.fields[f].column; run > 0 {
			stop := p.shape.delimiter
			if f == last {
				stop = p.lineEnd
			}
			var n int
			if n, pos = decimal.ScanRun(text, pos, stop, row[column:column+run], p.tallies[column:]); n == run {
				if f += n - 1; f < last {
					continue
				}
				if stop == '\r' {
					pos++
				}
				return pos, nil
			}
			f += n
		} else if labels := p.fields[f].labels; labels > 0 {
			var n int
			if n, pos = knownLabels(text, pos, p.shape.delimiter, row[column:column+labels], p.labels[column:]); n == labels {
				f += n - 1
				continue
			}
			f += n
		}
		cell, next, err := p.splitter.Cell(text, pos)
		if err != nil {
			return 0, p.lineError(fmt.Errorf("%w; a quote inside a quoted cell is written twice", err))
		}
		if err := p.take(f, cell, row); err != nil {
			return 0, err
		}
		ended := text[next-1] == '\n'
		// Spaces at the end of a line look like one more cell after a run.
		if ended && f == last && (len(cell) > 0 || p.shape.delimiter != records.Spaces) {
			return next, nil
		}
		if ended || f == last {
			return p.unevenRow(text, start, f+1, row)
		}
		pos = next
	}
}

// unevenRow finishes a row that has fewer or more cells than there are columns.
func (p *parser) unevenRow(text []byte, start, done int, row []float32) (next int, err error) {
	if next, err = p.split(text, start); err == nil {
		err = p.shape.raggedError(p.cells)
	}
	if err != nil {
		return 0, p.lineError(err)
	}
	for f := done; f < len(p.fields) && err == nil; f++ {
		err = p.take(f, nil, row)
	}
	return next, err
}

func (p *parser) lineError(err error) error {
	return fmt.Errorf("%s, line %d: %w", p.name, p.line, err)
}

// take puts one field's cell in the row.
func (p *parser) take(f int, cell []byte, row []float32) error {
	if len(cell) > MaxCellBytes {
		return p.lineError(fmt.Errorf("a cell of column %q is longer than the limit of %d MB", p.shape.names[f], MaxCellBytes>>20))
	}
	if p.fields[f].kept {
		p.keep[f] = cell
	}
	column := p.fields[f].column
	switch {
	case column < 0:
	case p.plans[column].kind == Category:
		row[column] = p.label(column, cell)
	case p.plans[column].kind == Text:
		row[column] = p.text(column, bytes.TrimSpace(cell))
	default:
		return p.value(column, bytes.TrimSpace(cell), row)
	}
	return nil
}
