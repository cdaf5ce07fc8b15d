package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"nnc/internal/config"
	"nnc/internal/model"
	"nnc/internal/train"
)

// TuneOptions say what a search aims at, and which part of it this is.
type TuneOptions struct {
	Metric        string // "" is rmse or log_loss
	Shard, Shards int    // counted from 1
	Watch         Watcher
	Finished      func(metric string, t *Trial)
}

// A search is one run of Tune.
type search struct {
	TuneOptions
	*crew
	settings *config.Settings // the user's, before any fit has completed them
	course   *course
	tuning   *Tuning

	untuned []standing      // after each stage, unless it diverged
	took    []time.Duration // by the untuned settings in each stage
	gains   [][]float64     // of all the trials that reached each stage

	start time.Time
	limit time.Duration // or 0
	count int           // the trials of all the shards
}

// Tune looks for settings that beat the user's on the rows that train would not hold out.
func (j *Job) Tune(ctx context.Context, o TuneOptions) (*Tuning, error) {
	const usualTrials = 20
	s := &search{TuneOptions: o, crew: j.newCrew(), start: time.Now(), limit: j.Settings.TimeLimit, count: cmp.Or(j.Settings.Trials, usualTrials)}
	if s.limit > 0 && j.Settings.Trials == 0 {
		s.count = math.MaxInt32
	}
	space, err := j.Settings.Dimensions()
	if err != nil {
		return nil, err
	}
	if err := s.prepare(ctx, space); err != nil {
		return nil, err
	}
	timed := ctx
	if s.limit > 0 {
		var cancel context.CancelFunc
		timed, cancel = context.WithDeadline(ctx, s.start.Add(s.limit))
		defer cancel()
	}
	if err := s.run(timed, space); err != nil && (ctx.Err() != nil || timed.Err() == nil) {
		return nil, err
	}
	s.tuning.Seconds = time.Since(s.start).Seconds()
	return s.tuning, s.tuning.decide(j.Reporter, s.Shards == 1)
}

func (s *search) prepare(ctx context.Context, space []config.Dimension) (err error) {
	j := s.job
	given := j.Settings.Given("Files", "Columns", "Reading", "Split", "Network", "Training", "Gates", "kernel", "precision")
	if given["preset"] = j.Settings.Preset; j.Settings.Source("time_limit") != config.FromFile {
		delete(given, "time_limit") // it was meant for the search
	}
	if s.settings, err = j.Settings.With(map[string]string{"time_limit": "0"}); err != nil {
		return err
	}
	if s.course, err = j.newCourse(ctx, s.settings, space, s.Metric); err != nil {
		return err
	}
	s.took, s.gains = make([]time.Duration, s.course.stages), make([][]float64, s.course.stages)
	s.tuning = &Tuning{Metric: s.course.metric.Name, Rows: len(s.course.rows), Untuned: given, Shards: []int{s.Shard}, Of: s.Shards}
	s.tuning.Search = s.fingerprint(space)
	return nil
}

// run tries the untuned settings, and then this shard's share of the others.
func (s *search) run(ctx context.Context, space []config.Dimension) error {
	const bestCosts = 4 // about that many fits of auto
	completed, err := s.tryUntuned(ctx)
	if err != nil {
		return err
	}
	var wholeFit time.Duration
	for _, took := range s.took[s.course.firstWhole():] {
		wholeFit += took
	}
	candidates := newCandidates(space, s.settings, completed, s.untuned == nil)
	// More work is the surest gain there is, so it comes first. A shortened fit would say nothing of it.
	tryBest := space == nil && s.settings.Preset == config.Auto && !s.job.Settings.IsSet("preset")
	if tryBest {
		candidates.list = append(candidates.list, map[string]string{"preset": config.Best})
	}
	return s.each(ctx, (s.count-1+s.Shards-s.Shard)/s.Shards, s.job.fitsAtOnce(), func(ctx context.Context, task, threads int) error {
		number, stage := task*s.Shards+s.Shard-1, 0
		var changes map[string]string
		if s.alone(func() { changes = candidates.at(number) }); changes == nil || !s.hasTimeFor(wholeFit/2) {
			return errEnough
		}
		if tryBest && number == 0 {
			if stage = s.course.firstWhole(); !s.hasTimeFor(bestCosts * wholeFit) {
				return nil
			}
		}
		return s.try(ctx, number+2, changes, stage, threads)
	})
}

func (s *search) hasTimeFor(work time.Duration) bool {
	return s.limit == 0 || time.Since(s.start)+work < s.limit
}

