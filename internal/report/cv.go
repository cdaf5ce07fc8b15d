package report

import (
	"fmt"
	"slices"
	"strconv"

	"nnc/internal/data"
	"nnc/internal/engine"
	"nnc/internal/model"
)

// CrossValidation shows what cv found.
func (t *Terminal) CrossValidation(cv *engine.CrossValidation) error {
	t.Notef("trained %d models in %.2fs", len(cv.Folds), cv.Seconds)
	if t.JSON {
		return t.PrintJSON(cv)
	}
	m := cv.Folds[0].Outcomes.Model()
	lowest, highest := model.Metrics{}, model.Metrics{}
	for name := range cv.Metrics {
		lowest[name], highest[name] = cv.Folds[0].Metrics[name], cv.Folds[0].Metrics[name]
		for _, fold := range cv.Folds {
			lowest[name], highest[name] = min(lowest[name], fold.Metrics[name]), max(highest[name], fold.Metrics[name])
		}
	}
	text := MetricsTable(m,
		Column{Heading: "mean", Metrics: cv.Metrics}, Column{Heading: "spread", Metrics: cv.Spread},
		Column{Heading: "lowest", Metrics: lowest}, Column{Heading: "highest", Metrics: highest},
		Column{Heading: "pooled", Metrics: cv.Pooled}, Column{Heading: "baseline", Metrics: cv.Baseline})
	text += fmt.Sprintf("Over %d folds. Spread is their standard deviation; pooled scores their %d rows together.\n", len(cv.Folds), cv.Rows) + legend(m)
	for _, verdict := range cv.Gates {
		if verdict.Met {
			text += verdict.String() + "\n"
		}
	}
	return t.Print(text)
}

// OutOfFold writes each judged row's number, fold, true values and answers as CSV. It is an engine.FoldFormat.
type OutOfFold struct {
	cv      *engine.CrossValidation
	answers []*Answers // by fold, as each has its own scales
	places  []foldPlace
	kept    int
}

// A foldPlace is where a row of the table is among the outcomes. Its fold is -1 if it was not judged.
type foldPlace struct{ fold, i int32 }

// NewOutOfFold needs a cross-validation that has kept its outputs.
func NewOutOfFold(cv *engine.CrossValidation) *OutOfFold {
	o := &OutOfFold{cv: cv, places: slices.Repeat([]foldPlace{{fold: -1}}, cv.Folds[0].Outcomes.Table.Len())}
	for number, fold := range cv.Folds {
		m := fold.Outcomes.Model()
		o.answers = append(o.answers, newAnswers(m, AnswerOptions{Probabilities: m.Classes != nil, ToFile: true}, false))
		for i, row := range fold.Outcomes.At {
			o.places[row] = foldPlace{int32(number), int32(i)}
		}
	}
	return o
}

// Header settles the columns, and returns the line that names them.
func (o *OutOfFold) Header(kept []string) (line []byte) {
	o.kept = len(kept)
	leading := slices.Concat(kept, []string{"row", "fold"})
	for _, name := range o.answers[0].model.TargetNames() {
		leading = append(leading, name+"_actual")
	}
	for _, a := range o.answers {
		line = a.Header(leading)
	}
	return line
}

// AppendRow appends the line, if there is one, for a row of the table.
func (o *OutOfFold) AppendRow(out []byte, row int, kept func(k int) []byte) []byte {
	at := o.places[row]
	if at.fold < 0 {
		return out
	}
	for k := range o.kept {
		out = append(appendCSV(out, kept(k)), ',')
	}
	out = strconv.AppendInt(append(strconv.AppendInt(out, int64(row+1), 10), ','), int64(at.fold+1), 10)
	fold, a := &o.cv.Folds[at.fold], o.answers[at.fold]
	if a.labels != nil {
		out = append(append(out, ','), a.labels[fold.Outcomes.Class[at.i]]...)
	}
	for _, actual := range fold.Outcomes.Actual {
		out = appendValue(append(out, ','), actual[at.i])
	}
	width := a.model.Outputs()
	return a.appendAnswer(out, fold.Outputs[int(at.i)*width:][:width])
}

// appendValue writes a number of a table with no more digits than its cell holds.
func appendValue(out []byte, value float64) []byte {
	if float64(float32(value)) == value && value < 1<<24 && value > -1<<24 {
		return strconv.AppendFloat(out, value, 'f', -1, 32)
	}
	return strconv.AppendFloat(out, value, 'f', -1, 64)
}

// describeCell writes a value of a column as its file might have.
func describeCell(c *data.Column, value float64) string {
	switch {
	case !model.Figure(value).Defined():
		return "(missing)"
	case c.Kind == data.Category:
		return c.Levels[int(value)]
	case c.Kind == data.Date:
		return formatDate(value)
	}
	return string(appendValue(nil, value))
}
