//go:build !amd64

package decimal

import "unsafe"

var useVectors = false

func scanShortVectors(text unsafe.Pointer, pos int, stop byte, out []float32, tallies []Tally, n int) (done, next int) {
	return scanShort(text, pos, stop, out, tallies, n)
}

func scanLongVectors(_ unsafe.Pointer, pos int, _ byte, _ []float32, _ []Tally, n int) (done, next int) {
	return n, pos
}
