package engine

import (
	"context"

	"nnc/internal/config"
	"nnc/internal/gate"
	"nnc/internal/model"
)

// anyTask is the number of classes to give Gates before the target has been read.
const anyTask = -1

// Gates reads the setting require, for a target with so many classes; 0 means regression.
func (j *Job) Gates(classes int) (gates []gate.Gate, err error) {
	for _, text := range j.Settings.Require {
		g, err := gate.Parse(text)
		if err == nil && classes != anyTask {
			err = gate.CheckSuits(g.Metric, classes)
		}
		if err != nil {
			return nil, j.Settings.Errorf("require", "%w", err)
		}
		gates = append(gates, g)
	}
	return gates, nil
}

// A Ruling is how a model fared at the settings require and against.
type Ruling struct {
	Passed  bool             `json:"passed"`
	Gates   []gate.Verdict   `json:"gates,omitempty"`
	Against *gate.Comparison `json:"against,omitempty"`
}

// Err is a gate.Failed unless the model passed.
func (r *Ruling) Err() error {
	failed, _ := gate.Err(r.Gates).(gate.Failed) //nolint:errorlint // it is not wrapped
	if r.Against != nil && r.Against.Worse {
		failed = append(failed, r.Against.String())
	}
	if failed == nil {
		return nil
	}
	return failed
}

// An exam is what a model must pass. All that can be wrong with it is found before training.
type exam struct {
	gates []gate.Gate
	rival *rival // nil if there is no model to compare with
}

// newExam checks what it can without the data. replaced is the path of the model to be written, or "".
func (j *Job) newExam(replaced string) (e *exam, err error) {
	e = new(exam)
	if e.gates, err = j.Gates(anyTask); err != nil {
		return nil, err
	}
	e.rival, err = j.openRival(replaced)
	return e, err
}

// suit checks the exam against the columns to predict, which have so many classes.
func (j *Job) suit(e *exam, targets []string, classes int) error {
	if _, err := j.Gates(classes); err != nil {
		return err
	}
	if name := j.Settings.AgainstMetric; name != "" {
		metric, _ := gate.FindMetric(name) // openRival has found it
		if err := gate.CheckSuits(metric.Name, classes); err != nil {
			return j.Settings.Errorf("against_metric", "%w", err)
		}
	}
	if e.rival != nil {
		return j.checkRival(e.rival, targets, classes)
	}
	return nil
}

// setRows checks that there are rows to take the exam on.
func (j *Job) setRows(ctx context.Context, e *exam, test *testRows) error {
	if len(test.rows) == 0 && (e.gates != nil || j.Settings.Against != "") {
		return config.Errorf("require and against judge a model on rows that it has not seen, and there are none; " +
			"give test_data, or a test_fraction above 0")
	}
	if e.rival != nil {
		return j.findCommonRows(ctx, e.rival, test)
	}
	return nil
}

// rule judges a model by its figures on the test rows.
func (j *Job) rule(ctx context.Context, e *exam, m *model.Model, figures model.Metrics, outcomes *model.Outcomes) (r Ruling, err error) {
	r.Gates = gate.Check(e.gates, figures)
	if e.rival != nil {
		r.Against, err = j.compare(ctx, e.rival, m, outcomes)
	}
	r.Passed = err == nil && r.Err() == nil
	return r, err
}
