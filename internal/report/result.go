package report

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/guptarohit/asciigraph"

	"nnc/internal/engine"
	"nnc/internal/kernel"
	"nnc/internal/model"
	"nnc/internal/network"
	"nnc/internal/train"
)

// Result shows what train or perceptron found.
func (t *Terminal) Result(r *engine.Result) error {
	t.ClearBar()
	if !t.Quiet {
		if t.width > 0 && r.Equation == nil {
			fmt.Fprint(t.Err, learningCurve(r.Run.History, t.width))
		}
		t.say(describeRun(r))
	}
	if t.JSON {
		return t.PrintJSON(r)
	}
	var text string
	if r.Equation != nil {
		text = Clean(formatEquation(r.Equation, len(r.Inputs))) + "\n"
		if r.Separated != nil && *r.Separated {
			text += "This plane separates the training rows' classes.\n"
		} else if r.Separated != nil {
			text += "The classes were not separated.\n"
		}
		text += "\n"
	}
	judgedRows := map[string]int{"train": r.Rows.Train, "validation": r.Rows.Validation, "test": r.Rows.Test}[r.Judged]
	text += MetricsTable(r.Model,
		Column{"train", r.Rows.Train, r.Metrics.Train}, Column{"validation", r.Rows.Validation, r.Metrics.Validation},
		Column{"test", r.Rows.Test, r.Metrics.Test}, Column{"baseline", judgedRows, r.Baseline},
	) + legend(r.Model)
	if r.Rows.TrainScored < r.Rows.Train {
		text += fmt.Sprintf("The training figures are from a sample of %d rows.\n", r.Rows.TrainScored)
	}
	return t.Print(text)
}

func describeRun(r *engine.Result) string {
	text := fmt.Sprintf("trained %s for %d epochs in %.2fs", Architecture(r.Model.Members[0].Spec), r.Epochs, r.Seconds.Train)
	switch r.Run.Stop {
	case train.OutOfPatience:
		text += ", stopping early"
	case train.OutOfTime:
		text += ", stopping at the time limit"
	}
	if best := r.Run.BestEpoch; best > 0 && best < r.Epochs {
		text += fmt.Sprintf("; kept epoch %d", best)
	}
	if r.Saved != "" {
		text += "; saved " + r.Saved
	}
	return text
}

// Architecture writes a network's widths, as in 784-256-10.
func Architecture(spec network.Spec) string {
	var widths []string
	for _, width := range slices.Concat([]int{spec.Inputs}, spec.Hidden, []int{spec.Outputs}) {
		widths = append(widths, strconv.Itoa(width))
	}
	return strings.Join(widths, "-")
}

func legend(m *model.Model) string {
	switch {
	case m.Classes == nil && len(m.Targets) > 1:
		return "Figures are means over the targets. The baseline always answers the mean.\n"
	case m.Classes == nil:
		return "The baseline always answers the mean.\n"
	}
	text := fmt.Sprintf("The baseline always answers %q.", m.Classes.Labels[slices.Index(m.Counts, slices.Max(m.Counts))])
	if m.Binary() {
		text += fmt.Sprintf(" The positive class is %q.", m.Classes.Labels[m.Positive])
	}
	return text + "\n"
}

// learningCurve plots the losses on a logarithmic scale, where late gains still show.
func learningCurve(history []train.Epoch, width int) string {
	const height, margin, widest = 6, 14, 60
	if len(history) < 3 || width < 2*margin {
		return ""
	}
	series, caption := make([][]float64, 1), fmt.Sprintf("training loss over %d epochs", len(history))
	colors := []asciigraph.AnsiColor{asciigraph.Default, asciigraph.Default}
	if !math.IsNaN(history[0].ValidationLoss) {
		series, caption = append(series, nil), fmt.Sprintf("training and validation loss over %d epochs", len(history))
		if os.Getenv("NO_COLOR") == "" {
			colors[1], caption = asciigraph.Teal, strings.Replace(caption, "validation", "validation (teal)", 1)
		}
	}
	for _, epoch := range history {
		for i, loss := range []float64{epoch.TrainLoss, epoch.ValidationLoss}[:len(series)] {
			series[i] = append(series[i], math.Log10(min(max(loss, 1e-12), 1e30)))
		}
	}
	return asciigraph.PlotMany(series, asciigraph.Height(height), asciigraph.Width(min(width-margin, widest)),
		asciigraph.SeriesColors(colors...), asciigraph.Caption(caption),
		asciigraph.YAxisValueFormatter(func(y float64) string { return fmt.Sprintf("%.2g", math.Pow(10, y)) })) + "\n\n"
}

