package engine

import (
	"context"

	"nnc/internal/train"
)

// runTrainer is the one way that a job runs a trainer. Each run of one fit has its own number, the
// same every time, and several may be going at once.
func (j *Job) runTrainer(ctx context.Context, _ int, trainer *train.Trainer, observe func(train.Progress)) error {
	return trainer.Run(ctx, observe)
}
