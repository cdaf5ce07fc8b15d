package model

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// Residuals say how far a regression model was off on rows that did not train it. They give
// conformal intervals: the share of new rows that fall inside is the level that was asked for.
type Residuals struct {
	Rows    int      `json:"rows"`
	Targets []Misses `json:"targets"`
}

// Misses are the errors for one target. Each was divided by the typical error at its prediction,
// so that intervals are narrow where the model is good and wide where it is not.
type Misses struct {
	// The mean absolute error is Typical[i] around the prediction Around[i], and linear in between.
	Around  []float64 `json:"around"`
	Typical []float64 `json:"typical"`
	// Bounds[i] times the typical error covers the share level(i). There are as many as the rows support.
	Bounds []float32 `json:"bounds"`
}

const (
	levelUnit  = 10_000 // levels are whole numbers of its parts
	levelCount = 118
)

// level steps by 0.01 up to 0.9, by 0.005 up to 0.99, by 0.001 up to 0.999, and ends at 0.9999.
func level(i int) int {
	return min(100*(i+1), 9000+50*(i-89), 9900+10*(i-107), levelUnit-1)
}

// RowsForLevel is the fewest residuals that can bound an interval at this level, or 0 if none can.
func RowsForLevel(share float64) int {
	if i := levelIndex(share); i < levelCount {
		return (levelUnit - 1) / (levelUnit - level(i))
	}
	return 0
}

// levelIndex finds the lowest level that is at least the share.
func levelIndex(share float64) (i int) {
	for i < levelCount && float64(level(i))/levelUnit < share {
		i++
	}
	return i
}

// NewResiduals summarises the errors on the test rows, and if those are few also on the validation
// rows or out of fold. Either may be nil. It returns nil for classes, or if both are.
func NewResiduals(test, validation *Outcomes, ordered bool) *Residuals {
	// The others are second best: they chose the epoch, were answered by a part of the ensemble
	// only, and in an ordered table are not from the future.
	const enough, enoughOfTheFuture = 2000, 100
	sources := []*Outcomes{test, validation}
	if test != nil && (test.Rows >= enough || ordered && test.Rows >= enoughOfTheFuture) {
		sources = sources[:1]
	}
	sources = slices.DeleteFunc(sources, func(o *Outcomes) bool { return o == nil || o.Rows == 0 || o.Actual == nil })
	if len(sources) == 0 {
		return nil
	}
	r := new(Residuals)
	for target := range sources[0].Actual {
		var all []residual
		for _, o := range sources {
			// Quantiles are as good from an even sample, and sorting a million would be felt.
			const most = 50_000
			for i := 0; i < o.Rows; i += 1 + o.Rows/most {
				all = append(all, residual{o.Predicted[target][i], math.Abs(o.Actual[target][i] - o.Predicted[target][i])})
			}
		}
		r.Rows, r.Targets = len(all), append(r.Targets, summarizeMisses(all))
	}
	return r
}

type residual struct{ predicted, size float64 }

func summarizeMisses(all []residual) (m Misses) {
	// With so many rows in a stretch, fitting its typical error hardly flatters their own bounds.
	const rowsInStretch, mostStretches, leastShare = 150, 10, 0.05
	slices.SortFunc(all, func(a, b residual) int {
		return cmp.Or(cmp.Compare(a.predicted, b.predicted), cmp.Compare(a.size, b.size))
	})
	var overall mean
	for _, r := range all {
		overall.add(r.size)
	}
	stretches := min(max(len(all)/rowsInStretch, 1), mostStretches)
	for s := range stretches {
		stretch := all[s*len(all)/stretches : (s+1)*len(all)/stretches]
		around := stretch[len(stretch)/2].predicted
		if s > 0 && around == m.Around[len(m.Around)-1] {
			continue
		}
		// Rows with equal predictions are in order of their errors, so they must all count.
		from, _ := slices.BinarySearchFunc(all, stretch[0].predicted, func(r residual, x float64) int { return cmp.Compare(r.predicted, x) })
		var sizes mean
		for i := from; i < len(all) && all[i].predicted <= stretch[len(stretch)-1].predicted; i++ {
			sizes.add(all[i].size)
		}
		m.Around = append(m.Around, around)
		m.Typical = append(m.Typical, cmp.Or(max(sizes.value(), leastShare*overall.value()), 1))
	}
	scores := make([]float64, len(all))
	for i, r := range all {
		scores[i] = r.size / m.typicalAt(r.predicted)
	}
	slices.Sort(scores)
	for i := range levelCount {
		// A new row is as likely to take any of the len+1 places among the scores.
		if rank := ((len(scores)+1)*level(i) + levelUnit - 1) / levelUnit; rank <= len(scores) {
			m.Bounds = append(m.Bounds, float32(scores[rank-1]))
		}
	}
	return m
}

func (m *Misses) typicalAt(predicted float64) float64 {
	above, _ := slices.BinarySearch(m.Around, predicted)
	if above == 0 || above == len(m.Around) {
		return m.Typical[max(above-1, 0)]
	}
	part := (predicted - m.Around[above-1]) / (m.Around[above] - m.Around[above-1])
	return m.Typical[above-1] + part*(m.Typical[above]-m.Typical[above-1])
}

// An Interval gives the bounds of a prediction for one of the targets.
type Interval func(target int, predicted float64) (low, high float64)

// Interval returns the intervals that hold at least this share of new rows, or nil if the
// residuals are too few to tell.
func (r *Residuals) Interval(share float64) Interval {
	i := levelIndex(share)
	if r == nil || i >= len(r.Targets[0].Bounds) {
		return nil
	}
	return func(target int, predicted float64) (low, high float64) {
		m := &r.Targets[target]
		reach := float64(m.Bounds[i]) * m.typicalAt(predicted)
		return predicted - reach, predicted + reach
	}
}

// check finds what would make residuals from a file unsafe to use.
func (r *Residuals) check(targets int) error {
	if r == nil {
		return nil
	}
	misshapen := func(m Misses) bool {
		return len(m.Around) == 0 || len(m.Around) != len(m.Typical) || len(m.Bounds) != len(r.Targets[0].Bounds) || len(m.Bounds) > levelCount
	}
	if targets == 0 || len(r.Targets) != targets || slices.ContainsFunc(r.Targets, misshapen) {
		return errors.New("its residuals do not match its targets")
	}
	return nil
}
