// Package config declares every setting once. Flags, variables, config files, validation and the
// reference page are all derived from the tags of the structs in this file:
//
//	key         the name in a config file; the flag and the variable follow from it
//	default     the value when nobody gives one; without it the engine works one out or does without
//	classic     the default under that preset, where it differs
//	perceptron  the default for the perceptron command, where it differs
//	range       the numbers allowed, as an interval: [0,1) or (0,)
//	choices     the words allowed
//	as          "path" for a file name, "columns" for column names or numbers
//	help        one line for --help, the reference page and written configs
package config

import "time"

//go:generate go test -run TestReferenceIsCurrent -update

// Settings holds the resolved value of every setting, and remembers which ones the user gave.
type Settings struct {
	Files
	Columns
	Reading
	Split
	Network
	Training
	Running

	File    string // the config file, if there is one
	origins map[string]origin
}

// Files names what is read and written.
type Files struct {
	Data     string `key:"data" as:"path" help:"CSV file to read; - is standard input"`
	TestData string `key:"test_data" as:"path" help:"a separate CSV file of test rows"`
	Model    string `key:"model" as:"path" default:"networkWeights.bin" help:"model file"`
}

// Columns says what to learn from what.
type Columns struct {
	Target      []string `key:"target" as:"columns" help:"column to predict, or several numeric ones"`
	Features    []string `key:"features" as:"columns" help:"learn from exactly these columns (default: all that are usable)"`
	Ignore      []string `key:"ignore" as:"columns" help:"columns to leave out"`
	Categorical []string `key:"categorical" as:"columns" help:"columns to read as categories, whatever they look like"`
	Numeric     []string `key:"numeric" as:"columns" help:"columns to read as numbers, whatever they look like"`
	Task        string   `key:"task" default:"auto" choices:"auto regression classification" help:"whether the target is a quantity or a class"`
	Positive    string   `key:"positive" help:"of two classes, the one that precision, recall and threshold refer to (default: the rarer)"`
	Threshold   float64  `key:"threshold" default:"0.5" range:"[0,1]" help:"probability from which the positive class is the answer"`
}

// Reading overrides what is otherwise found from the file itself.
type Reading struct {
	Delimiter  string   `key:"delimiter" help:"cell separator: one character, tab or space (default: found)"`
	Decimal    string   `key:"decimal" choices:". ," help:"decimal mark (default: found for each column)"`
	Header     bool     `key:"header" help:"whether the first row holds the column names (default: found)"`
	SkipRows   int      `key:"skip_rows" range:"[0,)" help:"lines to pass over at the top of the file (default: found)"`
	MaxRows    int      `key:"max_rows" default:"0" range:"[0,)" help:"read at most this many rows; 0 is all"`
	Encoding   string   `key:"encoding" help:"text encoding, such as windows-1252 (default: UTF-8, or what a byte-order mark says)"`
	DateFormat string   `key:"date_format" help:"layout of dates, such as DD/MM/YYYY (default: found for each column)"`
	Missing    []string `key:"missing" help:"texts that stand for a missing value, replacing the usual list"`
}

// Split decides which rows are held out.
type Split struct {
	TestFraction       float64 `key:"test_fraction" default:"0.2" range:"[0,1)" help:"share of the rows held out for the test; 0 when test_data is given"`
	ValidationFraction float64 `key:"validation_fraction" default:"0.1" classic:"0" perceptron:"0" range:"[0,1)" help:"share of the rows held out to choose the best epoch"`
	Order              string  `key:"split" default:"shuffled" choices:"shuffled ordered" help:"hold out rows from all over the file, or its last rows"`
	Group              string  `key:"group" as:"columns" help:"column, such as a customer number, whose equal values stay on one side of the split"`
}

// Network is the shape of the model.
type Network struct {
	Preset           string  `key:"preset" default:"auto" choices:"auto classic" help:"set of defaults for the other settings"`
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

// Running is how the work is carried out. None of it is stored in a model.
type Running struct {
	Threads       int    `key:"threads" default:"0" range:"[0,4096]" help:"threads to use; 0 is one for each core"`
	Kernel        string `key:"kernel" default:"auto" choices:"auto generic avx2 avx512 amx neon" help:"vector instructions to use"`
	Precision     string `key:"precision" default:"auto" choices:"auto float32 bfloat16" help:"number format of the products in training"`
	PrintInterval int    `key:"print_interval" range:"[0,)" help:"print a line every this many epochs; 0 prints none (default: about ten lines, or a bar in a terminal)"`
}
