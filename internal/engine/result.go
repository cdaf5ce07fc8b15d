package engine

import (
	"nnc/internal/model"
	"nnc/internal/network"
)

// A Result is what train and perceptron found. Its JSON is their --json output.
type Result struct {
	Task      model.Task        `json:"task"`
	Rows      RowCounts         `json:"rows"`
	Epochs    int               `json:"epochs"`
	Metrics   model.Figures     `json:"metrics"`
	Baseline  model.Metrics     `json:"baseline"` // on the rows of Judged
	Seconds   Seconds           `json:"seconds"`
	Kernel    string            `json:"kernel"`
	Precision network.Precision `json:"precision"`
	Saved     string            `json:"model,omitempty"`
	Refitted  bool              `json:"refitted"` // the saved model has trained on all rows; the metrics are of the one before it
	Ruling
	*Equation
	Version  string         `json:"version"`
	DataHash string         `json:"data_hash"`
	Settings map[string]any `json:"settings"`

	Judged   string          `json:"-"` // "test", or without test rows "validation", or else "train"
	Outcomes *model.Outcomes `json:"-"` // on those rows
	Model    *model.Model    `json:"-"` // the one that was judged
	Run      *Run            `json:"-"`
}

// RowCounts say where a file's rows went. Test counts those of test_data, if that is given.
type RowCounts struct {
	Read       int `json:"read"`
	Dropped    int `json:"dropped"`
	Train      int `json:"train"`
	Validation int `json:"validation"`
	Test       int `json:"test"`

	TrainScored int `json:"train_scored"`          // the training rows behind their metrics
	OutOfFold   int `json:"out_of_fold,omitempty"` // the training rows behind an ensemble's validation metrics
}

// Seconds is the time spent reading files, choosing columns and sides, and fitting the model.
type Seconds struct {
	Load  float64 `json:"load"`
	Split float64 `json:"split"`
	Train float64 `json:"train"`
}

// resolvedSettings is the record of a run: what was given, with what was worked out in place of the rest.
func (j *Job) resolvedSettings(m *model.Model) map[string]any {
	s := j.Settings
	values := s.Values("Files", "Columns", "Reading", "Split", "Network", "Training", "Gates", "precision")
	for key := range s.Values("Reading", "threshold") {
		if !s.IsSet(key) { // the zero value would read as a choice
			delete(values, key)
		}
	}
	values["task"], values["target"], values["kernel"], values["threads"] = m.Task(), m.TargetNames(), j.Kernel.Name, j.Threads
	if m.Binary() {
		values["positive"], values["threshold"] = m.Classes.Labels[m.Positive], m.Threshold
	}
	return values
}
