package data

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"nnc/internal/data/records"
	"nnc/internal/data/source"
	"nnc/internal/kernel/decimal"
)

// A lineSource reads text whose lines all end in a line feed.
type lineSource struct {
	*source.Source
	eager bool // hand on what a slow pipe has given so far
	ended bool
}

// fill reads until text is size bytes long, the source ends, or a pipe that is
// read eagerly has had a moment to give more.
func (s *lineSource) fill(text []byte, size int) ([]byte, error) {
	const moment = 5 * time.Millisecond
	text = slices.Grow(text, max(size-len(text), 0)+1+decimal.Slack)
	from := len(text)
	var deadline time.Time
	for !s.ended && len(text) < size {
		if s.eager && len(text) > from {
			if deadline.IsZero() {
				deadline = time.Now().Add(moment)
			}
			if s.Stalled(time.Until(deadline)) {
				break
			}
		}
		n, err := s.Read(text[len(text):size])
		text = text[:len(text)+n]
		if s.ended = errors.Is(err, io.EOF); err != nil && !s.ended {
			return nil, err
		}
	}
	if s.ended {
		text = bytes.TrimSuffix(text, []byte{0x1a}) // how DOS ends a file
		if len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(text, '\n')
		}
	}
	records.EndLinesWithLF(text[max(from-1, 0):])
	return text, nil
}

// A chunk is a run of whole rows.
type chunk struct {
	text []byte // has decimal.Slack spare capacity
	line int
	last bool
	foot asides // what followed the last chunk
}

// A chunker cuts a file's data into chunks. Lines that may turn out to be the
// foot of the table are held back until data follows them or the file ends, so
// that where the cuts fall makes no difference.
type chunker struct {
	source   *lineSource
	shape    *shape
	splitter *records.Splitter
	size     int
	pending  []byte
	line     int
	cells    [][]byte // scratch for a row
	begun    bool
}

// next cuts a chunk, in the memory of text if that is large enough.
func (c *chunker) next(text []byte) (chunk, error) {
	text = append(text[:0], c.pending...)
	size := max(c.size, 2*len(text))
	if !c.begun && c.source.eager {
		size = 0 // rows that came with the head must not wait for more
	}
	for c.begun = true; ; size = max(size, c.size, 2*len(text)) {
		var err error
		if text, err = c.source.fill(text, size); err != nil {
			return chunk{}, err
		}
		if c.source.ended {
			return c.finish(text), nil
		}
		whole := c.splitter.WholeRows(text)
		if len(text)-whole > MaxRowBytes {
			return chunk{}, rowTooLong(c.source.Name, c.line+countLines(text[:whole]))
		}
		if held := c.heldFrom(text[:whole]); whole-held < MaxRowBytes {
			whole = held
		}
		if whole > 0 {
			cut := chunk{text: text[:whole], line: c.line}
			c.pending, c.line = append(c.pending[:0], text[whole:]...), c.line+countLines(cut.text)
			return cut, nil
		}
	}
}

func rowTooLong(name string, line int) error {
	return fmt.Errorf("%s, line %d: the row is longer than the limit of %d MB, or a quote opens and never closes", name, line, MaxRowBytes>>20)
}

func countLines(text []byte) int { return bytes.Count(text, []byte{'\n'}) }

// heldFrom is where the possible foot starts. Of the blank rows above it only
// the last matters, for it sets the foot apart.
func (c *chunker) heldFrom(text []byte) int {
	foot := c.foot(text)
	for len(foot) > 1 && foot[0].kind == blankRow && foot[1].kind == blankRow {
		foot = foot[1:]
	}
	if len(foot) == 0 {
		return len(text)
	}
	return foot[0].start
}

// finish makes the last chunk, without its foot.
func (c *chunker) finish(text []byte) chunk {
	last := chunk{text: text, line: c.line, last: true}
	foot := c.foot(text)
	for len(foot) > 0 && foot[0].kind == loneLabelRow {
		foot = foot[1:]
	}
	if len(foot) == 0 {
		return last
	}
	last.text = text[:foot[0].start]
	line := c.line + countLines(last.text)
	for i, f := range foot {
		if f.kind == loneLabelRow {
			f.kind = noteRow
		}
		row, _, _ := bytes.Cut(text[f.start:], []byte{'\n'})
		last.foot.add(f.kind, line+i, row)
	}
	return last
}