// formatEquation writes at most so many terms.
func formatEquation(e *engine.Equation, most int) string {
	const digits = 6
	var sum strings.Builder
	add := func(value float64, suffix string) {
		switch {
		case sum.Len() == 0:
			sum.WriteString(Number(value, digits))
		case value < 0:
			sum.WriteString(" - " + Number(-value, digits))
		default:
			sum.WriteString(" + " + Number(value, digits))
		}
		sum.WriteString(suffix)
	}
	terms := slices.DeleteFunc(slices.Clone(e.Inputs), func(name string) bool { return e.Weights[name] == 0 })
	for _, name := range terms[:min(most, len(terms))] {
		if strings.ContainsAny(name, "= +-") {
			add(e.Weights[name], "·["+name+"]")
		} else {
			add(e.Weights[name], "·"+name)
		}
	}
	if most < len(terms) {
		sum.WriteString(" + …")
	}
	add(e.Bias, "")
	switch e.Activation {
	case network.Threshold:
		return fmt.Sprintf("%s = %s if %s > 0, else %s", e.Target, e.Above, sum.String(), e.Below)
	case kernel.Linear:
		return e.Target + " = " + sum.String()
	}
	inner := sum.String()
	sum.Reset()
	add(e.Gain, fmt.Sprintf("·%s(%s)", e.Activation, inner))
	add(e.Shift, "")
	return e.Target + " = " + sum.String()
}

// Score shows what test found.
func (t *Terminal) Score(s *engine.Score) error {
	if t.JSON {
		return t.PrintJSON(s)
	}
	columns := []Column{{"test", s.Rows, s.Metrics}, {"baseline", s.Rows, s.Baseline}}
	for _, name := range s.Model.TargetNames() {
		columns = append(columns, Column{name, s.Rows, s.ByTarget[name]})
	}
	text := MetricsTable(s.Model, columns...) + legend(s.Model)
	if s.Confusion != nil {
		text += "\n" + confusion(s.Labels, s.Confusion)
	}
	return t.Print(text)
}

// confusion shows the whole matrix if it can be read, and else its largest mistakes.
func confusion(labels []string, counts [][]int) string {
	const mostClasses, mostMistakes, widest = 26, 15, 100
	if len(labels) > mostClasses {
		return commonMistakes(labels, counts, mostMistakes)
	}
	numbered := len(strings.Join(labels, "  ")) > widest/2
	rows := [][]string{{"actual \\ predicted"}}
	for class, label := range labels {
		heading := label
		if numbered {
			heading = fmt.Sprintf("(%d)", class+1)
			label = heading + " " + label
		}
		row := []string{label}
		for _, count := range counts[class] {
			row = append(row, strconv.Itoa(count))
		}
		rows[0] = append(rows[0], heading)
		rows = append(rows, row)
	}
	return Table(rows)
}

func commonMistakes(labels []string, counts [][]int, most int) string {
	type mistake struct{ actual, answer, rows int }
	var mistakes []mistake
	for actual, row := range counts {
		for answer, rows := range row {
			if rows > 0 && answer != actual {
				mistakes = append(mistakes, mistake{actual, answer, rows})
			}
		}
	}
	slices.SortStableFunc(mistakes, func(a, b mistake) int { return b.rows - a.rows })
	rows := [][]string{{"actual", "predicted", "rows"}}
	for _, m := range mistakes[:min(most, len(mistakes))] {
		rows = append(rows, []string{labels[m.actual], labels[m.answer], strconv.Itoa(m.rows)})
	}
	return "The commonest mistakes (--json has the whole confusion matrix):\n" + Table(rows)
}
