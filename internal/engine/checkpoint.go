package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"nnc/internal/data"
	"nnc/internal/model"
	"nnc/internal/persist"
	"nnc/internal/train"
)

// runTrainer is the one way that a job runs a trainer. Each run of one fit has its own number, the
// same every time, and several may be going at once. Resuming is doing the whole job again, with
// each trainer put back where it was.
func (j *Job) runTrainer(ctx context.Context, number int, trainer *train.Trainer, observe func(train.Progress)) error {
	id := runID{j.refitting, number}
	watched := j.checkpoint.begin(id, trainer)
	j.history.add(id, trainer.State().History...)
	err := trainer.Run(ctx, func(p train.Progress) {
		if p.EpochDone {
			j.history.add(id, p.Epoch)
		} else {
			j.history.add(id)
		}
		j.checkpoint.offer(watched)
		if observe != nil {
			observe(p)
		}
	})
	j.checkpoint.end(watched, err)
	return err
}

// fitPlan runs a plan's fit, in what earlier attempts have left of the time limit.
func (j *Job) fitPlan(ctx context.Context, p *plan, sides data.Sides) (*model.Model, *Run, error) {
	if c, s := j.checkpoint, j.Settings; c != nil {
		if c.spent = &c.file.FitTime; j.refitting {
			c.spent = &c.file.RefitTime
		}
		if limit := s.TimeLimit; limit > 0 {
			s.TimeLimit = max(1, limit-*c.spent)
			defer func() { s.TimeLimit = limit }()
		}
		c.fitStarted = time.Now().Add(-*c.spent)
	}
	return p.fit(ctx, p.dataset, sides)
}

// A runID names one trainer's run within a job.
type runID struct {
	Refit  bool
	Number int
}

// A checkpointFile is the contents of <model>.ckpt.
type checkpointFile struct {
	Facts              []fact
	FitTime, RefitTime time.Duration
	Runs               []savedRun
}

// A fact is something that decides the course of training.
type fact struct{ Name, Value string }

type savedRun struct {
	ID    runID
	State train.State
}

// A checkpoint collects the states of a job's trainers. Time is divided into periods: in each, every
// running trainer hands in a copy of its state, and the last to do so writes the file.
// The methods that trainers call do nothing on nil.
type checkpoint struct {
	model      string
	started    time.Time
	interval   time.Duration
	fitStarted time.Time // as if it had never been stopped

	lock    sync.Mutex
	file    checkpointFile
	spent   *time.Duration // the file's time of this fit
	running map[*watch]bool
	written int   // the last period
	unsaved bool  // file has changed since
	stopped bool  // by a signal: write as soon as no trainer is running
	failure error // of the last write
}

// A watch follows one running trainer.
type watch struct {
	id      runID
	trainer *train.Trainer
	period  int // of its last copy
}

// openCheckpoint gives nil if the model is not a file.
func (j *Job) openCheckpoint(ctx context.Context, modelPath string, p *plan, dataHash string) *checkpoint {
	if persist.CheckpointPath(modelPath) == "" {
		return nil
	}
	c := &checkpoint{model: modelPath, started: time.Now(), interval: j.Settings.CheckpointInterval, running: map[*watch]bool{}}
	c.file.Facts = j.facts(p, dataHash)
	if j.Settings.Resume {
		j.resume(c)
	}
	// Between trainers the job may be slow to notice a signal, so this does not wait for it.
	context.AfterFunc(ctx, func() {
		c.lock.Lock()
		defer c.lock.Unlock()
		c.stopped = true
		c.writeIfDue()
	})
	return c
}

// resume takes over the saved checkpoint, or says why not.
func (j *Job) resume(c *checkpoint) {
	var saved checkpointFile
	path := persist.CheckpointPath(c.model)
	switch err := persist.LoadCheckpoint(c.model, &saved); {
	case errors.Is(err, fs.ErrNotExist):
		j.Reporter.Notef("starting afresh, as there is no checkpoint %s", path)
	case err != nil:
		j.Reporter.Notef("starting afresh, as the checkpoint %s cannot be used: %v", path, err)
	case !slices.Equal(saved.Facts, c.file.Facts):
		j.Reporter.Notef("starting afresh, as the checkpoint %s is from another run: %s", path, describeChanges(saved.Facts, c.file.Facts))
	default:
		c.file = saved
		j.Reporter.Notef("resuming from %s, which holds %.1fs of training", path, (saved.FitTime + saved.RefitTime).Seconds())
	}
}

// The facts that are hashes. The last follows from the others as a rule.
const (
	factData  = "data"
	factFrom  = "model named by --from"
	factSplit = "choice of columns or training rows"
)

