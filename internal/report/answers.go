package report

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"nnc/internal/data"
	"nnc/internal/model"
)

// probabilityDecimals is a little more than a float32 near 1 has, so that small ones still show.
const probabilityDecimals = 8

// Answers writes a model's outputs as CSV or JSON Lines. It is an engine.RowFormat.
type Answers struct {
	model      *model.Model
	options    AnswerOptions
	appendText func(out, text []byte) []byte
	json       bool
	labels     [][]byte // each ready to be written
	decimals   []int    // of each target
	kept       int
	before     [][]byte // what stands before each cell of a row
	end        string
}

// AnswerOptions say what goes with each answer, and where.
type AnswerOptions struct {
	Probabilities bool
	Interval      model.Interval // or nil
	ToFile        bool           // and so control characters are kept
}

// Answers prepares to write predictions.
func (t *Terminal) Answers(m *model.Model, o AnswerOptions) *Answers { return newAnswers(m, o, t.JSON) }

func newAnswers(m *model.Model, o AnswerOptions, asJSON bool) *Answers {
	a := &Answers{model: m, options: o, json: asJSON, appendText: appendSafeCSV, end: "\n"}
	if asJSON {
		a.appendText, a.end = appendJSON, "}\n"
	} else if o.ToFile {
		a.appendText = appendCSV
	}
	if m.Classes != nil {
		for _, label := range m.Classes.Labels {
			a.labels = append(a.labels, a.appendText(nil, []byte(label)))
		}
	}
	for _, target := range m.Targets {
		// A float32 output resolves about a millionth of the range that it was trained on.
		size := target.Max - target.Min
		if size == 0 {
			size = max(math.Abs(target.Max), 1)
		}
		a.decimals = append(a.decimals, max(0, 6-int(math.Floor(math.Log10(size)))))
	}
	return a
}

// Header settles the columns, and returns the line that names them if the format has one.
func (a *Answers) Header(kept []string) (line []byte) {
	var names []string
	for _, name := range a.model.TargetNames() {
		if names = append(names, name); a.options.Interval != nil {
			names = append(names, name+"_low", name+"_high")
		}
	}
	if a.options.Probabilities {
		for _, label := range a.model.Classes.Labels {
			names = append(names, "p_"+label)
		}
	}
	a.kept, a.before = len(kept), nil
	for i, name := range slices.Concat(kept, names) {
		separator := []byte(",")[:min(i, 1)]
		if !a.json {
			line, a.before = a.appendText(append(line, separator...), []byte(name)), append(a.before, separator)
			continue
		}
		if i == 0 {
			separator = []byte("{")
		}
		if i < len(kept) && slices.Contains(names, name) {
			name += "_actual" // an object cannot have a key twice
		}
		a.before = append(a.before, append(appendJSON(separator, []byte(name)), ':'))
	}
	if a.json {
		return nil
	}
	return append(line, '\n')
}

// AppendRow appends the line for one row of a block.
func (a *Answers) AppendRow(out []byte, block *data.Table, row int, outputs []float32) []byte {
	for k := range a.kept {
		out = a.appendText(append(out, a.before[k]...), block.Kept(row, k))
	}
	return a.appendAnswer(out, outputs)
}

// appendAnswer appends the rest of a line, after its kept cells.
func (a *Answers) appendAnswer(out []byte, outputs []float32) []byte {
	before := a.before[a.kept:]
	if a.labels == nil {
		for target, output := range outputs {
			answer, decimals := a.model.Targets[target].Decode(output), a.decimals[target]
			out, before = appendDecimal(append(out, before[0]...), answer, decimals), before[1:]
			if a.options.Interval != nil {
				low, high := a.options.Interval(target, answer)
				out = appendDecimal(append(out, before[0]...), low, decimals)
				out, before = appendDecimal(append(out, before[1]...), high, decimals), before[2:]
			}
		}
		return append(out, a.end...)
	}
	out = append(append(out, before[0]...), a.labels[a.model.Class(outputs)]...)
	if a.options.Probabilities {
		for class, output := range outputs {
			out = appendDecimal(append(out, before[1+class]...), float64(output), probabilityDecimals)
		}
	}
	return append(out, a.end...)
}

// Inline writes the answer to one inline prediction: bare, or a line for each class.
func (a *Answers) Inline(outputs []float32) string {
	a.Header(nil)
	if a.json || a.labels == nil {
		return string(a.appendAnswer(nil, outputs))
	}
	labels := a.model.Classes.Labels
	if !a.options.Probabilities {
		return Clean(labels[a.model.Class(outputs)]) + "\n"
	}
	var out []byte
	for class, output := range outputs {
		out = append(appendDecimal(append(append(out, a.labels[class]...), ','), float64(output), probabilityDecimals), '\n')
	}
	return string(out)
}

// appendDecimal rounds to so many decimals and drops trailing zeros. Whole-number arithmetic makes
// it several times as fast as strconv's fixed precision.
func appendDecimal(out []byte, value float64, decimals int) []byte {
	scaled := math.Abs(value)*math.Pow10(decimals) + 0.5
	if scaled >= 1<<53 || decimals > 22 {
		return append(out, Number(value, 8)...)
	}
	digits := uint64(scaled)
	for ; decimals > 0 && digits%10 == 0; decimals-- {
		digits /= 10
	}
	var buffer [26]byte
	at := len(buffer)
	for place := 0; digits > 0 || place <= decimals; place++ {
		if place == decimals && place > 0 {
			at--
			buffer[at] = '.'
		}
		at--
		buffer[at], digits = '0'+byte(digits%10), digits/10
	}
	if value < 0 && scaled >= 1 {
		out = append(out, '-')
	}
	return append(out, buffer[at:]...)
}

// isPlain reports whether text is printable ASCII that needs no quoting in CSV or JSON.
func isPlain(text []byte) bool {
	for _, b := range text {
		if b < ' ' || b > '~' || b == '"' || b == ',' || b == '\\' {
			return false
		}
	}
	return true
}

func appendSafeCSV(out, text []byte) []byte {
	if !isPlain(text) {
		text = []byte(escape(strings.ReplaceAll(string(text), "\r\n", "\n"), goEscape, "\t\n"))
	}
	return appendCSV(out, text)
}

func appendCSV(out, text []byte) []byte {
	if isFormula(text) {
		text = append([]byte{'\''}, text...)
	}
	if isPlain(text) || !bytes.ContainsAny(text, ",\"\r\n") {
		return append(out, text...)
	}
	return append(append(append(out, '"'), bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...), '"')
}

// isFormula reports whether a spreadsheet would run the text instead of showing it. A signed
// number, in any locale's spelling, and a lone sign are harmless.
func isFormula(text []byte) bool {
	if len(text) == 0 {
		return false
	}
	switch text[0] {
	case '=', '@':
		return len(text) > 1
	case '\t', '\r':
		return true
	case '+', '-':
		whole, exponent, _ := bytes.Cut(bytes.ToLower(text[1:]), []byte("e"))
		exponent = bytes.TrimPrefix(bytes.TrimPrefix(exponent, []byte("-")), []byte("+"))
		return len(bytes.Trim(whole, "0123456789., $€£¥%"))+len(bytes.Trim(exponent, "0123456789")) > 0 || len(whole) == 0 && len(text) > 1
	}
	return false
}

func appendJSON(out, text []byte) []byte {
	if isPlain(text) {
		return append(append(append(out, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(string(text)) // a string always encodes
	return append(out, escape(string(quoted), jsonEscape, "")...)
}
