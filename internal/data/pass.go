package data

import (
	"fmt"
	"math"

	"nnc/internal/data/records"
	"nnc/internal/kernel/decimal"
)

// A pass is one reading of a file's rows under one set of plans.
type pass struct {
	*reader
	// final says that the plans will not be revised: a cell that does not fit is an error at once.
	final bool

	fields       []field
	unread       []int // columns that no field fills
	stride       int
	headerStart  byte // the first byte of a header that starts like a number, or 0
	dictionaries []dictionary
	known        []map[string]int // when final: each column's levels

	// What the pass found.
	rows     int
	asides   asides
	evidence []evidence
	tallies  []decimal.Tally
}

func (r *reader) newPass(final bool) *pass {
	n := len(r.plans)
	p := &pass{
		reader: r, final: final, stride: n, fields: make([]field, len(r.shape.names)),
		dictionaries: make([]dictionary, n), known: make([]map[string]int, n),
		evidence: make([]evidence, n), tallies: make([]decimal.Tally, n),
	}
	for f := range p.fields {
		p.fields[f].column = -1
	}
	for _, f := range r.keptFields {
		p.fields[f].kept = true
	}
	for column := range r.plans {
		plan := &r.plans[column]
		p.tallies[column], plan.exactAt = decimal.NewTally(), 0
		if plan.field < 0 {
			p.unread = append(p.unread, column)
			continue
		}
		p.fields[plan.field].column = column
		if plan.exact && isValued(plan.kind) {
			plan.exactAt, p.stride = p.stride, p.stride+2
		}
		if final && plan.kind == Category {
			p.known[column] = levelIndex(r.columns[column].Levels)
		}
	}
	p.findRuns()
	p.findLabelRuns()
	if header := r.shape.header; len(header) > 0 && len(header[0]) > 0 {
		p.headerStart = header[0][0]
	}
	return p
}

// findRuns marks the stretches of plain number columns. The last field, which
// ends differently, is a run of its own.
func (p *pass) findRuns() {
	for f := len(p.fields) - 1; f >= 0; f-- {
		field := &p.fields[f]
		if !p.isPlain(f) || p.plans[field.column].spelled {
			continue
		}
		if field.run = 1; f+2 < len(p.fields) && p.fields[f+1].column == field.column+1 {
			field.run += p.fields[f+1].run
		}
	}
}

// findLabelRuns marks the stretches of category columns that end in one delimiter each.
func (p *pass) findLabelRuns() {
	for f := len(p.fields) - 2; f >= 0 && p.shape.delimiter != records.Spaces; f-- {
		if field := &p.fields[f]; field.column >= 0 && !field.kept && p.plans[field.column].kind == Category {
			if field.labels = 1; p.fields[f+1].column == field.column+1 {
				field.labels += p.fields[f+1].labels
			}
		}
	}
}

func (p *pass) isPlain(f int) bool {
	field := p.fields[f]
	return field.column >= 0 && !field.kept && len(p.rules.missing.numbers) == 0 &&
		p.plans[field.column].kind == Number && !p.plans[field.column].exact
}

// count adds a block to the totals.
func (p *pass) count(b *block) error {
	b.firstRow, p.rows = p.rows, p.rows+b.rows
	p.asides.merge(&b.asides)
	for column, sum := range b.sums {
		p.tallies[column].Sum += sum
	}
	if p.asides[blankRow].count > p.rows+MaxBlankRows {
		return fmt.Errorf("%s has over %d blank rows, which is the limit", p.name, MaxBlankRows)
	}
	return nil
}

// gather adds what one thread saw.
func (p *pass) gather(parser *parser) {
	for column := range p.plans {
		p.evidence[column].merge(&parser.evidence[column])
		total, part := &p.tallies[column], &parser.tallies[column]
		total.Min, total.Max, total.Count = min(total.Min, part.Min), max(total.Max, part.Max), total.Count+part.Count
		p.evidence[column].missing += int(part.Blanks)
		for _, slot := range parser.labels[column].slots {
			switch {
			case math.IsNaN(float64(slot.cell)):
				p.evidence[column].missing += slot.rows
			case slot.taken && !p.final:
				s := &p.dictionaries[column].spellings[int(slot.cell)]
				s.rows, s.line = s.rows+slot.rows, min(s.line, slot.line)
			}
		}
	}
}

// completeEvidence adds what the quick paths did not stop to note.
func (p *pass) completeEvidence() {
	for column, plan := range p.plans {
		e, tally := &p.evidence[column], &p.tallies[column]
		for _, s := range p.dictionaries[column].spellings {
			e.observe(&p.rules, []byte(s.text), s.line, s.rows)
		}
		if plan.field < 0 {
			e.missing = p.rows
		} else if plan.kind == Number {
			e.numbers.rows = p.rows - e.missing - e.nones - e.dates.rows - e.texts.rows
			if int(tally.Count) < e.numbers.rows { // the rest were zeros
				tally.Min, tally.Max = min(tally.Min, 0), max(tally.Max, 0)
			}
		}
	}
}
