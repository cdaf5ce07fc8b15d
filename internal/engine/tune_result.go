package engine

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	"nnc/internal/config"
	"nnc/internal/gate"
	"nnc/internal/model"
)

// A Tuning is what tune found. Its JSON is the --json output, and what a shard hands to --merge.
type Tuning struct {
	Metric  string         `json:"metric"`
	Rows    int            `json:"rows"`    // those that the search saw
	Winner  int            `json:"winner"`  // the number of a trial
	Config  map[string]any `json:"config"`  // the untuned settings with the winner's changes
	Trials  []*Trial       `json:"trials"`  // best first
	Untuned map[string]any `json:"untuned"` // the settings that the user gave
	Seconds float64        `json:"seconds"`

	Search string `json:"search"` // a hash that the shards of one search share
	Shards []int  `json:"shards"` // those that are in here
	Of     int    `json:"of"`
}

// A Trial is one set of changes to the settings. The first has none.
type Trial struct {
	Number   int            `json:"trial"`
	Settings map[string]any `json:"settings"`
	Status   Status         `json:"status"`
	Score    model.Figure   `json:"score"` // undefined unless it finished
	Gain     model.Figure   `json:"gain"`  // on the untuned settings, in the last stage that it reached
	Noise    model.Figure   `json:"noise"` // the standard error of the gain
	Seconds  float64        `json:"seconds"`
}

// A Status is how a trial ended.
type Status string

// The statuses, in the order of the leaderboard.
const (
	Finished   Status = "finished"
	Unfinished Status = "unfinished" // time ran out
	Dropped    Status = "dropped"
	Diverged   Status = "diverged"
	Failed     Status = "failed"
)

// Statuses lists them in that order.
func Statuses() []Status { return []Status{Finished, Unfinished, Dropped, Diverged, Failed} }

var undefined = model.Figure(math.NaN())

// Trial finds a trial by its number.
func (t *Tuning) Trial(number int) *Trial {
	return t.Trials[slices.IndexFunc(t.Trials, func(trial *Trial) bool { return trial.Number == number })]
}

// rank puts the best trial first.
func (t *Tuning) rank() {
	metric, _ := gate.FindMetric(t.Metric)
	merit := func(trial *Trial) model.Figure {
		switch {
		case trial.Gain.Defined():
			return trial.Gain
		case metric.HigherIsBetter:
			return trial.Score
		}
		return -trial.Score
	}
	slices.SortFunc(t.Trials, func(a, b *Trial) int {
		return cmp.Or(slices.Index(Statuses(), a.Status)-slices.Index(Statuses(), b.Status), cmp.Compare(merit(b), merit(a)), a.Number-b.Number)
	})
}

// leader is the best of the trials whose gain is beyond noise, or else the untuned one. The best of many
// equals would show a small gain by luck, and be no better on new rows.
func (t *Tuning) leader() *Trial {
	const beyondNoise = 1.5
	t.rank()
	untuned := t.Trial(1)
	for _, trial := range t.Trials {
		if trial.Status == Finished && (trial.Gain > beyondNoise*trial.Noise || untuned.Status == Diverged && trial.Score.Defined()) {
			return trial
		}
	}
	return untuned
}

// decide names the winner. Unless it is final, other shards may yet bring what this one lacks.
func (t *Tuning) decide(r Reporter, final bool) error {
	winner := t.leader()
	t.Winner, t.Config = winner.Number, maps.Clone(t.Untuned)
	maps.Copy(t.Config, winner.Settings)
	switch {
	case winner.Status == Diverged && final:
		return errors.New("no trial finished, and the untuned settings diverged; try a lower learning_rate")
	case winner.Status == Unfinished:
		r.Warnf("time ran out before the untuned settings had been scored, so nothing else was tried; raise time_limit")
	}
	return nil
}

// fingerprint hashes what must be the same in every shard. Paths and machines may differ.
func (s *search) fingerprint(space []config.Dimension) string {
	settings := s.settings.Values("Columns", "Split", "Network", "Training", "folds", "trials")
	hash := sha256.Sum256(fmt.Append(nil, s.course.dataset.Table.Digest(), settings, space, s.course.metric.Name, s.Shards))
	return fmt.Sprintf("%x", hash[:8])
}

// Merge joins the results of a search's shards.
func (j *Job) Merge(paths []string) (*Tuning, error) {
	var all *Tuning
	for _, path := range paths {
		t, err := readTuning(path)
		switch {
		case err != nil:
			return nil, err
		case all == nil:
			all = t
		case t.Search != all.Search:
			return nil, fmt.Errorf("%s and %s are from different searches: their data, settings or number of shards differ", paths[0], path)
		case slices.ContainsFunc(t.Shards, func(shard int) bool { return slices.Contains(all.Shards, shard) }):
			return nil, fmt.Errorf("%s repeats a shard that another file has", path)
		default:
			all.absorb(t)
		}
	}
	if slices.Sort(all.Shards); len(all.Shards) < all.Of {
		j.Reporter.Warnf("only %d of the %d shards are here, so some trials are missing", len(all.Shards), all.Of)
	}
	return all, all.decide(j.Reporter, true)
}

// absorb adds another shard's trials. Of the untuned settings, which every shard runs, one run is enough.
func (t *Tuning) absorb(other *Tuning) {
	t.Shards, t.Seconds = append(t.Shards, other.Shards...), max(t.Seconds, other.Seconds)
	for _, trial := range other.Trials {
		if trial.Number != 1 {
			t.Trials = append(t.Trials, trial)
		} else if untuned := t.Trial(1); untuned.Status == Unfinished {
			*untuned = *trial
		}
	}
}

func readTuning(path string) (*Tuning, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read a shard's results: %w", err)
	}
	t := new(Tuning)
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber() // a seed may have more digits than a float64
	if decoder.Decode(t) != nil || t.Search == "" || t.Untuned == nil || len(t.Shards) == 0 || slices.Contains(t.Trials, nil) ||
		!slices.ContainsFunc(t.Trials, func(trial *Trial) bool { return trial.Number == 1 }) {
		return nil, fmt.Errorf("%s is not the result of a shard; nnc tune --shard writes one to its --output", path)
	}
	return t, nil
}
