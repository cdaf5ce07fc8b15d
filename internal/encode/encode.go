// Package encode learns from training rows how columns become a network's inputs and targets.
package encode

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"nnc/internal/data"
	"nnc/internal/kernel"
)

// A Feature is how one column becomes network inputs. Its numbers are in the units of a Table's
// cells, that is, less the column's Offset.
type Feature struct {
	Column int `json:"column"`

	// A number or date gives the input (cell - Center) × Scale, with Fill standing for a missing cell.
	Center float32 `json:"center,omitempty"`
	Scale  float32 `json:"scale,omitempty"`
	Fill   float32 `json:"fill,omitempty"`
	Min    float32 `json:"min,omitempty"` // of the training rows
	Max    float32 `json:"max,omitempty"`

	Cycles []Cycle `json:"cycles,omitempty"` // calendar inputs of a date

	// A category gives one input for each of these levels and, if Pooled, one for all the others.
	Levels []int `json:"levels,omitempty"`
	Pooled bool  `json:"pooled,omitempty"`
	// A coded category gives one input instead: the level's place in Levels counted from 1, or 0 for any other.
	Coded bool `json:"coded,omitempty"`

	Flagged bool `json:"flagged,omitempty"` // one more input says that the cell is missing
}

// An Encoder turns a table's rows into network inputs: first the scaled value of every number and
// date, then, feature by feature, the calendar inputs, levels and missing flag, and last the codes.
type Encoder struct {
	Features []Feature

	columns             []data.Column
	center, scale, fill []float32 // by input, for the scaled values; fill is already scaled
	low, high           []float32 // beyond these a value is far outside the training range
	runs                []span
	extras              []extra
	codes               []code
	width               int
}

// A span is neighbouring columns that become neighbouring inputs, and so one vector operation.
type span struct{ column, input, length int }

// An extra is a feature with inputs after the scaled values.
type extra struct {
	*Feature
	first, flag int     // its first input, and its missing flag or -1
	slots       []int32 // of a category: the input for each level, then for an unseen one; or -1
}

// A code is a coded category.
type code struct {
	*Feature
	values []float32 // for each level, then for an unseen one
}

// NewEncoder lays out the inputs of features fitted on a table with these columns.
func NewEncoder(columns []data.Column, features []Feature) (*Encoder, error) {
	e := &Encoder{Features: features, columns: columns}
	for _, f := range features {
		if f.Column < 0 || f.Column >= len(columns) {
			return nil, fmt.Errorf("a feature refers to column %d of %d", f.Column, len(columns))
		}
		c := &columns[f.Column]
		if slices.ContainsFunc(f.Levels, func(level int) bool { return level < 0 || level >= len(c.Levels) }) || f.Coded && c.Kind != data.Category {
			return nil, errors.New("a feature refers to a level that its column lacks")
		}
		if c.Kind != data.Category {
			e.addScaled(f)
		}
	}
	for i := range features {
		if err := e.addExtra(&features[i]); err != nil {
			return nil, err
		}
	}
	e.width += len(e.codes)
	return e, nil
}

func (e *Encoder) addScaled(f Feature) {
	if last := len(e.runs) - 1; last >= 0 && e.runs[last].column+e.runs[last].length == f.Column {
		e.runs[last].length++
	} else {
		e.runs = append(e.runs, span{f.Column, e.width, 1})
	}
	margin := f.Max - f.Min
	if f.Scale == 0 {
		margin = float32(math.Inf(1)) // no value of it changes the answer
	}
	e.center, e.scale = append(e.center, f.Center), append(e.scale, f.Scale)
	e.fill = append(e.fill, (f.Fill-f.Center)*f.Scale)
	e.low, e.high = append(e.low, f.Min-margin), append(e.high, f.Max+margin)
	e.width++
}

func (e *Encoder) addExtra(f *Feature) error {
	x := extra{Feature: f, first: e.width, flag: -1}
	for _, cycle := range f.Cycles {
		if cycle.inputs() == nil {
			return fmt.Errorf("unknown calendar cycle %q", cycle)
		}
		e.width += len(cycle.inputs())
	}
	if c := &e.columns[f.Column]; f.Coded {
		values := make([]float32, len(c.Levels)+1)
		for i, level := range f.Levels {
			values[level] = float32(i + 1)
		}
		e.codes = append(e.codes, code{f, values})
	} else if c.Kind == data.Category {
		other := int32(-1)
		if f.Pooled {
			other = int32(e.width + len(f.Levels))
		}
		x.slots = slices.Repeat([]int32{other}, len(c.Levels)+1)
		for _, level := range f.Levels {
			x.slots[level] = int32(e.width)
			e.width++
		}
		e.width = max(e.width, int(other)+1)
	}
	if f.Flagged {
		x.flag = e.width
		e.width++
	}
	if e.width > x.first {
		e.extras = append(e.extras, x)
	}
	return nil
}

