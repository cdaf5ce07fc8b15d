package engine

import (
	"cmp"
	"math"
	"slices"

	"nnc/internal/config"
	"nnc/internal/kernel"
	"nnc/internal/model"
	"nnc/internal/network"
	"nnc/internal/train"
)

// chooseOutput settles the output activation and the loss, which must suit the task and each other.
func chooseOutput(s *config.Settings, task model.Task) error {
	output, loss := kernel.Linear, network.MSE
	if task == model.Classification {
		output, loss = network.Softmax, network.CrossEntropy
		if s.Loss != "" && s.Loss != string(loss) {
			output = kernel.Sigmoid
		}
	}
	s.OutputActivation, s.Loss = cmp.Or(s.OutputActivation, string(output)), cmp.Or(s.Loss, string(loss))
	switch output = kernel.Activation(s.OutputActivation); {
	case task == model.Classification && output != network.Softmax && output != kernel.Sigmoid:
		return s.Errorf("output_activation", "classes need output_activation softmax or sigmoid, not %s", output)
	case task == model.Regression && output == network.Softmax:
		return s.Errorf("output_activation", "output_activation softmax is for classes; set task to classification if the target is one")
	}
	if err := network.Loss(s.Loss).Suits(output); err != nil {
		return s.Errorf("loss", "%w; see task and output_activation", err)
	}
	return nil
}

// completeRecipe works out the training settings that neither the user nor the preset gave, from
// the number of training rows.
func completeRecipe(s *config.Settings, rows int, validated bool) {
	const leastSteps, leastEpochs, mostEpochs = 4000, 15, 2000
	if s.BatchSize == 0 {
		sizeUpTo := []int{1500, 6000, 12000}
		step, _ := slices.BinarySearch(sizeUpTo, rows)
		s.BatchSize = 32 << step
	}
	if s.Epochs == 0 && !s.IsSet("epochs") {
		steps := (rows + s.BatchSize - 1) / s.BatchSize
		s.Epochs = min(max(leastSteps/steps, leastEpochs), mostEpochs)
	}
	if s.LearningRate == 0 {
		rate := map[string]float64{"sgd": 0.05, "momentum": 0.05, "rmsprop": 0.002, "adam": 0.003}[s.Optimizer]
		s.LearningRate = rate * math.Sqrt(min(1, float64(s.BatchSize)/32)) // a small batch gives a noisy gradient
	}
	if s.Preset != config.Classic && s.Preset != config.Perceptron && validated && !s.IsSet("patience") {
		s.Patience = max(10, s.Epochs/4)
	}
}

func networkSpec(s *config.Settings, m *model.Model) network.Spec {
	return network.Spec{
		Inputs: m.Encoder.Width(), Hidden: s.Hidden, Outputs: m.Outputs(),
		Activation: kernel.Activation(s.Activation), OutputActivation: kernel.Activation(s.OutputActivation),
	}
}

func (j *Job) trainOptions() train.Options {
	s := j.Settings
	return train.Options{
		Loss: network.Loss(s.Loss), Optimizer: kernel.Optimizer(s.Optimizer), Schedule: train.Schedule(s.Schedule),
		LearningRate: s.LearningRate, MomentumDecay: s.MomentumDecay, ScalingDecay: s.ScalingDecay,
		WeightDecay: s.WeightDecay, Dropout: s.Dropout, MaxNorm: s.MaxNorm, Clip: s.Clip,
		Epochs: s.Epochs, BatchSize: s.BatchSize, Shuffle: s.Shuffle,
		Patience: s.Patience, MinDelta: s.MinDelta, MinEpochs: s.MinEpochs, TimeLimit: s.TimeLimit,
		Seed: s.Seed, Threads: j.Threads, Kernel: j.Kernel, Precision: network.Precision(s.Precision),
	}
}
