//go:build amd64 || arm64

package kernel

func floatMode() uint64
func setFloatMode(mode uint64)

// Prefetch starts to bring values into the cache.
//
//go:noescape
func Prefetch(values []float32)

// Pause tells the processor that the caller is waiting in a loop.
func Pause()
