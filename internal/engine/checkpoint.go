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

	"nnc/internal/persist"
	"nnc/internal/train"
)

// runTrainer is the one way that a job runs a trainer. Each run of one fit has its own number, the
// same every time, and several may be going at once. Resuming is doing the whole job again, with
// each trainer put back where it was.
func (j *Job) runTrainer(ctx context.Context, number int, trainer *train.Trainer, observe func(train.Progress)) error {
	id := runID{j.refitting, number}
	var watch *stopwatch
	if j.checkpoint != nil {
		watch = j.checkpoint.begin(id, trainer)
	}
	j.history.add(id, trainer.State().History...)
	err := trainer.Run(ctx, func(p train.Progress) {
		if p.EpochDone {
			j.history.add(id, p.Epoch)
		} else {
			j.history.add(id)
		}
		if watch != nil {
			j.checkpoint.offer(watch)
		}
		if observe != nil {
			observe(p)
		}
	})
	if watch != nil {
		j.checkpoint.end(watch, err)
	}
	return err
}

// A runID names one trainer's run within a job.
type runID struct {
	Refit  bool
	Number int
}

// A checkpointFile is the contents of <model>.ckpt.
type checkpointFile struct {
	Facts []fact
	Runs  []savedRun
}

// A fact is something that decides the course of training.
type fact struct{ Name, Value string }

type savedRun struct {
	ID    runID
	Spent time.Duration
	State train.State
}

// A checkpoint collects the states of a job's trainers. Time is divided into rounds: in each, every
// running trainer hands in a copy of its state, and the last to do so writes the file.
type checkpoint struct {
	model    string
	facts    []fact
	started  time.Time
	interval time.Duration

	lock    sync.Mutex
	runs    map[runID]savedRun
	running map[*stopwatch]bool
	written int   // the last round
	failure error // of the first write that failed
}

// A stopwatch follows one running trainer.
type stopwatch struct {
	id      runID
	trainer *train.Trainer
	started time.Time // as if it had never been stopped
	round   int       // of its last copy
}

// openCheckpoint gives nil if the model is not a file.
func (j *Job) openCheckpoint(model string, p *plan, dataHash string) *checkpoint {
	path := persist.CheckpointPath(model)
	if path == "" {
		return nil
	}
	c := &checkpoint{
		model: model, facts: j.facts(p, dataHash), started: time.Now(), interval: j.Settings.CheckpointInterval,
		runs: map[runID]savedRun{}, running: map[*stopwatch]bool{},
	}
	if !j.Settings.Resume {
		return c
	}
	var saved checkpointFile
	switch err := persist.LoadCheckpoint(model, &saved); {
	case errors.Is(err, fs.ErrNotExist):
		j.Reporter.Notef("starting afresh, as there is no checkpoint %s", path)
	case err != nil:
		j.Reporter.Notef("starting afresh, as the checkpoint %s cannot be used: %v", path, err)
	case !slices.Equal(saved.Facts, c.facts):
		j.Reporter.Notef("starting afresh, as the checkpoint %s is from another run: %s", path, describeChanges(saved.Facts, c.facts))
	default:
		var spent time.Duration
		for _, run := range saved.Runs {
			c.runs[run.ID], spent = run, spent+run.Spent
		}
		j.Reporter.Notef("resuming from %s, which holds %.1fs of training", path, spent.Seconds())
	}
	return c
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

func (c *checkpoint) round() int {
	if c.interval == 0 {
		return 0
	}
	return int(time.Since(c.started) / c.interval)
}

// begin puts a trainer back where the checkpoint has it.
func (c *checkpoint) begin(id runID, trainer *train.Trainer) *stopwatch {
	c.lock.Lock()
	defer c.lock.Unlock()
	run, found := c.runs[id]
	if found {
		trainer.Restore(&run.State)
		if trainer.TimeLimit > 0 {
			trainer.TimeLimit = max(1, trainer.TimeLimit-run.Spent)
		}
	}
	w := &stopwatch{id, trainer, time.Now().Add(-run.Spent), c.round()}
	c.running[w] = true
	return w
}

// offer is called while the trainer's state is whole.
func (c *checkpoint) offer(w *stopwatch) {
	round := c.round()
	if round == w.round {
		return
	}
	state := w.trainer.State().Clone()
	c.lock.Lock()
	defer c.lock.Unlock()
	c.runs[w.id], w.round = savedRun{w.id, time.Since(w.started), *state}, round
	c.writeIfDue()
}

// end takes the state in which a trainer finished or was stopped.
func (c *checkpoint) end(w *stopwatch, err error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	delete(c.running, w)
	switch _, diverged := errors.AsType[*train.DivergedError](err); {
	case err == nil:
		c.runs[w.id] = savedRun{w.id, time.Since(w.started), *w.trainer.State().Clone()}
		c.writeIfDue()
	case !diverged: // nothing touches the state again, and there is no time to copy it
		c.runs[w.id] = savedRun{w.id, time.Since(w.started), *w.trainer.State()}
	}
}

func (c *checkpoint) writeIfDue() {
	round := c.round()
	for w := range c.running {
		round = min(round, w.round)
	}
	if round > c.written {
		c.written = round
		c.failure = cmp.Or(c.failure, c.write())
	}
}

// write needs the lock, or no trainer to be running.
func (c *checkpoint) write() error {
	return persist.SaveCheckpoint(c.model, &checkpointFile{c.facts, slices.Collect(maps.Values(c.runs))})
}

// closeCheckpoint removes the checkpoint of a job that has come to its end, be that a model, a failed
// gate or divergence. It writes that of a job which was stopped, and leaves that of one which failed otherwise.
func (j *Job) closeCheckpoint(ctx context.Context, outcome error) {
	c := j.checkpoint
	if j.checkpoint = nil; c == nil {
		return
	}
	path := persist.CheckpointPath(c.model)
	_, diverged := errors.AsType[*train.DivergedError](outcome)
	switch {
	case outcome == nil || diverged:
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			j.Reporter.Warnf("%v", err)
		}
	case ctx.Err() != nil && len(c.runs) > 0:
		if c.failure = c.write(); c.failure == nil {
			j.Reporter.Notef("wrote %s; the same command with --resume goes on from it", path)
		}
	}
	if c.failure != nil {
		j.Reporter.Warnf("a checkpoint was lost: %v", c.failure)
	}
}