// Width is the number of inputs.
func (e *Encoder) Width() int { return e.width }

// Numbers is how many of the inputs, from the first, are scaled values.
func (e *Encoder) Numbers() int { return len(e.center) }

// Codes has, for each of the last inputs, the number of values that its code can take.
func (e *Encoder) Codes() (counts []int) {
	for _, c := range e.codes {
		counts = append(counts, len(c.Levels)+1)
	}
	return counts
}

// Encode writes the inputs for a row of the table, which must have the columns that the encoder was
// fitted on. It allocates nothing and may be called from many goroutines.
func (e *Encoder) Encode(t *data.Table, row int, inputs []float32) {
	cells := t.Row(row)
	for _, run := range e.runs {
		from, to := run.input, run.input+run.length
		kernel.Rescale(inputs[from:to], cells[run.column:run.column+run.length], e.center[from:to], e.scale[from:to], e.fill[from:to])
	}
	if len(e.center) == e.width {
		return
	}
	clear(inputs[len(e.center):e.width])
	for i, c := range e.codes {
		if cell := cells[c.Column]; !isMissing(cell) {
			inputs[e.width-len(e.codes)+i] = c.values[min(int(cell), len(c.values)-1)]
		}
	}
	for i := range e.extras {
		x := &e.extras[i]
		switch cell := cells[x.Column]; {
		case isMissing(cell):
			if x.flag >= 0 {
				inputs[x.flag] = 1
			}
		case x.slots != nil:
			if slot := x.slots[min(int(cell), len(x.slots)-1)]; slot >= 0 {
				inputs[slot] = 1
			}
		case len(x.Cycles) > 0:
			encodeCalendar(x.Cycles, t.Value(row, x.Column), inputs[x.first:])
		}
	}
}

func isMissing(cell float32) bool { return cell != cell } // only NaN differs from itself

// An Input describes one network input as (value - Center) × Scale, the value in the file's units.
type Input struct {
	Name          string
	Center, Scale float64
}

// Inputs describes the inputs in order.
func (e *Encoder) Inputs() []Input {
	inputs := make([]Input, 0, e.width)
	for _, f := range e.Features {
		if c := &e.columns[f.Column]; c.Kind != data.Category {
			inputs = append(inputs, Input{c.Name, float64(f.Center) + c.Offset, float64(f.Scale)})
		}
	}
	for _, x := range e.extras {
		c := &e.columns[x.Column]
		add := func(suffix string) { inputs = append(inputs, Input{Name: c.Name + suffix, Scale: 1}) }
		for _, cycle := range x.Cycles {
			for _, name := range cycle.inputs() {
				add(":" + name)
			}
		}
		for _, level := range x.Levels[:min(len(x.Levels), len(x.slots))] { // none, for a code
			add("=" + c.Levels[level])
		}
		if x.Pooled {
			add(":other")
		}
		if x.Flagged {
			add(":missing")
		}
	}
	for _, c := range e.codes {
		inputs = append(inputs, Input{Name: e.columns[c.Column].Name + ":code", Scale: 1})
	}
	return inputs
}

// An Outlier is a value further outside its column's training range than that range is wide.
type Outlier struct {
	Column, Line    int
	Value, Min, Max float64
}

// Outlier returns the first such value in a row, or nil.
func (e *Encoder) Outlier(t *data.Table, row int) *Outlier {
	cells := t.Row(row)
	for _, run := range e.runs {
		values := cells[run.column : run.column+run.length]
		low, high := e.low[run.input:][:len(values)], e.high[run.input:][:len(values)]
		for i, value := range values {
			if value < low[i] || value > high[i] {
				column := run.column + i
				f := e.Features[slices.IndexFunc(e.Features, func(f Feature) bool { return f.Column == column })]
				offset := e.columns[column].Offset
				return &Outlier{column, t.Line(row), t.Value(row, column), float64(f.Min) + offset, float64(f.Max) + offset}
			}
		}
	}
	return nil
}
