package model

import (
	"fmt"

	"nnc/internal/data"
	"nnc/internal/expand"
	"nnc/internal/kernel"
	"nnc/internal/network"
)

// A Predictor runs a model on rows. Each goroutine needs its own.
type Predictor struct {
	model                  *Model
	expander               *expand.Expander     // nil without an expansion
	members                []*network.Predictor // neighbours of one shape share theirs
	inputs, outputs, other kernel.Matrix
}

// NewPredictor prepares to predict with the given kernels.
func (m *Model) NewPredictor(k *kernel.Set) *Predictor {
	p := &Predictor{model: m}
	if m.Expansion != nil {
		p.expander = m.Expansion.NewExpander(k)
	}
	for i, member := range m.Members {
		if i > 0 && member.Spec.Equal(m.Members[i-1].Spec) {
			p.members = append(p.members, p.members[i-1])
		} else {
			p.members = append(p.members, member.Network.NewPredictor(k))
		}
	}
	return p
}

// Each calls visit with the outputs for each of the rows in turn, or for every row of the table if
// rows is nil. The outputs are one for each target or class, and valid until visit returns;
// Target.Decode and Model.Class turn them into answers.
func (p *Predictor) Each(t *data.Table, rows []int32, visit func(i int, outputs []float32)) error {
	count, rowAt := len(rows), func(i int) int { return int(rows[i]) }
	if rows == nil {
		count, rowAt = t.Len(), func(i int) int { return i }
	}
	p.reserve(min(count, network.BlockRows))
	threshold, pair := p.model.IsThreshold(), [2]float32{}
	for first := 0; first < count; first += network.BlockRows {
		n := min(network.BlockRows, count-first)
		for i := range n {
			p.model.Encoder.Encode(t, rowAt(first+i), p.inputs.Row(i))
		}
		if p.expander != nil {
			p.expander.Expand(p.inputs.Slice(0, n))
		}
		p.blend(n)
		for i := range n {
			outputs := p.outputs.Row(i)
			if !finite(outputs) {
				return &NotFiniteError{t.Name, t.Line(rowAt(first + i))}
			}
			if threshold {
				pair[p.model.Positive], pair[1-p.model.Positive] = outputs[0], 1-outputs[0]
				outputs = pair[:]
			}
			visit(first+i, outputs)
		}
	}
	return nil
}

func (p *Predictor) reserve(rows int) {
	if spec := p.model.Members[0].Spec; p.inputs.Rows < rows {
		p.inputs, p.outputs, p.other = kernel.NewMatrix(rows, spec.Inputs), kernel.NewMatrix(rows, spec.Outputs), kernel.NewMatrix(rows, spec.Outputs)
	}
}

// blend leaves the weighted sum of the members' outputs for the first n inputs in p.outputs.
func (p *Predictor) blend(n int) {
	inputs, sum := p.inputs.Slice(0, n), p.outputs.Slice(0, n)
	if len(p.members) == 1 {
		p.members[0].Predict(inputs, sum)
		return
	}
	clear(sum.Flat())
	for m, member := range p.members {
		member.Switch(p.model.Members[m].Network)
		member.Predict(inputs, p.other.Slice(0, n))
		for i := range n {
			row := sum.Row(i)
			for j, output := range p.other.Row(i) {
				row[j] += p.model.Members[m].Weight * output
			}
		}
	}
}

func finite(values []float32) bool {
	var zero float32
	for _, value := range values {
		zero += value * 0 // NaN for NaN and for infinity
	}
	return zero == 0
}

// A NotFiniteError says that the network overflowed on a row.
type NotFiniteError struct {
	File string
	Line int
}

func (e *NotFiniteError) Error() string {
	const text = "the values are too large for this model: its answer is not a finite number"
	if e.File == "" {
		return text
	}
	return fmt.Sprintf("%s, line %d: %s", e.File, e.Line, text)
}

// Class picks the answer from a row's outputs.
func (m *Model) Class(outputs []float32) int {
	if len(outputs) == 2 {
		if probability(outputs, m.Positive) >= m.Threshold {
			return m.Positive
		}
		return 1 - m.Positive
	}
	best := 0
	for class, output := range outputs {
		if output > outputs[best] {
			best = class
		}
	}
	return best
}

// probability divides by the sum, which for sigmoid outputs is not 1.
func probability(outputs []float32, class int) float64 {
	var sum float64
	for _, output := range outputs {
		sum += float64(output)
	}
	if sum == 0 {
		return 1 / float64(len(outputs))
	}
	return float64(outputs[class]) / sum
}
