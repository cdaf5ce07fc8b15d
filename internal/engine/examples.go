package engine

import (
	"nnc/internal/data"
	"nnc/internal/kernel"
	"nnc/internal/model"
	"nnc/internal/network"
)

// examples encode rows of a table as training asks for them, so the data is never copied.
type examples struct {
	table   *data.Table
	rows    []int32
	encoder *data.Encoder
	targets []scaledCell // for regression
	classes []int32      // for classification, by example
	on, off float32      // the target of a row's own class, and of the others
}

// A scaledCell is a data.Target in the units and precision of the table's cells.
type scaledCell struct {
	column        int
	center, scale float64
}

// Examples offers rows of the table for training the model's networks. It is nil if there are none.
func (j *Job) Examples(m *model.Model, t *data.Table, rows []int32) network.Examples {
	if len(rows) == 0 {
		return nil
	}
	e := &examples{table: t, rows: rows, encoder: m.Encoder, on: 1}
	for _, target := range m.Targets {
		e.targets = append(e.targets, scaledCell{target.Column, target.Center - t.Columns[target.Column].Offset, target.Scale})
	}
	if m.Classes != nil {
		e.classes = m.Classes.Of(t, rows)
	}
	// A sigmoid only approaches 0 and 1, and squared error would chase them without end.
	if s := j.Settings; s.OutputActivation == string(kernel.Sigmoid) && s.Loss != string(network.CrossEntropy) {
		e.on, e.off = 0.99, 0.01
	}
	return e
}

func (e *examples) Len() int { return len(e.rows) }

func (e *examples) Memory(pick int32) []float32 { return e.table.Row(int(e.rows[pick])) }

func (e *examples) Fill(picks []int32, into network.Batch) {
	// Shuffled rows miss the cache. Look them all up at once, and fetch about a kilobyte ahead.
	var rows [network.BlockRows]int
	for i, pick := range picks {
		rows[i] = int(e.rows[pick])
	}
	ahead := min(8, 1+256/len(e.table.Columns))
	for _, row := range rows[:min(ahead, len(picks))] {
		kernel.Prefetch(e.table.Row(row))
	}
	for i, pick := range picks {
		if i+ahead < len(picks) {
			kernel.Prefetch(e.table.Row(rows[i+ahead]))
		}
		e.encoder.Encode(e.table, rows[i], into.Inputs.Row(i))
		targets := into.Targets.Row(i)
		if e.classes != nil {
			for class := range targets {
				targets[class] = e.off
			}
			targets[e.classes[pick]] = e.on
			continue
		}
		cells := e.table.Row(rows[i])
		for k, target := range e.targets {
			targets[k] = float32((float64(cells[target.column]) - target.center) * target.scale)
		}
	}
}
