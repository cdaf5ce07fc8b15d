package engine

import (
	"time"

	"nnc/internal/train"
)

// Progress is how far training has come.
type Progress struct {
	train.Progress
	Epochs   int
	Elapsed  time.Duration
	Equation func() *Equation // of a perceptron as it stands; otherwise nil
}
