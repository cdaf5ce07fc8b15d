package engine

import (
	"context"
	"math"
	"slices"

	"nnc/internal/config"
	"nnc/internal/model"
)

// A course is the stages that every trial goes through, on the same rows, none of them a test row.
// A single network's stages are the folds of a cross-validation. An ensemble answers out of fold by
// itself, so its stages are a small short fit and then a whole one.
type course struct {
	dataset  *Dataset
	rows     []int32
	metric   model.Metric
	stages   int
	rotation *rotation // nil for an ensemble
	blockOf  []int8    // by row of the table
}

// The noise in a score is judged from how it changes as each of so many blocks of rows is left out.
const blocks = 20

// newCourse loads the data. It fixes the positive class in trials, the settings that all will start from.
func (j *Job) newCourse(ctx context.Context, trials *config.Settings, space []config.Dimension, metric string) (*course, error) {
	p, err := j.planAsTrainWould(ctx)
	if err != nil {
		return nil, err
	}
	d := p.dataset
	c := &course{dataset: d, stages: 2, blockOf: make([]int8, d.Table.Len())}
	if c.metric, err = chooseMetric(metric, d.classCount()); err != nil {
		return nil, err
	}
	c.rows = slices.Concat(p.sides.Train, p.sides.Validation)
	slices.Sort(c.rows)
	for i, block := range j.Folder(d, c.rows).Deal(blocks, math.MaxUint64).Of {
		c.blockOf[c.rows[i]] = int8(block)
	}
	// An ensemble's own folds do not keep to the past, and a trial that is no ensemble has none.
	s := j.Settings
	if len(s.Members) == 0 || s.Order == "ordered" || slices.ContainsFunc(space, func(d config.Dimension) bool { return d.Key == "preset" || d.Key == "members" }) {
		if c.rotation, err = j.newRotation(d, c.rows, s.Folds); err != nil {
			return nil, err
		}
		const enoughToJudge = 20_000
		if c.stages = s.Folds; !s.IsSet("folds") && !c.rotation.ordered {
			c.stages = min(s.Folds, 1+enoughToJudge*s.Folds/len(c.rows))
		}
	}
	return c, settlePositive(trials, d, c.rows)
}

// planAsTrainWould holds out the rows that train will, which under against are those of the old model's split.
func (j *Job) planAsTrainWould(ctx context.Context) (*plan, error) {
	rival, err := j.openRival(j.Settings.Model)
	if err != nil {
		return nil, err
	}
	p, err := j.planNew(ctx, mostCodes, nil)
	if err != nil || rival == nil {
		return p, err
	}
	return p, j.keepSides(ctx, rival, p)
}

// shortcuts are the settings that make a stage cheaper than a whole fit.
func (c *course) shortcuts(s *config.Settings, stage int) map[string]string {
	changes := map[string]string{}
	if stage < c.firstWhole() {
		// One round alone would favour whatever learns fastest.
		if changes["member_folds"] = "2"; s.Rounds > 2 && (s.IsSet("rounds") || !s.IsSet("epochs")) {
			changes["rounds"] = "2"
		}
	}
	return changes
}

// firstWhole is the first stage that takes no shortcuts.
func (c *course) firstWhole() int {
	if c.rotation == nil {
		return 1
	}
	return 0
}

// hurdle is the gain, in units of its noise, that a trial needs to go on from a stage. It rises with the evidence.
func (c *course) hurdle(stage int) float64 {
	if c.rotation == nil {
		return 1
	}
	return 1.5*float64(stage+1)/float64(c.stages) - 0.5
}

// keepOneIn says how far up among the others at a stage a trial must be to go on, when time is limited.
func (c *course) keepOneIn(stage int) int {
	if stage < c.firstWhole() {
		return 6
	}
	return 2
}

func (c *course) run(ctx context.Context, j *Job, stage int) (*model.Outcomes, error) {
	if c.rotation == nil {
		_, run, err := j.fitOn(ctx, c.dataset, c.rows)
		if err != nil {
			return nil, err
		}
		return run.OutOfFold, nil
	}
	fitted, judged := c.rotation.round(stage)
	fold, err := j.judgeFold(ctx, c.dataset, fitted, judged, false)
	return fold.Outcomes, err
}

// A standing is a score, and what it would be without each block of rows.
type standing struct {
	score   float64
	without [blocks]float64
}

// standing takes the outcomes of a trial's stages so far.
func (c *course) standing(stages []*model.Outcomes) standing {
	o := stages[len(stages)-1]
	if c.rotation != nil {
		o = model.Join(stages)
	}
	s := standing{score: o.Measure(c.metric)}
	var rest *model.Outcomes
	places := make([]int32, 0, o.Rows)
	for block := range s.without {
		places = places[:0]
		for i, row := range o.At {
			if int(c.blockOf[row]) != block {
				places = append(places, int32(i))
			}
		}
		if s.without[block] = math.NaN(); len(places) < o.Rows {
			rest = o.Pick(places, rest)
			s.without[block] = rest.Measure(c.metric)
		}
	}
	return s
}

// compare returns by how much a is better than b, and the standard error of that by the jackknife.
func (c *course) compare(a, b standing) (gain, noise float64) {
	var differences []float64
	for block := range a.without {
		if difference := a.without[block] - b.without[block]; !math.IsNaN(difference) {
			differences = append(differences, difference)
		}
	}
	_, deviation := meanAndDeviation(differences)
	n := float64(len(differences))
	if gain = b.score - a.score; c.metric.HigherIsBetter {
		gain = a.score - b.score
	}
	return gain, deviation * (n - 1) / math.Sqrt(n)
}
