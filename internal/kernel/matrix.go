package kernel

// Unit is the number of floats that rows are padded to: one cache line, and the widest vector.
const Unit = 16

// PanelWidth is the most columns in a panel: the width of the widest tile.
const PanelWidth = 64

// Padded rounds n up to whole units.
func Padded(n int) int { return (n + Unit - 1) &^ (Unit - 1) }

// A Matrix is a row-major view: element (i, j) is Data[i*Stride+j].
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// NewMatrix returns a zero matrix with padded rows.
func NewMatrix(rows, cols int) Matrix { return new(Arena).Matrix(rows, cols) }

// Row returns row i, without its padding.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Slice returns rows from to to-1.
func (m Matrix) Slice(from, to int) Matrix {
	return Matrix{m.Data[from*m.Stride:], to - from, m.Cols, m.Stride}
}

// Columns returns columns from to to-1.
func (m Matrix) Columns(from, to int) Matrix {
	return Matrix{m.Data[from:], m.Rows, to - from, m.Stride}
}

// Flat returns the rows end to end, with whatever lies between them.
func (m Matrix) Flat() []float32 { return m.Data[:m.Rows*m.Stride] }

// paddedRow returns row i with its padding.
func (m Matrix) paddedRow(i int) []float32 { return m.Data[i*m.Stride:][:Padded(m.Cols)] }

// mustHold panics unless the data reaches over so many padded rows. Assembly checks no bounds itself.
func (m *Matrix) mustHold(rows, cols int) { _ = m.Data[(rows-1)*m.Stride+Padded(cols)-1] }

// Panels is a matrix cut into bands of Width columns, each stored row-major, Step floats after the
// last. A tile that walks down a panel reads memory in order.
type Panels struct {
	Data        []float32
	Rows, Cols  int
	Width, Step int
}

// ShapePanels lays out a matrix in panels of the given width, and leaves Data for the caller to fill in.
// Kernels take rows in twos and fours, so each panel has zero rows up to a multiple of four.
func ShapePanels(rows, cols, width int) Panels {
	return Panels{Rows: rows, Cols: cols, Width: width, Step: (rows + 3) &^ 3 * width}
}

// EvenWidth is the narrowest width that cuts cols columns into the fewest panels.
func EvenWidth(cols int) int {
	count := (cols + PanelWidth - 1) / PanelWidth
	return Padded((cols + count - 1) / count)
}

// Count is the number of panels.
func (p *Panels) Count() int { return (p.Cols + p.Width - 1) / p.Width }

// Size is the length that Data needs.
func (p *Panels) Size() int { return p.Count() * p.Step }

// Panel returns panel i. The last may have fewer columns than the rest.
func (p *Panels) Panel(i int) Matrix {
	return Matrix{p.Data[i*p.Step:], p.Rows, min(p.Width, p.Cols-i*p.Width), p.Width}
}
