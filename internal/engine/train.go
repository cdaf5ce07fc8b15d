package engine

import (
	"context"
	"errors"
	"math"
	"time"

	"nnc/internal/data"
	"nnc/internal/model"
	"nnc/internal/network"
	"nnc/internal/persist"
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
	*Equation

	Judged string       `json:"-"` // "test", or without test rows "validation", or else "train"
	Model  *model.Model `json:"-"`
	Run    *Run         `json:"-"`
}

// RowCounts say where a file's rows went. Test counts those of test_data, if that is given.
type RowCounts struct {
	Read       int `json:"read"`
	Dropped    int `json:"dropped"`
	Train      int `json:"train"`
	Validation int `json:"validation"`
	Test       int `json:"test"`

	TrainScored int `json:"train_scored"` // the training rows behind their metrics
}

// Seconds is the time spent reading files, choosing columns and sides, and fitting the model.
type Seconds struct {
	Load  float64 `json:"load"`
	Split float64 `json:"split"`
	Train float64 `json:"train"`
}

// mostCodes is the most whole numbers that task: auto takes for classes.
const mostCodes = 12

// A plan is a loaded and split dataset, and the way to a model from it.
type plan struct {
	dataset *Dataset
	split   *data.Split
	sides   data.Sides
	schema  *data.Schema
	fit     func(context.Context, *Dataset, data.Sides) (*model.Model, *Run, error)
}

// Train fits a model, judges it and saves it. If from is not "", it goes on from that model.
func (j *Job) Train(ctx context.Context, from string) (*Result, error) {
	s := j.Settings
	if last := len(s.Hidden) - 1; last >= 0 && s.Hidden[last] == 1 {
		j.Reporter.Warnf("hidden ends in a layer of width 1, which all must pass through; the output layer is added for you, so leave it out")
	}
	return j.run(ctx, s.Model, func() (*plan, error) {
		if from != "" {
			return j.planFrom(ctx, from)
		}
		return j.planNew(ctx, mostCodes, j.Fit)
	})
}

func (j *Job) planNew(ctx context.Context, mostClasses int, fit func(context.Context, *Dataset, data.Sides) (*model.Model, *Run, error)) (*plan, error) {
	d, err := j.Load(ctx, mostClasses)
	if err != nil {
		return nil, err
	}
	p := &plan{dataset: d, schema: d.Table.Schema(d.Inputs, d.Targets), fit: fit}
	if p.split, p.sides, err = j.Split(d); err != nil {
		return nil, err
	}
	j.warnOfLeaks(d, p.sides.Train)
	return p, nil
}

// run carries out a plan, and saves the model unless path is "". Whatever can be found wrong
// before training is looked for first.
func (j *Job) run(ctx context.Context, path string, makePlan func() (*plan, error)) (*Result, error) {
	if path != "" {
		if err := j.CheckOutput(path); err != nil {
			return nil, err
		}
	}
	start := time.Now()
	p, err := makePlan()
	if err != nil {
		return nil, err
	}
	t := p.dataset.Table
	test := &testRows{table: t, rows: p.sides.Test}
	if j.Settings.TestData != "" {
		if test, err = j.readTestRows(ctx, j.Settings.TestData, p.schema, p.split); err != nil {
			return nil, err
		}
	}
	r := &Result{
		Rows: RowCounts{
			Read: t.Len(), Dropped: t.Len() - len(p.dataset.Rows),
			Train: len(p.sides.Train), Validation: len(p.sides.Validation), Test: len(test.rows),
		},
		Seconds: Seconds{Load: j.reading.Seconds(), Split: (time.Since(start) - j.reading).Seconds()}, Kernel: j.Kernel.Name, Saved: path,
	}
	start = time.Now()
	if r.Model, r.Run, err = p.fit(ctx, p.dataset, p.sides); err != nil {
		return nil, err
	}
	r.Seconds.Train = time.Since(start).Seconds()
	r.Task, r.Epochs, r.Precision = r.Model.Task(), len(r.Run.History), r.Run.Precision
	if err := j.judge(ctx, r, t, p.sides, test); err != nil {
		return nil, err
	}
	r.Model.Split, r.Model.Figures = p.split, r.Metrics
	r.Model.Settings = j.Settings.Values("test_fraction", "validation_fraction", "split", "Network", "Training")
	if path == "" {
		return r, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return r, persist.Save(path, r.Model)
}

// judge measures the model on each side, and the baseline on the most honest one there is.
func (j *Job) judge(ctx context.Context, r *Result, t *data.Table, sides data.Sides, test *testRows) error {
	// The training rows' metrics decide nothing, so a sample does where all would take long.
	const fewestScored, productsToSpend = 10_000, 2e9
	scored := data.Sample(sides.Train, max(fewestScored, int(productsToSpend/r.Model.Parameters())))
	r.Rows.TrainScored = len(scored)
	var judged *model.Outcomes
	for _, side := range []struct {
		name    string
		table   *data.Table
		rows    []int32
		metrics *model.Metrics
	}{
		{"train", t, scored, &r.Metrics.Train},
		{"validation", t, sides.Validation, &r.Metrics.Validation},
		{"test", test.table, test.rows, &r.Metrics.Test},
	} {
		if len(side.rows) == 0 {
			continue
		}
		outcomes, err := r.Model.Outcomes(ctx, side.table, side.rows, j.Kernel, j.Threads)
		if _, overflowed := errors.AsType[*model.NotFiniteError](err); overflowed && side.name == "train" {
			err = divergence(errors.New("training diverged in its last step"), j.Settings.LearningRate)
		}
		if err != nil {
			return err
		}
		*side.metrics, r.Judged, judged = outcomes.Metrics(), side.name, outcomes
		if side.name == "test" && test.table != t {
			j.warnOfUnknownClasses(test.table, outcomes)
		}
	}
	r.Baseline = judged.Baseline().Metrics()
	figures := map[string]model.Metrics{"train": r.Metrics.Train, "validation": r.Metrics.Validation, "test": r.Metrics.Test}[r.Judged]
	j.warnIfNoBetter(r.Model, figures, r.Baseline, judged.Rows, r.Judged)
	return nil
}

// warnIfNoBetter allows for luck, and for a model of a rare class, whose worth shows in its
// probabilities and not in its accuracy.
func (j *Job) warnIfNoBetter(m *model.Model, figures, baseline model.Metrics, rows int, side string) {
	guess, better := "the mean", figures["rmse"] < 0.98*baseline["rmse"]
	if m.Task() == model.Classification {
		base := float64(baseline["accuracy"])
		luck := 1.5 * math.Sqrt(base*(1-base)/float64(rows))
		guess = "the commonest class"
		better = float64(figures["accuracy"]) > base+luck || figures["accuracy"] == 1 && base < 1 || figures["log_loss"] < 0.95*baseline["log_loss"]
	}
	if !better {
		j.Reporter.Warnf("on the %s rows the model is no better than the baseline, which always answers %s", side, guess)
	}
}
