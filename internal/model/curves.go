package model

import (
	"cmp"
	"slices"
)

// A Point is a place on a curve.
type Point struct{ X, Y float64 }

// A claim is the probability that a model gave to something, and whether that was so.
type claim struct {
	probability float64
	right       bool
}

// claims lists, surest first, what the model said of one class, or for a class of -1 of its own answer.
func (o *Outcomes) claims(class int) []claim {
	var claims []claim
	width := o.model.Outputs()
	for i := 0; i < o.Rows; i += o.stride {
		claimed := class
		if class < 0 {
			claimed = int(o.Answer[i])
		}
		claims = append(claims, claim{probability(o.sampled[i/o.stride*width:][:width], claimed), int(o.Class[i]) == claimed})
	}
	slices.SortFunc(claims, func(a, b claim) int { return cmp.Compare(b.probability, a.probability) })
	return claims
}

// ROC traces the share of a class's rows that are found (Y) against the share of other rows that are
// taken for it (X) as the threshold falls, and gives the area below. It is nil without both kinds of row.
func (o *Outcomes) ROC(class int) (curve []Point, area float64) {
	claims := o.claims(class)
	var at Point
	curve = []Point{at}
	for i, c := range claims {
		if c.right {
			at.Y++
		} else {
			at.X++
		}
		if i+1 == len(claims) || claims[i+1].probability != c.probability {
			last := curve[len(curve)-1]
			curve, area = append(curve, at), area+(at.X-last.X)*(at.Y+last.Y)/2
		}
	}
	if at.X == 0 || at.Y == 0 {
		return nil, 0
	}
	for i := range curve {
		curve[i] = Point{curve[i].X / at.X, curve[i].Y / at.Y}
	}
	return curve, area / (at.X * at.Y)
}

// A Tenth is the rows whose probabilities fall in one tenth of the range.
type Tenth struct {
	Said, Found float64 // their mean probability, and how often it came true
	Rows        int
}

// Calibration compares probabilities with what happened: those of the positive one of two classes,
// or else those of the model's answers. Empty tenths are left out.
func (o *Outcomes) Calibration() []Tenth {
	class := -1
	if o.model.Binary() {
		class = o.model.Positive
	}
	tenths := make([]Tenth, 10)
	for _, c := range o.claims(class) {
		t := &tenths[min(int(10*c.probability), 9)]
		if t.Said, t.Rows = t.Said+c.probability, t.Rows+1; c.right {
			t.Found++
		}
	}
	tenths = slices.DeleteFunc(tenths, func(t Tenth) bool { return t.Rows == 0 })
	for i, t := range tenths {
		tenths[i].Said, tenths[i].Found = t.Said/float64(t.Rows), t.Found/float64(t.Rows)
	}
	return tenths
}

// ClassFigures measure the answers for one class.
type ClassFigures struct {
	Rows              int
	Precision, Recall Figure
}

// ByClass measures each class by itself.
func (o *Outcomes) ByClass() []ClassFigures {
	figures := make([]ClassFigures, o.model.Outputs())
	for class, t := range o.tallies()[:len(figures)] {
		figures[class] = ClassFigures{int(t.rows), Figure(t.precision()), Figure(t.recall())}
	}
	return figures
}
