package data

import "math"

// Copy returns a table of its own that holds the given rows, for asking what if a cell were different.
func (t *Table) Copy(rows []int32) *Table {
	c := &Table{Name: t.Name, Columns: t.Columns, Layout: t.Layout, cells: newStore(t.cells.stride), rows: len(rows)}
	cells := make([]float32, 0, len(rows)*t.cells.stride)
	for i, row := range rows {
		cells = append(cells, t.cells.row(int(row))...)
		c.lines = append(c.lines, lineMark{i, t.Line(int(row))})
	}
	c.cells.wrap(cells)
	return c
}

// SetValue is the inverse of Value.
func (t *Table) SetValue(row, column int, value float64) {
	cells, c := t.cells.row(row), &t.Columns[column]
	if cells[column] = float32(value - c.Offset); c.exactAt > 0 && !math.IsNaN(value) {
		storeExact(cells[c.exactAt:], value)
	}
}
