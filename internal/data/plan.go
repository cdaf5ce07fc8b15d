package data

import (
	"math"

	"nnc/internal/data/date"
	"nnc/internal/data/number"
	"nnc/internal/kernel/decimal"
)

// A plan is how a pass reads one column. Plans start as guesses from a file's
// first rows. If the evidence of a pass overturns one, the file is read again,
// so the result is that of the whole column and most files are read once.
type plan struct {
	field   int // in the file, or -1 if the column is not read
	kind    Kind
	mark    number.Mark
	dates   date.Format
	unit    string
	offset  float64
	exact   bool // keep the float64 values too
	exactAt int

	given    bool // the kind is the user's or the model's
	examined bool // the kind follows from all the different cells: it stays
	crowded  bool // it has more than MaxLevels different cells
	wanted   bool // named as a target or a feature
	spelled  bool // a target, whose numbers may be labels
	matters  bool // a fault in it is an error
}

// revise brings the plans into line with a pass's evidence, and reports whether
// that pass read every cell as they now say.
func (p *pass) revise(cells *store) (right bool) {
	right = true
	for column := range p.plans {
		plan := &p.plans[column]
		if kind := p.judgeKind(column, cells); kind != plan.kind {
			plan.kind, right = kind, false
		}
	}
	fileMark := p.fileMark()
	for column := range p.plans {
		plan, e := &p.plans[column], &p.evidence[column]
		switch plan.kind {
		case Number:
			mark := p.markFor(column, fileMark)
			right = right && (mark == plan.mark || !e.hasMarks())
			plan.mark = mark
			if needsExact(&p.tallies[column]) && !plan.exact {
				plan.exact, right = true, false
			}
		case Date:
			order := p.orderFor(column)
			right = right && (order == plan.dates.Order || !e.eitherOrder.seen() && plan.dates.Order == date.NoOrder) && plan.exact
			plan.dates.Order, plan.exact = order, true
		}
	}
	return right
}

// judgeKind is the kind to read a column as, given what it was just read as.
func (p *pass) judgeKind(column int, cells *store) Kind {
	plan, e := &p.plans[column], &p.evidence[column]
	switch {
	case plan.kind == Category && p.dictionaries[column].full:
		if p.options.Schema != nil {
			return Category // and a fault
		}
		plan.crowded = true
		return Text
	case plan.given || plan.examined:
		return plan.kind
	case isValued(plan.kind):
		if own, strays := e.split(plan.kind); areFew(strays.rows, own.rows) {
			return plan.kind
		}
		return Category
	}
	for _, kind := range []Kind{Number, Date} {
		if e.isMostly(kind) {
			plan.examined, plan.unit = true, ""
			return kind
		}
	}
	if plan.unit = e.usualUnit(); plan.unit != "" {
		plan.examined = true
		return Number
	}
	if plan.kind == Text && !plan.crowded && !isFreeText(countDistinct(cells, p.rows, column), p.rows) {
		return Category
	}
	return plan.kind
}

// mostLabels is the most different numbers that may still be a set of labels.
const mostLabels = 20

// usualUnit is the unit of a column of measures such as 5 kg, or "".
func (e *evidence) usualUnit() string {
	for unit, own := range e.units {
		if len(e.units) <= mostUnits && own.spellings > mostLabels && (e.texts.rows+e.dates.rows-own.rows)*9 <= own.rows {
			return unit // no other can have so many
		}
	}
	return ""
}

func areFew(strays, own int) bool {
	return strays == 0 || strays <= max(2, own/50) && strays*2 <= own
}

// isMostly reports whether a column is of numbers or dates with some faults,
// rather than of labels, like 0, 1, 2, 3+, of which some are numbers.
func (e *evidence) isMostly(kind Kind) bool {
	own, strays := e.split(kind)
	onlyMarks := strays.rows == e.texts.rows && len(e.words) <= fewTexts
	return own.rows > 0 && (areFew(strays.rows, own.rows) || kind == Number && strays.rows == e.infinite.rows ||
		own.spellings > mostLabels && (strays.rows*9 <= own.rows || onlyMarks))
}

// isFreeText reports whether labels repeat too seldom to learn from.
func isFreeText(levels, rows int) bool {
	return levels > MaxLevels || levels >= 20 && levels*2 > rows || levels >= 5 && levels == rows
}

// countDistinct counts a column's different cells, as far as MaxLevels+1.
func countDistinct(cells *store, rows, column int) int {
	seen := make(map[float32]struct{}, min(rows, MaxLevels+1))
	for i := 0; i < rows && len(seen) <= MaxLevels; i++ {
		if cell := cells.row(i)[column]; !math.IsNaN(float64(cell)) {
			seen[cell] = struct{}{}
		}
	}
	return len(seen)
}

// needsExact reports whether float32 would lose digits that tell values apart.
func needsExact(t *decimal.Tally) bool {
	size, spread := max(-t.Min, t.Max), t.Max-t.Min
	return size >= wholeLimit || spread > 0 && spread*4096 < size
}

// A fileMark is the decimal marks that a file's columns settle for themselves.
type fileMark struct{ point, comma bool }

func (p *pass) fileMark() (marks fileMark) {
	for column, plan := range p.plans {
		if plan.kind == Number {
			own := p.evidence[column].ownMark()
			marks.point, marks.comma = marks.point || own == number.Point, marks.comma || own == number.Comma
		}
	}
	return marks
}

// markFor is a column's decimal mark, or NoMark if only the user can tell.
func (p *pass) markFor(column int, others fileMark) number.Mark {
	own, trainedOnComma, semicolons := p.evidence[column].ownMark(), p.columns[column].DecimalComma, p.shape.delimiter == ';'
	switch {
	case own != number.NoMark:
		return own
	case p.rules.mark != number.NoMark:
		return p.rules.mark
	case others.point && others.comma:
		return number.NoMark
	case others.point:
		return number.Point
	case others.comma, trainedOnComma && semicolons:
		return number.Comma
	case trainedOnComma, semicolons:
		return number.NoMark
	}
	return number.Point
}

// orderFor is a column's order of day and month, or NoOrder if none is needed
// or only the user can tell.
func (p *pass) orderFor(column int) date.Order {
	e := &p.evidence[column]
	fitting := e.orders()
	stored, _ := date.ParseFormat(p.columns[column].DateFormat) // if damaged, it is unknown
	switch {
	case p.rules.dates.Order != date.NoOrder:
		return p.rules.dates.Order
	case stored.Order != date.NoOrder && !e.misfit[stored.Order].seen():
		return stored.Order
	case len(fitting) == 1:
		return fitting[0]
	}
	return date.NoOrder
}