// tryUntuned sets the mark for every stage, and returns the settings as a fit completed them.
func (s *search) tryUntuned(ctx context.Context) (completed *config.Settings, err error) {
	c, t, start := s.course, &Trial{Number: 1, Settings: map[string]any{}, Status: Unfinished, Score: undefined, Gain: undefined, Noise: undefined}, time.Now()
	outcomes := make([]*model.Outcomes, c.stages)
	err = s.each(ctx, c.stages, s.job.fitsAtOnce(), func(ctx context.Context, stage, threads int) (err error) {
		began := time.Now()
		job, err := s.jobFor(nil, stage, threads)
		if err == nil {
			outcomes[stage], err = c.run(ctx, job, stage)
			if s.took[stage] = time.Since(began); hasDiverged(err) || err == nil && stage == c.stages-1 {
				s.alone(func() { completed = job.Settings })
			}
		}
		return err
	})
	switch {
	case hasDiverged(err):
		t.Status, err = Diverged, nil
	case err == nil:
		for stage := range outcomes {
			s.untuned = append(s.untuned, c.standing(outcomes[:stage+1]))
		}
		t.Status, t.Score, t.Gain, t.Noise = Finished, model.Figure(s.untuned[c.stages-1].score), 0, 0
		if !t.Score.Defined() {
			return nil, config.Errorf("--metric: %s is undefined for the untuned model, so nothing can be compared with it; choose another", c.metric.Name)
		}
	case ctx.Err() == nil:
		return nil, err
	}
	s.record(t, start)
	return completed, err
}

// try takes one set of changes through the stages from the given one, for as long as it keeps up.
func (s *search) try(ctx context.Context, number int, changes map[string]string, stage, threads int) error {
	changed, err := s.settings.With(changes)
	if err != nil {
		return err
	}
	c, start := s.course, time.Now()
	t := &Trial{Number: number, Settings: changed.Values(slices.Collect(maps.Keys(changes))...), Score: undefined, Gain: undefined, Noise: undefined}
	var outcomes []*model.Outcomes
	for t.Status = Finished; stage < c.stages && t.Status == Finished; stage++ {
		job, err := s.jobFor(changes, stage, threads)
		if err != nil {
			return err
		}
		o, err := c.run(ctx, job, stage)
		switch {
		case err != nil && ctx.Err() != nil && stage == 0:
			return ctx.Err()
		case err != nil && ctx.Err() != nil:
			t.Status = Unfinished
		case hasDiverged(err):
			t.Status, t.Gain, t.Noise = Diverged, undefined, undefined
		case err != nil:
			job.Reporter.Warnf("a trial failed: %v", err)
			t.Status = Failed
		default:
			outcomes = append(outcomes, o)
			s.judge(t, c.standing(outcomes), stage)
		}
	}
	s.record(t, start)
	return ctx.Err()
}

// judge compares a trial with the untuned settings at the same stage, and drops it if it is unlikely to win.
// Without a time limit nothing else has a say, so the result does not depend on threads or shards.
func (s *search) judge(t *Trial, now standing, stage int) {
	last := stage == s.course.stages-1
	if last {
		t.Score = model.Figure(now.score)
	}
	if s.untuned == nil {
		return
	}
	gain, noise := s.course.compare(now, s.untuned[stage])
	if t.Gain, t.Noise = model.Figure(gain), model.Figure(noise); last {
		return
	}
	s.alone(func() {
		ahead := len(slices.DeleteFunc(slices.Clone(s.gains[stage]), func(other float64) bool { return other <= gain }))
		s.gains[stage] = append(s.gains[stage], gain)
		if !(gain > s.course.hurdle(stage)*noise) || s.limit > 0 && ahead > len(s.gains[stage])/s.course.keepOneIn(stage) {
			t.Status = Dropped
		}
	})
}

func (s *search) jobFor(changes map[string]string, stage, threads int) (*Job, error) {
	all := s.course.shortcuts(s.settings, stage)
	maps.Copy(all, changes)
	settings, err := s.settings.With(all)
	if err != nil {
		return nil, err
	}
	return s.member(settings, threads, func(float64) { s.showProgress() }), nil
}

func (s *search) record(t *Trial, start time.Time) {
	t.Seconds = time.Since(start).Seconds()
	s.alone(func() {
		s.tuning.Trials = append(s.tuning.Trials, t)
		s.Finished(s.tuning.Metric, t)
	})
}

func (s *search) showProgress() {
	done := len(s.tuning.Trials)
	fraction := float64(done) / float64(1+(s.count-1+s.Shards-1)/s.Shards)
	if s.limit > 0 {
		fraction = max(fraction, float64(time.Since(s.start))/float64(s.limit))
	}
	s.Watch(min(fraction, 1), fmt.Sprintf("trial %d", done+1))
}

func hasDiverged(err error) bool {
	return errors.As(err, new(*train.DivergedError)) || errors.As(err, new(*model.NotFiniteError))
}
