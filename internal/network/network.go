package network

import (
	"math"

	"nnc/internal/kernel"
	"nnc/internal/random"
)

// A Network is a shape and its weights.
type Network struct {
	Spec
	layers []layer
	// memory holds all parameters, in the kernels' layout. While the network learns, two moments of
	// each follow, gap and 2·gap floats further on.
	memory []float32
	size   int
	gap    int
}

type layer struct {
	inputs, units int
	weights       kernel.Panels
}

func weightShape(inputs, units int) kernel.Panels {
	return kernel.ShapePanels(inputs+1, units, kernel.EvenWidth(units))
}

// New returns a network of a valid shape, with all weights zero.
func New(s Spec) *Network {
	n := &Network{Spec: s}
	widths := s.widths()
	for i, units := range widths[1:] {
		l := layer{widths[i], units, weightShape(widths[i], units)}
		n.layers = append(n.layers, l)
		n.size += l.weights.Size()
	}
	n.moveTo(new(kernel.Arena).Floats(n.size))
	return n
}

// Clone returns a network with the same weights, and none of an optimizer's state.
func (n *Network) Clone() *Network {
	clone := New(n.Spec)
	copy(clone.Weights(), n.Weights())
	return clone
}

// moveTo copies the parameters to the start of memory, and keeps them there.
func (n *Network) moveTo(memory []float32) {
	copy(memory, n.Weights())
	n.memory = memory
	for i := range n.layers {
		w := &n.layers[i].weights
		w.Data, memory = memory, memory[w.Size():]
	}
}

// addMoments makes room for an optimizer's state, all zero.
func (n *Network) addMoments(arena *kernel.Arena) {
	// Arrays a whole number of pages apart would compete for the same cache sets.
	const page, stagger = 1024, 21 * kernel.Unit
	n.gap = (n.size+page-1)/page*page + stagger
	n.moveTo(arena.Floats(3 * n.gap))
}

// Weights returns all parameters, in an order that depends on the shape alone. Copying one network's
// over another's of the same shape makes them equal.
func (n *Network) Weights() []float32 { return n.memory[:min(n.size, len(n.memory))] }

// each visits the weight from every input, and then from the constant 1, to every unit.
func (l *layer) each(visit func(input, unit int, weight *float32)) {
	for p := range l.weights.Count() {
		panel := l.weights.Panel(p)
		for input := range panel.Rows() {
			row := panel.Row(input)
			for j := range row {
				visit(input, p*l.weights.Width+j, &row[j])
			}
		}
	}
}

// An Init is a way to draw a layer's first weights.
type Init string

// The ways to start.
const (
	He     Init = "he"      // normal, with variance 2 / fan-in
	Xavier Init = "xavier"  // uniform, with variance 2 / (fan-in + fan-out)
	FanOut Init = "fan_out" // uniform in ±0.5 / √fan-out
)

// Initialize draws the weights, multiplied by gain, and sets the biases to zero.
func (n *Network) Initialize(scheme Init, gain float64, seed uint64) {
	for i := range n.layers {
		l := &n.layers[i]
		stream := random.Key(seed).For(i).Stream()
		uniform := func() float64 { return 2*stream.Float64() - 1 }
		draw, scale := stream.NormFloat64, math.Sqrt(2/float64(l.inputs))
		switch scheme {
		case Xavier:
			draw, scale = uniform, math.Sqrt(6/float64(l.inputs+l.units))
		case FanOut:
			draw, scale = uniform, 0.5/math.Sqrt(float64(l.units))
		}
		l.each(func(input, _ int, weight *float32) {
			*weight = 0
			if input < l.inputs {
				*weight = float32(gain * scale * draw())
			}
		})
	}
}
