package network

import (
	"fmt"
	"slices"
	"strings"
)

// A Tensor is some parameters in their logical shape, row-major, as PyTorch would hold them.
type Tensor struct {
	Name  string
	Shape []int
	Data  []float32
}

// Prefixed puts a prefix before the names of tensors, and returns them.
func Prefixed(prefix string, tensors []Tensor) []Tensor {
	for i := range tensors {
		tensors[i].Name = prefix + tensors[i].Name
	}
	return tensors
}

// Under returns the tensors whose names have a prefix, without it.
func Under(prefix string, all []Tensor) (tensors []Tensor) {
	for _, tensor := range all {
		if name, ours := strings.CutPrefix(tensor.Name, prefix); ours {
			tensor.Name = name
			tensors = append(tensors, tensor)
		}
	}
	return tensors
}

// tensorShapes lists a network's tensors, without their data.
func (s Spec) tensorShapes() []Tensor {
	var tensors []Tensor
	widths := s.widths()
	for i, units := range widths[1:] {
		tensors = append(tensors,
			Tensor{Name: fmt.Sprintf("layers.%d.weight", i), Shape: []int{units, widths[i]}},
			Tensor{Name: fmt.Sprintf("layers.%d.bias", i), Shape: []int{units}})
	}
	return tensors
}

func (t Tensor) size() int {
	size := 1
	for _, extent := range t.Shape {
		size *= extent
	}
	return size
}

// exchange calls move with each parameter and its place in tensors, which are in tensorShapes' order.
func (n *Network) exchange(tensors []Tensor, move func(parameter, element *float32)) {
	for i := range n.layers {
		l, weights, biases := &n.layers[i], tensors[2*i].Data, tensors[2*i+1].Data
		l.each(func(input, unit int, weight *float32) {
			if input < l.inputs {
				move(weight, &weights[unit*l.inputs+input])
			} else {
				move(weight, &biases[unit])
			}
		})
	}
}

// Tensors returns a copy of the parameters.
func (n *Network) Tensors() []Tensor {
	tensors := n.tensorShapes()
	for i := range tensors {
		tensors[i].Data = make([]float32, tensors[i].size())
	}
	n.exchange(tensors, func(parameter, element *float32) { *element = *parameter })
	return tensors
}

// FromTensors is the inverse of Tensors. It allocates nothing until the tensors are seen to fit the shape.
func FromTensors(s Spec, tensors []Tensor) (*Network, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	wanted := s.tensorShapes()
	if len(tensors) != len(wanted) {
		return nil, fmt.Errorf("the network needs %d tensors, not %d", len(wanted), len(tensors))
	}
	for i, want := range wanted {
		at := slices.IndexFunc(tensors, func(t Tensor) bool { return t.Name == want.Name })
		if at < 0 || !slices.Equal(tensors[at].Shape, want.Shape) || len(tensors[at].Data) != want.size() {
			return nil, fmt.Errorf("there is no tensor %s of shape %v", want.Name, want.Shape)
		}
		wanted[i] = tensors[at]
	}
	n := New(s)
	n.exchange(wanted, func(parameter, element *float32) { *parameter = *element })
	return n, nil
}
