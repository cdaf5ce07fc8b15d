package train

import (
	"math"

	"nnc/internal/kernel"
)

// burstsPerWindow is the least number of times that the weights are sampled within the average's window.
const burstsPerWindow = 8

// window is the number of steps that the average mostly draws on.
func (t *Trainer) window() float64 { return max(1, t.Averaging*float64(t.plannedSteps)) }

// average moves the average towards the weights, by as much as the last steps are worth. Early on that
// is a plain mean of what there is.
func (t *Trainer) average(steps int) {
	share := float32(max(1-math.Exp(-float64(steps)/t.window()), float64(steps)/float64(t.state.Step)))
	// This is a step of plain descent in which the weights stand for the gradient.
	mean := kernel.NewBand(t.state.Average, len(t.state.Average)/kernel.Unit, kernel.Unit, kernel.Unit)
	t.Kernel.Update(&kernel.Block{Band: mean}, t.net.Weights(), &kernel.Rule{Optimizer: kernel.SGD, Shrink: share, Rate: -share})
}
