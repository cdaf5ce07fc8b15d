package report

import (
	"slices"
	"strconv"
)

// largestMistakes lists the fullest cells off a confusion matrix's diagonal, as true class, answer and rows.
func largestMistakes(labels []string, counts [][]int, most int) (cells [][]string) {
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
	for _, m := range mistakes[:min(most, len(mistakes))] {
		cells = append(cells, []string{labels[m.actual], labels[m.answer], strconv.Itoa(m.rows)})
	}
	return cells
}
