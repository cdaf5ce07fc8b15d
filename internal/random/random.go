// Package random makes random numbers that depend only on what they are for, never on how many were
// drawn elsewhere. A run can then be split among threads, or stopped and resumed, without changing.
package random

import "math/rand/v2"

// A Key names one use of randomness: a seed, and the path of labels that led from it.
type Key uint64

// For returns the key of one part of this use, such as a layer or a step.
func (k Key) For(label int) Key {
	// The finaliser of SplitMix64.
	z := uint64(k) + (uint64(label)+1)*0x9e3779b97f4a7c15
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return Key(z ^ z>>31)
}

// Stream returns the key's own sequence of numbers.
func (k Key) Stream() *rand.Rand { return rand.New(rand.NewPCG(uint64(k), uint64(k.For(0)))) }

// Shuffle puts values in an order that depends on the key and their number, without allocating.
func (k Key) Shuffle(values []int32) {
	for i := len(values) - 1; i > 0; i-- {
		j := uint64(k.For(i)) >> 32 * uint64(i+1) >> 32
		values[i], values[j] = values[j], values[i]
	}
}
