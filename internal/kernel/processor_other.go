//go:build !amd64 && !arm64

package kernel

const flushBits = 0

func floatMode() uint64   { return 0 }
func setFloatMode(uint64) {}

// Prefetch starts to bring values into the cache.
func Prefetch([]float32) {}

// Pause tells the processor that the caller is waiting in a loop.
func Pause() {}