func (j *Job) facts(p *plan, dataHash string) []fact {
	s := j.Settings
	facts := []fact{{factData, dataHash}, {"kernel", j.Kernel.Name}, {"nnc's version", j.Version}, {factFrom, persist.Checksum(j.from)}}
	values := s.Values("Columns", "Split", "Network", "Training", "precision")
	for _, key := range slices.Sorted(maps.Keys(values)) {
		// A preset may treat a setting that was given otherwise than the same value left open.
		if s.IsSet(key) {
			facts = append(facts, fact{key, fmt.Sprint(values[key])})
		}
	}
	layout, _ := json.Marshal([]any{p.schema, p.split})
	return append(facts, fact{factSplit, fmt.Sprint(crc32.ChecksumIEEE(layout))})
}

func describeChanges(before, now []fact) string {
	var changes []string
	value := func(facts []fact, name string) string {
		if at := slices.IndexFunc(facts, func(f fact) bool { return f.Name == name }); at >= 0 {
			return facts[at].Value
		}
		return "not set"
	}
	for _, f := range slices.Concat(now, before) {
		was, is := value(before, f.Name), value(now, f.Name)
		change := fmt.Sprintf("%s was %s and is now %s", f.Name, was, is)
		if f.Name == factData || f.Name == factFrom {
			change = "the " + f.Name + " has changed"
		}
		if was != is && f.Name != factSplit && !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return cmp.Or(strings.Join(changes, "; "), "the "+factSplit+" has changed")
}

func (c *checkpoint) period() int {
	if c.interval == 0 {
		return 0
	}
	return int(time.Since(c.started) / c.interval)
}

func (c *checkpoint) find(id runID) int {
	return slices.IndexFunc(c.file.Runs, func(run savedRun) bool { return run.ID == id })
}

func (c *checkpoint) keep(id runID, state *train.State) {
	if at := c.find(id); at >= 0 {
		c.file.Runs[at].State = *state
	} else {
		c.file.Runs = append(c.file.Runs, savedRun{id, *state})
	}
	*c.spent, c.unsaved = time.Since(c.fitStarted), true
}

// begin puts a trainer back where the checkpoint has it.
func (c *checkpoint) begin(id runID, trainer *train.Trainer) *watch {
	if c == nil {
		return nil
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	if at := c.find(id); at >= 0 {
		trainer.Restore(&c.file.Runs[at].State)
	}
	w := &watch{id, trainer, c.period()}
	c.running[w] = true
	return w
}

// offer is called while the trainer's state is whole.
func (c *checkpoint) offer(w *watch) {
	if c == nil || c.period() == w.period {
		return
	}
	state := w.trainer.State().Clone()
	c.lock.Lock()
	defer c.lock.Unlock()
	c.keep(w.id, state)
	w.period = c.period()
	c.writeIfDue()
}

// end takes the state in which a trainer finished or was stopped.
func (c *checkpoint) end(w *watch, err error) {
	if c == nil {
		return
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	delete(c.running, w)
	switch _, diverged := errors.AsType[*train.DivergedError](err); {
	case err == nil:
		c.keep(w.id, w.trainer.State().Clone())
	case !diverged: // nothing touches the state again, and there is no time to copy it
		c.keep(w.id, w.trainer.State())
	}
	c.writeIfDue()
}

func (c *checkpoint) writeIfDue() {
	period := c.period()
	for w := range c.running {
		period = min(period, w.period)
	}
	due := period > c.written
	if c.stopped {
		due = len(c.running) == 0
	}
	if due && c.unsaved {
		c.written, c.unsaved = period, false
		c.failure = persist.SaveCheckpoint(c.model, &c.file)
	}
}

// closeCheckpoint removes the checkpoint of a job that has come to its end, be that a model, a failed
// gate or divergence. It writes that of a job which was stopped, and leaves that of one which failed otherwise.
func (j *Job) closeCheckpoint(ctx context.Context, outcome error) {
	c := j.checkpoint
	if j.checkpoint = nil; c == nil {
		return
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	path := persist.CheckpointPath(c.model)
	_, diverged := errors.AsType[*train.DivergedError](outcome)
	switch {
	case outcome == nil || diverged:
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			j.Reporter.Warnf("%v", err)
		}
	case ctx.Err() != nil && len(c.file.Runs) > 0:
		c.stopped = true
		if c.writeIfDue(); c.failure == nil {
			j.Reporter.Notef("wrote %s; the same command with --resume goes on from it", path)
		}
	}
	if c.unsaved = false; c.failure != nil { // a late signal now finds nothing to write
		j.Reporter.Warnf("a checkpoint was lost: %v", c.failure)
	}
}
