// Package model joins an encoder, networks and labels into the one path from a table's row to an
// answer, and measures how good the answers are.
package model

import (
	"errors"
	"fmt"
	"slices"

	"nnc/internal/data"
	"nnc/internal/encode"
	"nnc/internal/expand"
	"nnc/internal/holdout"
	"nnc/internal/network"
)

// A Task is the kind of answer that a model gives.
type Task string

// The tasks.
const (
	Regression     Task = "regression"
	Classification Task = "classification"
)

// A Model is all that prediction and testing need. Its JSON is part of the model file.
type Model struct {
	Schema *data.Schema `json:"schema"`
	// Positions are the columns that inline prediction takes, in order. They include unused ones.
	Positions []int            `json:"positions"`
	Features  []encode.Feature `json:"features"`
	// Expansion, in an ensemble, adds other views of the numbers to the encoder's inputs.
	Expansion *expand.Expansion `json:"expansion,omitempty"`

	Targets []encode.Target `json:"targets,omitempty"` // for regression

	Classes   *encode.Classes `json:"classes,omitempty"` // for classification
	Counts    []int           `json:"counts,omitempty"`  // training rows of each class
	Positive  int             `json:"positive,omitempty"`
	Threshold float64         `json:"threshold,omitempty"` // of two classes: the probability from which Positive is the answer

	Residuals *Residuals `json:"residuals,omitempty"` // for intervals

	// FoldRows is the length of the blocks that an ordered table's rows went to the members' folds in.
	FoldRows int `json:"fold_rows,omitempty"`

	Members []Member       `json:"members"`
	Split   *holdout.Split `json:"split"`

	Settings map[string]any `json:"settings"` // those that shaped the model, as resolved
	Figures  Figures        `json:"figures"`

	Encoder *encode.Encoder `json:"-"` // Features, laid out
}

// A Member is one network. A model's outputs are the weighted sum of its members'.
type Member struct {
	Spec    network.Spec     `json:"network"`
	Weight  float32          `json:"weight"`
	Network *network.Network `json:"-"`
	// In an ensemble, Kind is its view of the inputs. It did not train on the rows that Salt puts in its Fold.
	Kind string `json:"kind,omitempty"`
	Fold int    `json:"fold,omitempty"`
	Salt uint32 `json:"salt,omitempty"`
}

// Figures are the metrics on each side of the split; nil for a side with no rows.
type Figures struct {
	Train      Metrics `json:"train"`
	Validation Metrics `json:"validation"`
	Test       Metrics `json:"test"`
}

// Task tells regression from classification.
func (m *Model) Task() Task {
	if m.Classes != nil {
		return Classification
	}
	return Regression
}

// TargetNames lists the columns that the model predicts.
func (m *Model) TargetNames() []string { return m.Names(m.Schema.Targets) }

// Names gives the names of some of the schema's columns.
func (m *Model) Names(columns []int) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = m.Schema.Columns[column].Name
	}
	return names
}

// Inputs is the number of values that the members choose from.
func (m *Model) Inputs() int {
	if m.Expansion != nil {
		return m.Expansion.Width()
	}
	return m.Encoder.Width()
}

// Outputs is the number of targets or of classes.
func (m *Model) Outputs() int {
	if m.Classes != nil {
		return len(m.Classes.Labels)
	}
	return len(m.Targets)
}

// Parameters is the number of weights and biases in all the members.
func (m *Model) Parameters() (count int64) {
	for _, member := range m.Members {
		count += member.Spec.Parameters()
	}
	return count
}

// Binary reports whether there are exactly two classes.
func (m *Model) Binary() bool { return m.Classes != nil && m.Outputs() == 2 }

// IsThreshold reports whether the model is a true perceptron: its one output says whether a row is
// of the positive class, and it has no probabilities.
func (m *Model) IsThreshold() bool { return m.Members[0].Spec.OutputActivation == network.Threshold }

// Prepare checks that the parts of a decoded model fit each other, and lays out its encoder.
func (m *Model) Prepare() (err error) {
	if m.Schema == nil || m.Split == nil || len(m.Split.Columns) == 0 || len(m.Members) == 0 || m.Outputs() == 0 {
		return errors.New("a part of the model is absent")
	}
	var targets []int
	for _, target := range m.Targets {
		targets = append(targets, target.Column)
	}
	if c := m.Classes; c != nil {
		targets = append(targets, c.Column)
		if len(m.Counts) != len(c.Labels) || c.Values != nil && len(c.Values) != len(c.Labels) || m.Positive < 0 || m.Positive >= len(c.Labels) {
			return errors.New("its classes do not match their labels")
		}
	}
	named := slices.Concat(m.Schema.Inputs, targets, m.Positions, m.Split.Columns, []int{m.Split.ClassColumn})
	if slices.Min(named) < 0 || slices.Max(named) >= len(m.Schema.Columns) || !slices.Equal(targets, m.Schema.Targets) || m.Split.Boundary < 0 {
		return errors.New("it refers to a column or row that it lacks")
	}
	if m.Encoder, err = encode.NewEncoder(m.Schema.Columns, m.Features); err != nil {
		return err
	}
	if x := m.Expansion; x != nil && (x.Inputs != m.Encoder.Width() || len(x.KnotCounts) != m.Encoder.Numbers()) {
		return errors.New("its expansion does not fit its columns")
	}
	inputs, outputs := m.Inputs(), m.Outputs()
	if m.IsThreshold() && m.Binary() {
		outputs = 1
	} else if m.IsThreshold() {
		return errors.New("a threshold output needs two classes")
	}
	for i, member := range m.Members {
		if member.Spec.Inputs != inputs || member.Spec.Outputs != outputs {
			return fmt.Errorf("member %d does not fit the model's columns", i)
		}
	}
	return m.Residuals.check(len(m.Targets))
}
