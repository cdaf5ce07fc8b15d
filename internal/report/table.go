package report

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"nnc/internal/model"
)

// Table lays out rows of cells, cleaned, with the first column flush left and the others flush right.
func Table(rows [][]string) string { return alignedTable(rows, 0) }

// alignedTable is Table with a choice of the columns that are flush left.
func alignedTable(rows [][]string, flushLeft ...int) string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(Clean(cell)))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			cell = Clean(cell)
			if i > 0 {
				line += "  "
			}
			if padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)); slices.Contains(flushLeft, i) {
				line += cell + padding
			} else {
				line += padding + cell
			}
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

// Number writes a plain decimal with at least so many significant digits, less trailing zeros.
func Number(value float64, digits int) string {
	if value == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
		return strconv.FormatFloat(math.Abs(value), 'f', -1, 64)
	}
	text := strconv.FormatFloat(value, 'f', max(0, digits-1-int(math.Floor(math.Log10(math.Abs(value))))), 64)
	if strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// A Column is one set of figures in a table of metrics.
type Column struct {
	Heading string
	Rows    int
	Metrics model.Metrics
}

// MetricsTable shows the model's metrics side by side, leaving out the columns that have none.
func MetricsTable(m *model.Model, columns ...Column) string {
	rows, metrics := [][]string{{""}, {"rows"}}, leadingMetrics(m)
	for _, metric := range metrics {
		rows = append(rows, []string{metric.Name})
	}
	counted := false
	for _, column := range columns {
		if column.Metrics == nil {
			continue
		}
		counted = counted || column.Rows > 0
		rows[0], rows[1] = append(rows[0], column.Heading), append(rows[1], strconv.Itoa(column.Rows))
		for i, metric := range metrics {
			rows[2+i] = append(rows[2+i], formatFigure(metric, column.Metrics[metric.Name]))
		}
	}
	if !counted {
		rows = append(rows[:1], rows[2:]...)
	}
	return Table(rows)
}

// A class is rare if it has this many times fewer rows than the commonest.
const rarity = 4

// leadingMetrics puts first, when a class is rare, the metrics that ignoring it cannot flatter.
func leadingMetrics(m *model.Model) []model.Metric {
	metrics := m.Metrics()
	if m.Classes == nil || rarity*slices.Min(m.Counts) > slices.Max(m.Counts) {
		return metrics
	}
	rank := map[string]int{"balanced_accuracy": -2, "auc": -1}
	slices.SortStableFunc(metrics, func(a, b model.Metric) int { return rank[a.Name] - rank[b.Name] })
	return metrics
}

func formatFigure(metric model.Metric, figure model.Figure) string {
	switch {
	case !figure.Defined():
		return "-"
	case metric.Name == "mape":
		return strconv.FormatFloat(float64(figure), 'f', 2, 64) + "%"
	case metric.HigherIsBetter || metric.Name == "log_loss":
		return strings.Replace(strconv.FormatFloat(float64(figure), 'f', 4, 64), "-0.0000", "0.0000", 1)
	}
	return Number(float64(figure), 4)
}
