package network

import "nnc/internal/kernel"

// This file says what each product should fetch for the work that follows it. None of it changes a result.

// lookOut comes before a slab, and asks for all that it will write for other threads to read.
func (p *pass) lookOut(nextInputs *kernel.Panels) {
	p.ahead.Clear()
	if p.slab == 0 || p.slab != p.lastSlab+1 {
		kernel.Prefetch(p.shared[0].forward.Panel(0).Flat())
	}
	p.lastSlab = p.slab
	for i := range p.shared[1:] {
		p.ahead.Write(p.shared[i+1].inputs.Panel(p.slab).Flat())
	}
	p.ahead.Write(nextInputs.Panel(p.slab).Flat())
}

// lookOn asks for the examples that this thread is likely to take next.
func (p *pass) lookOn(examples Examples, picks []int32) {
	for _, pick := range picks {
		if memory := examples.Memory(pick); p.ahead != nil {
			p.ahead.ReadLater(memory)
		} else {
			kernel.Prefetch(memory)
		}
	}
}

// lookUp comes before the sums of a layer's units up to end, and asks for the next weights.
func (p *pass) lookUp(layer, panel, end int) {
	switch l := &p.shared[layer]; {
	case end < l.units:
		p.ahead.Read(l.forward.Panel(panel + 1).Flat())
	case layer+1 < len(p.shared):
		p.ahead.Read(p.shared[layer+1].forward.Panel(0).Flat())
	}
	if layer == len(p.shared)-2 { // the errors of the top layers come with hardly any product before them
		p.lookAtErrors(layer, panel)
	}
}

// lookDown comes before the errors of a layer's units up to end. It asks for where they go, and for the
// weights that the next errors need.
func (p *pass) lookDown(layer, end int) {
	l := &p.shared[layer]
	if layer < len(p.shared)-2 {
		p.lookAtErrors(layer, (end-1)/l.weights.Width)
	}
	if end == l.units {
		layer, end = layer-1, 0
	}
	if layer >= 0 && layer+1 < len(p.shared) {
		l = &p.shared[layer]
		p.ahead.ReadRows(&p.shared[layer+1].backward, end, min(end+l.weights.Width, l.units))
	}
}

func (p *pass) lookAtErrors(layer, panel int) {
	l, from, to := &p.shared[layer], p.first, p.first+p.examples
	if l.half {
		from, to = from/2, pairs(to)
	}
	p.ahead.Write(l.errors.Panel(panel).Slice(from, to).Flat())
}

// lookAcross comes before the gradients of a block. It asks for all that their update will touch, and
// for the next block's inputs.
func (p *pass) lookAcross(l *operands, panel, from int, block *kernel.Block, o kernel.Optimizer) {
	p.ahead.Clear()
	weights, to := block.Flat(), from+block.Rows()
	if to < l.inputs.Rows {
		p.ahead.ReadRows(&l.inputs, to, min(to+gradientRows, l.inputs.Rows))
	}
	if l.half {
		p.ahead.Write(l.forward.Panel(panel).From(from / 2)[:len(weights)/2])
		if l.backward.Data != nil {
			p.ahead.Write(l.backward.Panel(panel).From(from)[:len(weights)/2])
		}
		p.ahead.Read(weights)
	} else {
		p.ahead.Write(weights)
	}
	if o.HasFirstMoment() {
		p.ahead.Read(block.Data[block.Gap:][:len(weights)])
	}
	if o.HasSecondMoment() {
		p.ahead.Read(block.Data[2*block.Gap:][:len(weights)])
	}
}
