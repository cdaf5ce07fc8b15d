package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"nnc/internal/config"
	"nnc/internal/data"
	"nnc/internal/encode"
	"nnc/internal/holdout"
	"nnc/internal/model"
	"nnc/internal/network"
	"nnc/internal/persist"
)

// planFrom prepares to train a saved model further, with its own scaling, labels and split.
func (j *Job) planFrom(ctx context.Context, path string) (*plan, error) {
	s := j.Settings
	m, err := persist.Load(path)
	if err != nil {
		return nil, err
	}
	if m.IsThreshold() {
		return nil, config.Errorf("%s is a perceptron with a threshold output, which train cannot go on from", path)
	}
	if err := cmp.Or(j.inherit(path, m), j.applyDecision(m), chooseOutput(s, m.Task())); err != nil {
		return nil, err
	}
	t, rows, err := j.readUnder(ctx, s.Data, m.Schema)
	if err != nil {
		return nil, err
	}
	if err := j.checkColumns(path, m, t); err != nil {
		return nil, err
	}
	if m.Classes != nil {
		if i := slices.Index(m.Classes.Of(t, rows), -1); i >= 0 {
			return nil, fmt.Errorf("%s, line %d: the class is not one of those of %s (%s); train afresh to learn a new class",
				t.Name, t.Line(int(rows[i])), path, quote(m.Classes.Labels))
		}
	}
	p := &plan{dataset: &Dataset{Table: t, Rows: rows, Inputs: m.Schema.Inputs, Targets: m.Schema.Targets, Classes: m.Classes}, schema: m.Schema}
	if m.Split.Grouped {
		p.dataset.Group = m.Split.Columns
	}
	if p.split, p.sides, err = m.Split.Continue(t, rows, s.TestFraction, s.ValidationFraction); err != nil {
		return nil, fmt.Errorf("going on from %s: %w", path, err)
	}
	j.Reporter.Notef("going on from %s, with its scaling and its split: rows that it was trained on are not tested", path)
	p.fit = func(ctx context.Context, d *Dataset, sides holdout.Sides) (*model.Model, *Run, error) {
		next := *m // refit starts from the saved weights again
		next.Targets, next.Members = slices.Clone(m.Targets), slices.Clone(m.Members)
		for i, member := range m.Members {
			next.Members[i].Network = member.Network.Clone()
		}
		if m.Classes == nil {
			if m.Expansion != nil {
				sides.Train = j.withoutWildTargets(d, sides.Train)
			}
			if err := admitTargets(&next, d.Table, sides.Train); err != nil {
				return nil, nil, err
			}
		}
		run, err := j.trainMembers(ctx, &next, d, sides)
		return &next, run, err
	}
	return p, nil
}

// admitTargets lets a model that goes on from another learn the range of the new rows' targets.
func admitTargets(m *model.Model, t *data.Table, rows []int32) error {
	hasExp := slices.ContainsFunc(m.Members, func(member model.Member) bool { return member.Spec.OutputActivation == network.Exp })
	for i, now := range encode.FitTargets(t, rows, m.Schema.Targets, encode.NoScaling) {
		if now.Min < 0 && hasExp {
			return fmt.Errorf("%s: %q goes down to %.6g, but the model was built for amounts that are never negative; train afresh", t.Name, m.TargetNames()[i], now.Min)
		}
		m.Targets[i].Min, m.Targets[i].Max = min(m.Targets[i].Min, now.Min), max(m.Targets[i].Max, now.Max)
	}
	return nil
}

// inherit refuses settings that describe another network, and takes those that the user left open
// from the model: all but the length of the run, and what was meant for another preset or optimizer.
func (j *Job) inherit(path string, m *model.Model) error {
	s := j.Settings
	if s.IsSet("preset") && !s.IsSet("members") && (len(s.Members) > 0) != (m.Expansion != nil) {
		return s.Errorf("preset", "preset is %s, but %s was made with %v; --from cannot turn an ensemble into one network, or the reverse", s.Preset, path, m.Settings["preset"])
	}
	asked := s.Values("Network", "Split", "task")
	had := map[string]any{"task": m.Task()}
	for _, key := range []string{"members", "member_folds", "hidden", "activation", "output_activation", "scaling", "split", "task"} {
		old := fmt.Sprint(cmp.Or(had[key], m.Settings[key]))
		if now := fmt.Sprint(asked[key]); s.IsSet(key) && now != old && now != "auto" {
			return s.Errorf(key, "%s is %s, but %s was made with %s; --from cannot change that", key, now, path, old)
		}
	}
	for _, key := range []string{"test_fraction", "validation_fraction"} {
		if now, old := fmt.Sprint(asked[key]), fmt.Sprint(m.Settings[key]); s.IsSet(key) && now != old && now != "0" && !m.Split.Ordered {
			j.Reporter.Notef("%s stays %s, as in %s, so that no row changes sides", key, old, path)
			if err := s.Set(key, old); err != nil {
				return err
			}
		}
	}
	keys := []string{"members", "member_folds", "weight", "class_weight", "hidden", "activation", "output_activation", "loss", "scaling", "split", "validation_fraction"}
	if preset := m.Settings["preset"]; preset != config.Perceptron && (!s.IsSet("preset") || preset == s.Preset) {
		ofThisRun := []string{"epochs", "rounds", "round_gain", "patience", "min_delta", "min_epochs", "time_limit", "seed"}
		if s.IsSet("optimizer") && s.Optimizer != m.Settings["optimizer"] {
			ofThisRun = append(ofThisRun, "learning_rate")
		}
		keys = append(keys, "Network")
		for key := range s.Values("Training") {
			if !slices.Contains(ofThisRun, key) {
				keys = append(keys, key)
			}
		}
	}
	if s.TestData == "" {
		keys = append(keys, "test_fraction")
	}
	return s.Inherit(m.Settings, keys...)
}

// checkColumns refuses a file, or settings, with other columns than the model's.
func (j *Job) checkColumns(path string, m *model.Model, t *data.Table) error {
	s, names := j.Settings, slices.Concat(t.Names(), t.Extra)
	targets, positions, group, err := j.selectColumns(names)
	if err != nil {
		return err
	}
	if len(targets) > 0 && !slices.Equal(targets, m.Schema.Targets) {
		return s.Errorf("target", "%s predicts %s; --from cannot change the target", path, quote(m.TargetNames()))
	}
	if group != nil && (!m.Split.Grouped || !slices.Equal(group, m.Split.Columns)) {
		return s.Errorf("group", "%s was not split by %q; --from cannot change the group", path, s.Group)
	}
	var added, removed []string
	for _, column := range positions {
		// What the model's own settings left out stays out, unless features asks for it.
		if !slices.Contains(m.Positions, column) && (column >= len(t.Columns) || len(s.Features) > 0) {
			added = append(added, names[column])
		}
	}
	for _, column := range m.Schema.Inputs {
		if !slices.Contains(positions, column) {
			removed = append(removed, names[column])
		}
	}
	switch {
	case added != nil:
		return config.Errorf("%s was trained without %s; --from cannot add a column, so leave it out with --ignore, or train afresh", path, quote(added))
	case removed != nil:
		return config.Errorf("%s was trained with %s; --from cannot remove a column", path, quote(removed))
	}
	return nil
}
