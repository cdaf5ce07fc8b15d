package model

import (
	"math"
	"slices"
	"testing"

	"nnc/internal/encode"
)

// scored makes outcomes of two classes from the probabilities of the second.
func scored(classes []int32, scores []float32) *Outcomes {
	m := &Model{Classes: &encode.Classes{Labels: []string{"no", "yes"}}, Counts: []int{1, 1}, Positive: 1, Threshold: 0.5, Members: []Member{{}}}
	o := &Outcomes{model: m, Rows: len(classes), Class: classes}
	o.allocate()
	for i, score := range scores {
		o.record(i, []float32{1 - score, score})
	}
	return o
}

func TestROCTakesTiesTogether(t *testing.T) {
	o := scored([]int32{1, 1, 0, 0}, []float32{0.75, 0.5, 0.5, 0.25})
	curve, area := o.ROC(1)
	if want := []Point{{0, 0}, {0, 0.5}, {0.5, 1}, {1, 1}}; !slices.Equal(curve, want) || area != float64(o.Metrics()["auc"]) {
		t.Errorf("got %v with area %g", curve, area)
	}
	if curve, _ := scored([]int32{1, 1}, []float32{0.75, 0.5}).ROC(1); curve != nil {
		t.Errorf("one class gave %v", curve)
	}
}

func TestCalibration(t *testing.T) {
	got := scored([]int32{0, 0, 0, 1, 1}, []float32{0.25, 0.25, 0.25, 0.25, 1}).Calibration()
	if want := []Tenth{{0.25, 0.25, 4}, {1, 1, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestJoinedOutcomesMeasureAsOne(t *testing.T) {
	classes, scores := []int32{1, 0, 1, 0, 0}, []float32{0.9, 0.6, 0.4, 0.3, 0.1}
	joined := Join([]*Outcomes{scored(classes[:2], scores[:2]), scored(classes[2:], scores[2:])}).Metrics()
	for name, want := range scored(classes, scores).Metrics() {
		if !(math.Abs(float64(joined[name]-want)) < 1e-12) {
			t.Errorf("%s is %g, not %g", name, joined[name], want)
		}
	}
}
