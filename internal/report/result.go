package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nnc/internal/engine"
	"nnc/internal/kernel"
	"nnc/internal/model"
	"nnc/internal/network"
)

// Result shows what train or perceptron found.
func (t *Terminal) Result(r *engine.Result) error {
	t.ClearBar()
	if !t.Quiet {
		if t.width > 0 && r.Equation == nil {
			fmt.Fprint(t.Err, learningCurve(r.Run.History, r.Model.Expansion != nil, t.width))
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
	validated := r.Rows.Validation + r.Rows.OutOfFold
	text += MetricsTable(r.Model,
		Column{"train", r.Rows.Train, r.Metrics.Train}, Column{"validation", validated, r.Metrics.Validation},
		Column{"test", r.Rows.Test, r.Metrics.Test}, Column{"baseline", r.Outcomes.Rows, r.Baseline},
	) + legend(r.Model)
	if r.Rows.TrainScored < r.Rows.Train {
		text += fmt.Sprintf("The training figures are from a sample of %d rows.\n", r.Rows.TrainScored)
	}
	if r.Rows.OutOfFold > 0 {
		text += "Validation is out of fold: networks answer the training rows they left out.\n"
	}
	if r.Refitted {
		text += "These figures are from before the refit on all rows.\n"
	}
	return t.Print(text + thresholdHint(r.Model, r.Metrics.Test) + describeRuling(&r.Ruling))
}

func describeRuling(r *engine.Ruling) (text string) {
	for _, verdict := range r.Gates {
		text += verdict.String() + "\n"
	}
	if r.Against != nil {
		text += Clean(r.Against.String()) + "\n"
	}
	if text == "" {
		return ""
	}
	return "\n" + text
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

// thresholdHint explains the low recall of a rare class, which a calibrated model seldom finds
// likelier than not. At a threshold of the class's share, balanced accuracy is at its highest.
func thresholdHint(m *model.Model, figures model.Metrics) string {
	recall, scored := figures["recall"]
	if !m.Binary() || m.IsThreshold() || m.Threshold != 0.5 || m.Settings["class_weight"] == "balanced" ||
		!scored || !(recall < 0.5) || rarity*m.Counts[m.Positive] > slices.Max(m.Counts) {
		return ""
	}
	share := float64(m.Counts[m.Positive]) / float64(m.Counts[0]+m.Counts[1])
	return fmt.Sprintf("%q is rare: --threshold %s finds more of it, with more false alarms.\n", m.Classes.Labels[m.Positive], Number(share, 2))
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
	text := MetricsTable(s.Model, columns...) + legend(s.Model) + thresholdHint(s.Model, s.Metrics)
	if s.Confusion != nil {
		text += "\n" + confusion(s.Labels, s.Confusion, t.outWidth)
	}
	return t.Print(text + describeRuling(&s.Ruling))
}

// confusion shows the whole matrix if it can be read, and else its largest mistakes.
func confusion(labels []string, counts [][]int, width int) string {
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
	if matrix := Table(rows); fits(matrix, width) {
		return matrix
	}
	return commonMistakes(labels, counts, mostMistakes)
}

func commonMistakes(labels []string, counts [][]int, most int) string {
	rows := append([][]string{{"actual", "predicted", "rows"}}, largestMistakes(labels, counts, most)...)
	return "The commonest mistakes (--json has the whole confusion matrix):\n" + Table(rows)
}
