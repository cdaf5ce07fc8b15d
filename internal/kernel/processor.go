package kernel

import "runtime"

// FlushDenormals makes the calling goroutine treat numbers below 2⁻¹²⁶ as zero, until it calls
// Restore. Optimizer moments decay into that range, where arithmetic can be a hundred times slower.
// The mode belongs to a thread, so the goroutine is tied to its thread meanwhile.
func FlushDenormals() FloatMode {
	runtime.LockOSThread()
	before := floatMode()
	setFloatMode(before | flushBits)
	return FloatMode(before)
}

// A FloatMode is the state that FlushDenormals found.
type FloatMode uint64

// Restore undoes FlushDenormals.
func (m FloatMode) Restore() {
	setFloatMode(uint64(m))
	runtime.UnlockOSThread()
}
