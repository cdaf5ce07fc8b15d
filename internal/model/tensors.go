package model

import (
	"fmt"
	"strconv"

	"nnc/internal/network"
)

const expansionPrefix = "expansion."

func memberPrefix(member int) string { return "members." + strconv.Itoa(member) + "." }

// Tensors returns all of a model that its JSON leaves out.
func (m *Model) Tensors() (all []network.Tensor) {
	if m.Expansion != nil {
		all = network.Prefixed(expansionPrefix, m.Expansion.Tensors())
	}
	for i, member := range m.Members {
		all = append(all, network.Prefixed(memberPrefix(i), member.Network.Tensors())...)
	}
	return all
}

// SetTensors completes a decoded and prepared model. It allocates no more than the tensors hold.
func (m *Model) SetTensors(all []network.Tensor) (err error) {
	if m.Expansion != nil {
		if err := m.Expansion.SetTensors(network.Under(expansionPrefix, all)); err != nil {
			return err
		}
	}
	for i := range m.Members {
		member := &m.Members[i]
		if member.Network, err = network.FromTensors(member.Spec, network.Under(memberPrefix(i), all)); err != nil {
			return fmt.Errorf("member %d: %w", i, err)
		}
	}
	return nil
}
