package report

import (
	"fmt"
	"io"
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

// WriteOutOfFold writes, in the order of the data, each judged row's number, fold, true values and
// answers. The answers are as predict gives them.
func (t *Terminal) WriteOutOfFold(w io.Writer, cv *engine.CrossValidation) error {
	const flushAt = 1 << 16
	type place struct{ fold, i int32 }
	table, m := cv.Folds[0].Outcomes.Table, cv.Folds[0].Outcomes.Model()
	leading := []string{"row", "fold"}
	for _, name := range m.TargetNames() {
		leading = append(leading, name+"_actual")
	}
	var out []byte
	places, answers := slices.Repeat([]place{{fold: -1}}, table.Len()), make([]*Answers, len(cv.Folds))
	for number, fold := range cv.Folds {
		answers[number] = newAnswers(fold.Outcomes.Model(), AnswerOptions{Probabilities: m.Classes != nil, ToFile: true}, false)
		out = answers[number].Header(leading)
		for i, row := range fold.Outcomes.At {
			places[row] = place{int32(number), int32(i)}
		}
	}
	for row, at := range places {
		if at.fold < 0 {
			continue
		}
		fold, a := &cv.Folds[at.fold], answers[at.fold]
		out = strconv.AppendInt(append(strconv.AppendInt(out, int64(row+1), 10), ','), int64(at.fold+1), 10)
		if m.Classes != nil {
			out = append(append(out, ','), a.labels[fold.Outcomes.Class[at.i]]...)
		}
		for _, target := range m.Targets {
			out = appendValue(append(out, ','), table.Value(row, target.Column))
		}
		if out = a.appendAnswer(out, fold.Outputs[int(at.i)*m.Outputs():][:m.Outputs()]); len(out) >= flushAt {
			if _, err := w.Write(out); err != nil {
				return err
			}
			out = out[:0]
		}
	}
	_, err := w.Write(out)
	return err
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
