package engine

import (
	"time"

	"nnc/internal/ensemble"
	"nnc/internal/train"
)

// Progress is how far training has come.
type Progress struct {
	train.Progress
	Round    *ensemble.Round // nil for one network
	Epochs   int
	Elapsed  time.Duration
	Equation func() *Equation // of a perceptron as it stands; otherwise nil
}
