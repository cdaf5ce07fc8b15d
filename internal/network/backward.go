package network

import "nnc/internal/kernel"

// backward takes the errors in the head down through the layers, and leaves each layer's transposed
// among the shared operands.
func (p *pass) backward(clip float32) {
	last := len(p.shared) - 1
	for j := range p.head.errors.Rows() {
		clear(p.head.errors.Row(j)[p.examples:]) // the kernels carry these along, and must add nothing
	}
	for i := last; i >= 0; i-- {
		l := &p.shared[i]
		for panel, from := 0, 0; from < l.units; panel, from = panel+1, from+l.weights.Width {
			to := min(from+l.weights.Width, l.units)
			errors := p.errorRows(i, from, to).Narrowed(p.examples)
			if p.ahead != nil {
				p.lookDown(i, to)
			}
			if i < last {
				above := &p.shared[i+1]
				p.kernels.Multiply(errors, above.backward.Factor(from), p.own[i+1].errors, p.ahead)
				if g := l.shareGradients; g.Data != nil {
					g.Data = g.Data[p.first/kernel.Unit*g.Stride+from:]
					p.kernels.Dots(g, errors, p.own[i].lifts.From(from))
				}
				p.kernels.Chain(errors.Flat(), p.own[i].slopes.From(from), clip)
			}
			p.publish(i, panel, errors)
		}
	}
}

// errorRows is where some of a layer's errors are kept in float32: in the chunk, unless the layer
// below will read them as they are.
func (p *pass) errorRows(layer, from, to int) kernel.Band {
	switch {
	case layer == len(p.shared)-1:
		return p.head.errors.Slice(from, to)
	case p.shared[layer].feedsBack && !p.shared[layer].half:
		return p.own[layer].errors.Slice(from, to)
	}
	// Transpose and PairRows read on past the last unit.
	clear(p.chunk.Slice(to-from, kernel.Padded(to-from)).Flat())
	return p.chunk.Slice(0, to-from)
}

// publish stores one panel's errors in the forms that the layer's products read.
func (p *pass) publish(layer, panel int, errors kernel.Band) {
	l := &p.shared[layer]
	transposed := l.errors.Panel(panel)
	if !l.half {
		p.kernels.Transpose(transposed.Slice(p.first, p.first), errors)
		return
	}
	if from := panel * l.weights.Width; l.feedsBack {
		p.kernels.PairRows(p.own[layer].errors.From(from/2), errors)
	}
	turned := kernel.NewBand(p.spare, p.examples, errors.Rows(), transposed.Stride())
	p.kernels.Transpose(turned, errors)
	p.kernels.PairRows(transposed.From(p.first/2), turned)
}
