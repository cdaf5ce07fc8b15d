package data

import (
	"bytes"
	"math"

	"nnc/internal/data/number"
)

// value reads a cell of a column of numbers or dates. One that cannot be read
// is missing for now: the evidence it leaves decides what that means.
func (p *parser) value(column int, cell []byte, row []float32) error {
	plan, e := &p.plans[column], &p.evidence[column]
	row[column] = missingCell
	if p.rules.missing.has(cell) {
		e.missing++
		return nil
	}
	var valid bool
	value := math.NaN()
	if plan.kind == Number {
		cell = plan.withoutUnit(cell)
		r := number.Read(cell)
		if valid = r.Valid(); valid {
			e.observeNumber(r, cell, p.line, 1)
			// Until a cell has settled the mark, ScanRun must leave such cells to be looked at here.
			if value = r.Under(plan.mark); e.ownMark() == plan.mark {
				if p.tallies[column].QuotedMark = plan.mark; byte(plan.mark) != p.shape.delimiter {
					p.tallies[column].Mark = plan.mark
				}
			}
		}
	} else {
		r := plan.dates.Read(cell)
		if valid = r.Valid(); valid {
			e.observeDate(r, cell, p.line, 1)
			value = r.Under(plan.dates.Order)
		}
	}
	if !valid {
		e.observe(&p.rules, cell, p.line, 1)
	}
	if math.IsNaN(value) || math.IsInf(value, 0) {
		if p.final && !p.rules.missing.isNone(cell) {
			return p.unreadable(column, example{p.line, excerpt(cell)}, cell)
		}
		return nil
	}
	p.tallies[column].Add(value)
	if plan.spelled && !e.spell(value, string(cell)) && p.isPlain(plan.field) {
		p.fields[plan.field].run = 1 // there is no more need to see each cell
	}
	row[column] = float32(value - plan.offset)
	if plan.exactAt > 0 {
		storeExact(row[plan.exactAt:], value)
	}
	return nil
}

func (p *plan) withoutUnit(cell []byte) []byte {
	if p.unit == "" || string(number.Unit(cell)) != p.unit {
		return cell
	}
	return bytes.TrimSpace(cell[:len(cell)-len(p.unit)])
}

// text reads a cell of a column with too many different texts to list.
func (p *parser) text(column int, cell []byte) float32 {
	if p.rules.missing.has(cell) {
		p.evidence[column].missing++
		return missingCell
	}
	p.evidence[column].observe(&p.rules, cell, p.line, 1)
	p.key = levelKey(p.key, cell)
	return math.Float32frombits(labelWord(p.key))
}

// label reads a cell of a column of categories: as its level if the plan is
// final, else as its number in the column's dictionary.
func (p *parser) label(column int, cell []byte) float32 {
	cache := &p.labels[column]
	slot := cache.find(cell)
	if !slot.taken {
		code, keep := p.newLabel(column, bytes.TrimSpace(cell))
		if !keep {
			return code
		}
		cache.take(slot, cell, code, p.line)
	}
	slot.rows++
	return slot.cell
}

// newLabel also says whether the answer is one to keep: endless new labels must not fill the memory.
func (p *parser) newLabel(column int, cell []byte) (code float32, keep bool) {
	if p.rules.missing.has(cell) {
		return missingCell, true
	}
	if !p.final {
		i, ok := p.dictionaries[column].code(string(cell))
		return float32(i), ok
	}
	p.key = levelKey(p.key, cell)
	if i, ok := p.known[column][string(p.key)]; ok {
		return float32(i), true
	}
	p.evidence[column].unseen++
	return float32(len(p.columns[column].Levels)), false
}
