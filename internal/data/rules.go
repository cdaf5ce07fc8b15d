package data

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"nnc/internal/data/date"
	"nnc/internal/data/number"
	"nnc/internal/data/records"
	"nnc/internal/data/source"
)

// rules are the Options that concern text, checked and ready to use.
type rules struct {
	delimiter byte // 0 if not given
	mark      number.Mark
	dates     date.Format
	encoding  encoding.Encoding
	missing   missingMarks
}

// delimiters are those that are found unasked, in the order that breaks a tie.
var delimiters = []struct {
	character byte
	name      string
}{{'\t', "tab"}, {';', "semicolon"}, {'|', "pipe"}, {',', "comma"}, {records.Spaces, "space"}}

// DelimiterName is the word for the delimiter, or else the character itself.
func (l Layout) DelimiterName() string {
	for _, d := range delimiters {
		if l.Delimiter == string(d.character) {
			return d.name
		}
	}
	return l.Delimiter
}

func newRules(o *Options) (r rules, err error) {
	if r.delimiter, err = parseDelimiter(o.Delimiter); err != nil {
		return r, err
	}
	switch o.Decimal {
	case "", "auto":
		r.mark = number.NoMark
	case ".":
		r.mark = number.Point
	case ",":
		r.mark = number.Comma
	default:
		return r, settingErrorf("decimal %q is neither '.' nor ','", o.Decimal)
	}
	if r.dates, err = date.ParseFormat(o.DateFormat); err != nil {
		return r, &SettingError{err.Error()}
	}
	if r.encoding, err = source.Encoding(o.Encoding); err != nil {
		return r, &SettingError{err.Error()}
	}
	marks := o.Missing
	if len(marks) == 0 && o.Schema != nil {
		marks = o.Schema.Missing
	}
	r.missing = newMissingMarks(marks)
	return r, nil
}

func parseDelimiter(text string) (byte, error) {
	for _, d := range delimiters {
		if strings.EqualFold(text, d.name) {
			return d.character, nil
		}
	}
	switch {
	case text == "" || text == "auto":
		return 0, nil
	case text == `\t`:
		return '\t', nil
	case len(text) == 1 && text[0] < 0x7f && !strings.ContainsAny(text, "\"\r\n\x00+-.0123456789eE"):
		return text[0], nil
	}
	return 0, settingErrorf("delimiter %q is not comma, semicolon, tab, pipe, space, or one character that numbers do not use", text)
}

// missingMarks are the texts that stand for no value.
type missingMarks struct {
	texts   [][]byte
	numbers []float64 // so that -999 also covers -999.0
	usual   bool
}

func newMissingMarks(marks []string) missingMarks {
	m := missingMarks{usual: len(marks) == 0}
	if m.usual {
		marks = []string{"NA", "N/A", "NaN", "null", "?", "#N/A"}
	}
	for _, mark := range marks {
		text := bytes.TrimSpace([]byte(mark))
		m.texts = append(m.texts, text)
		if value := number.Read(text).Point; !math.IsNaN(value) {
			m.numbers = append(m.numbers, value)
		}
	}
	return m
}

func (m *missingMarks) has(cell []byte) bool {
	for _, text := range m.texts {
		if len(text) == len(cell) && bytes.EqualFold(text, cell) {
			return true
		}
	}
	return len(cell) == 0 || len(m.numbers) > 0 && slices.Contains(m.numbers, number.Read(cell).Under(number.NoMark))
}

// isNone reports whether a cell is None: missing among numbers, but a label among labels.
func (m *missingMarks) isNone(cell []byte) bool {
	return m.usual && len(cell) == 4 && bytes.EqualFold(cell, []byte("none"))
}

// kindOf is the kind that one cell, taken alone, suggests: Empty, Number, Date or Text.
func (r *rules) kindOf(cell []byte) Kind {
	if r.missing.has(cell) || r.missing.isNone(cell) {
		return Empty
	}
	if _, ok := r.dates.Match(cell); !ok && number.Read(cell).Valid() {
		return Number
	}
	if r.dates.Read(cell).Valid() {
		return Date
	}
	return Text
}
