package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"nnc/internal/config"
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

// mostCodes is the most whole numbers that task: auto takes for classes.
const mostCodes = 12

// A plan is a loaded and split dataset, and the way to a model from it.
type plan struct {
	dataset *Dataset
	split   *data.Split
	sides   data.Sides
	schema  *data.Schema
	fresh   bool // no earlier model has had a say in the split
	fit     func(context.Context, *Dataset, data.Sides) (*model.Model, *Run, error)
}

// Train fits a model, judges it and saves it. If from is not "", it goes on from that model.
// A gate that is not met is no error here: see Ruling.
func (j *Job) Train(ctx context.Context, from string) (*Result, error) {
	s := j.Settings
	if last := len(s.Hidden) - 1; last >= 0 && s.Hidden[last] == 1 {
		j.Reporter.Warnf("hidden ends in a layer of width 1, which all must pass through; the output layer is added for you, so leave it out")
	}
	j.from, j.resumable = from, true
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
	p := &plan{dataset: d, schema: d.Table.Schema(d.Inputs, d.Targets), fit: fit, fresh: true}
	if p.split, p.sides, err = j.Split(d); err != nil {
		return nil, err
	}
	j.warnOfLeaks(d, p.sides.Train)
	return p, nil
}

// run carries out a plan, and saves the model if it passes, unless path is "". Whatever can be
// found wrong before training is looked for first.
func (j *Job) run(ctx context.Context, path string, makePlan func() (*plan, error)) (r *Result, err error) {
	s := j.Settings
	exam, err := j.newExam(path)
	if err != nil {
		return nil, err
	}
	if err := j.checkOutputs(path); err != nil {
		return nil, err
	}
	start := time.Now()
	p, err := makePlan()
	if err != nil {
		return nil, err
	}
	test, err := j.holdOut(ctx, p, exam)
	if err != nil {
		return nil, err
	}
	t := p.dataset.Table
	r = &Result{
		Rows: RowCounts{
			Read: t.Len(), Dropped: t.Len() - len(p.dataset.Rows),
			Train: len(p.sides.Train), Validation: len(p.sides.Validation), Test: len(test.rows),
		},
		Kernel: j.Kernel.Name, Version: j.Version, DataHash: fmt.Sprintf("%016x", t.Digest()),
	}
	r.Seconds = Seconds{Load: j.reading.Seconds(), Split: (time.Since(start) - j.reading).Seconds()}

	if j.history, err = openHistory(s.History, !j.resumable && len(p.sides.Validation) == 0); err != nil {
		return nil, err
	}
	if j.resumable {
		j.checkpoint = j.openCheckpoint(ctx, path, p, r.DataHash)
		defer func() { j.closeCheckpoint(ctx, err) }()
	}
	final, err := j.fitAndJudge(ctx, r, p, test, exam)
	if err, j.history = cmp.Or(err, j.history.close()), nil; err != nil {
		return nil, err
	}
	if r.Passed {
		r.Saved = path
	}
	if j.BeforeSaving != nil {
		err = j.BeforeSaving(r)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil || r.Saved == "" {
		return r, err
	}
	return r, persist.Save(path, final)
}

func (j *Job) checkOutputs(path string) error {
	s, from, checkpoint := j.Settings, j.from, ""
	if path != "" {
		if err := j.CheckOutput(path); err != nil {
			return err
		}
		if checkpoint = persist.CheckpointPath(path); checkpoint != "" {
			// Training can do without a checkpoint, but must not destroy an input for one.
			if err := j.CheckOutput(checkpoint, from, s.Against); errors.As(err, new(config.Error)) {
				return err
			}
		}
	}
	if s.History == "" {
		return nil
	}
	return j.CheckOutput(s.History, path, checkpoint, from, s.Against)
}

// holdOut settles the rows that will test the model.
func (j *Job) holdOut(ctx context.Context, p *plan, e *exam) (test *testRows, err error) {
	s, d := j.Settings, p.dataset
	var targets []string
	for _, column := range p.schema.Targets {
		targets = append(targets, p.schema.Columns[column].Name)
	}
	classes := 0
	if d.Classes != nil {
		classes = len(d.Classes.Labels)
	}
	if err := j.suit(e, targets, classes); err != nil {
		return nil, err
	}
	if e.rival != nil && p.fresh {
		if err := j.keepSides(ctx, e.rival, p); err != nil {
			return nil, err
		}
	}
	test = &testRows{s.Data, d.Table, p.sides.Test, p.schema, p.split, true}
	if s.TestData != "" {
		if test, err = j.readTestRows(ctx, s.TestData, p.schema, p.split); err != nil {
			return nil, err
		}
	}
	return test, j.setRows(ctx, e, test)
}

// fitAndJudge completes the result, and returns the model to save.
func (j *Job) fitAndJudge(ctx context.Context, r *Result, p *plan, test *testRows, e *exam) (m *model.Model, err error) {
	s, open, start := j.Settings, j.Settings.Clone(), time.Now()
	if m, r.Run, err = j.fitPlan(ctx, p, p.sides); err != nil {
		return nil, err
	}
	r.Seconds.Train = time.Since(start).Seconds()
	r.Model, r.Task, r.Epochs, r.Precision = m, m.Task(), len(r.Run.History), r.Run.Precision
	if err := j.judge(ctx, r, p, test); err != nil {
		return nil, err
	}
	m.Split, m.Figures = p.split, r.Metrics
	m.Settings = s.Values("test_fraction", "validation_fraction", "split", "refit", "Network", "Training")
	r.Settings = j.resolvedSettings(m)
	if r.Ruling, err = j.rule(ctx, e, m, r.Metrics.Test, r.Outcomes); err != nil {
		return nil, err
	}
	if r.Refitted = s.Refit && r.Passed && len(p.sides.Train) < len(p.dataset.Rows); r.Refitted {
		start = time.Now()
		m, err = j.refit(ctx, p, open, m, r.Run)
		r.Seconds.Train += time.Since(start).Seconds()
	}
	return m, err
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

// trainingOutcomes decide nothing, so a sample of the rows does where all would take long.
func (j *Job) trainingOutcomes(ctx context.Context, m *model.Model, t *data.Table, rows []int32) (*model.Outcomes, error) {
	const fewestScored, productsToSpend = 10_000, 2e9
	outcomes, err := m.Outcomes(ctx, t, data.Sample(rows, max(fewestScored, int(productsToSpend/m.Parameters()))), j.Kernel, j.Threads)
	if _, overflowed := errors.AsType[*model.NotFiniteError](err); overflowed {
		err = divergence(errors.New("training diverged in its last step"), j.Settings.LearningRate)
	}
	return outcomes, err
}

// judge measures the model on each side, and the baseline on the most honest one there is.
func (j *Job) judge(ctx context.Context, r *Result, p *plan, test *testRows) error {
	m, t := r.Model, p.dataset.Table
	training, err := j.trainingOutcomes(ctx, m, t, p.sides.Train)
	if err != nil {
		return err
	}
	r.Rows.TrainScored = training.Rows
	validation := r.Run.OutOfFold
	if len(p.sides.Validation) > 0 {
		if validation, err = m.Outcomes(ctx, t, p.sides.Validation, j.Kernel, j.Threads); err != nil {
			return err
		}
	} else if validation != nil {
		r.Rows.OutOfFold = validation.Rows
	}
	var tested *model.Outcomes
	if len(test.rows) > 0 {
		if tested, err = m.Outcomes(ctx, test.table, test.rows, j.Kernel, j.Threads); err != nil {
			return err
		}
		if test.table != t {
			j.warnOfUnknownClasses(test.table, tested)
		}
	}
	var figures model.Metrics
	measure := func(side string, outcomes *model.Outcomes) model.Metrics {
		if outcomes == nil {
			return nil
		}
		r.Judged, r.Outcomes, figures = side, outcomes, outcomes.Metrics()
		return figures
	}
	r.Metrics = model.Figures{Train: measure("train", training), Validation: measure("validation", validation), Test: measure("test", tested)}
	r.Baseline = r.Outcomes.Baseline().Metrics()
	m.Residuals = model.NewResiduals(tested, validation, p.split.Ordered)
	j.warnIfNoBetter(m, figures, r.Baseline, r.Outcomes.Rows, r.Judged)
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
