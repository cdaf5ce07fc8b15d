package config

import "time"

// Network is the shape of the model.
type Network struct {
	Preset           string  `key:"preset" default:"auto" choices:"auto best plain classic" help:"set of defaults for the other settings; naming hidden, activation or optimizer without it means plain"`
	Hidden           []int   `key:"hidden" default:"128,64" classic:"50,20" range:"[1,)" help:"widths of the hidden layers; empty gives a linear model"`
	Activation       string  `key:"activation" default:"relu" classic:"leaky_relu" perceptron:"linear" choices:"relu leaky_relu sigmoid tanh silu linear" help:"activation of the hidden layers, or of the perceptron's neuron"`
	OutputActivation string  `key:"output_activation" choices:"linear softmax sigmoid tanh relu leaky_relu" help:"activation of the output layer (default: linear for numbers, softmax for classes)"`
	Loss             string  `key:"loss" choices:"mse cross_entropy mae huber" help:"what training minimises (default: mse for numbers, cross_entropy for classes)"`
	Init             string  `key:"init" default:"he" choices:"he xavier fan_out" help:"how the starting weights are drawn"`
	InitGain         float64 `key:"init_gain" default:"1" range:"(0,)" help:"factor on the starting weights"`
	Scaling          string  `key:"scaling" default:"standard" classic:"max" choices:"standard robust minmax max none" help:"how numeric features and targets are scaled"`
}

// Training is how the weights are found.
type Training struct {
	Optimizer     string        `key:"optimizer" default:"adam" classic:"sgd" perceptron:"sgd" choices:"sgd momentum rmsprop adam" help:"update rule"`
	LearningRate  float64       `key:"learning_rate" classic:"0.01" range:"(0,)" help:"size of a step (default: suited to the optimizer)"`
	Schedule      string        `key:"schedule" default:"cosine" classic:"constant" perceptron:"constant" choices:"constant cosine" help:"how the learning rate changes over the run"`
	Epochs        int           `key:"epochs" classic:"1000" range:"[0,)" help:"passes over the training rows; 0 saves the untrained network (default: suited to the number of rows)"`
	BatchSize     int           `key:"batch_size" classic:"1" range:"[1,)" help:"rows in a step; 1 trains row by row (default: suited to the number of rows)"`
	Shuffle       bool          `key:"shuffle" default:"true" help:"visit the rows in a new order each epoch"`
	MomentumDecay float64       `key:"momentum_decay" default:"0.9" range:"[0,1)" help:"how much of the mean gradient momentum and adam keep each step"`
	ScalingDecay  float64       `key:"scaling_decay" default:"0.999" classic:"0.99" range:"[0,1)" help:"how much of the mean squared gradient rmsprop and adam keep each step"`
	WeightDecay   float64       `key:"weight_decay" default:"0.01" classic:"0" perceptron:"0" range:"[0,)" help:"each step shrinks the weights by this times the learning rate"`
	Dropout       float64       `key:"dropout" default:"0" range:"[0,1)" help:"share of the hidden units switched off for each training row"`
	MaxNorm       float64       `key:"max_norm" default:"0" range:"[0,)" help:"greatest length of a neuron's incoming weights; 0 is no limit"`
	Clip          float64       `key:"clip" default:"0" range:"[0,)" help:"greatest size of a hidden neuron's error term; 0 is no limit"`
	Patience      int           `key:"patience" classic:"0" range:"[0,)" help:"stop after this many epochs without a gain and keep the best; 0 never stops early (default: suited to the number of epochs)"`
	MinDelta      float64       `key:"min_delta" default:"0" range:"[0,)" help:"least fall in the loss that counts as a gain"`
	MinEpochs     int           `key:"min_epochs" default:"0" range:"[0,)" help:"never stop early before this epoch"`
	TimeLimit     time.Duration `key:"time_limit" default:"0" range:"[0,)" help:"stop training after this long, such as 90s or 5m; 0 is no limit"`
	Seed          uint64        `key:"seed" default:"1" range:"[0,)" help:"seed of the starting weights, the row order and dropout; never of the split"`
}
