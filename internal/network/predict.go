package network

import "nnc/internal/kernel"

// A Predictor runs a network forward in float32, on one goroutine, without allocating. It follows the
// network's weights as they change.
type Predictor struct {
	pass   *pass
	losses [BlockRows]float64
}

// NewPredictor returns a predictor on the given kernels.
func (n *Network) NewPredictor(k *kernel.Set) *Predictor {
	var arena kernel.Arena
	shared := make([]operands, len(n.layers))
	for i := range shared {
		l := &n.layers[i]
		shared[i] = operands{layer: l, inputs: slabs(&arena, l.inputs, BlockRows, BlockRows)}
	}
	return &Predictor{pass: newPass(&arena, n, k, "", shared, BlockRows)}
}

// slabs returns room for a layer's inputs and its constant, with rows to spare for Transpose.
func slabs(arena *kernel.Arena, inputs, examples, width int) kernel.Panels {
	p := arena.Panels(kernel.Padded(inputs+1), examples, width)
	p.Rows = inputs + 1
	return p
}

func (p *Predictor) forward(examples int) {
	for i := range p.pass.shared {
		l := &p.pass.shared[i]
		l.forward = l.weights // they move when the network starts to learn
	}
	p.pass.examples = examples
	p.pass.forward()
}

// Predict writes a row of outputs for each row of inputs.
func (p *Predictor) Predict(inputs, outputs kernel.Matrix) {
	for first := 0; first < inputs.Rows; first += BlockRows {
		count := min(BlockRows, inputs.Rows-first)
		for i := range count {
			copy(p.pass.staged.Inputs.Row(i), inputs.Row(first+i))
		}
		p.forward(count)
		for j := range p.pass.net.Outputs {
			for i, y := range p.pass.head.outputs.Row(j)[:count] {
				outputs.Data[(first+i)*outputs.Stride+j] = y
			}
		}
	}
}

// Loss returns the weighted sum of the losses of at most BlockRows examples.
func (p *Predictor) Loss(loss Loss, examples Examples, picks []int32) float64 {
	p.pass.head.loss = loss
	p.pass.staged.fill(examples, picks, 0)
	p.forward(len(picks))
	losses := p.losses[:len(picks)]
	p.pass.judge(1, losses)
	return sum(losses)
}

func sum(values []float64) float64 {
	var total float64
	for _, x := range values {
		total += x
	}
	return total
}
