package encode

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"nnc/internal/data"
)

// A Target is a column of numbers to predict. The network learns (value - Center) × Scale.
type Target struct {
	Column int     `json:"column"`
	Center float64 `json:"center"` // this and the rest are in the file's units
	Scale  float64 `json:"scale"`
	Mean   float64 `json:"mean"` // of the training rows
	Min    float64 `json:"min"`
	Max    float64 `json:"max"`
	// NotNegative raises answers below zero to zero.
	NotNegative bool `json:"not_negative,omitempty"`
}

// FitTargets learns from the given rows how to scale the columns, none of which may be missing there.
func FitTargets(t *data.Table, rows []int32, columns []int, scaling Scaling) []Target {
	targets := make([]Target, len(columns))
	for i, m := range summarize(t, rows, columns, 1) {
		offset := t.Columns[m.column].Offset
		center, scale := fitScale(t, rows, m, scaling)
		if scale == 0 {
			scale = 1
		}
		targets[i] = Target{
			Column: m.column, Center: center + offset, Scale: scale,
			Mean: m.mean() + offset, Min: float64(m.min) + offset, Max: float64(m.max) + offset,
		}
	}
	return targets
}

// Encode turns a value into what the network should output.
func (t *Target) Encode(value float64) float64 { return (value - t.Center) * t.Scale }

// Decode turns an output into the file's units.
func (t *Target) Decode(output float32) float64 {
	value := float64(output)/t.Scale + t.Center
	if t.NotNegative {
		return max(value, 0)
	}
	return value
}

// MapOnto scales the target so that its training range becomes low to high.
func (t *Target) MapOnto(low, high float64) {
	if t.Max > t.Min {
		t.Scale = (high - low) / (t.Max - t.Min)
	}
	t.Center = (t.Min+t.Max)/2 - (low+high)/2/t.Scale
}

// MaxClasses is the most classes that a target may have.
const MaxClasses = 10_000

// Classes are the values of a column to predict.
type Classes struct {
	Column int      `json:"column"`
	Labels []string `json:"labels"`
	// Values are what the labels stand for in a column of numbers, ascending. A column of
	// categories has none: its classes are its levels.
	Values []float64 `json:"values,omitempty"`
}

// FindClasses lists the classes that a column of numbers or categories has in the given rows, none
// of which may be missing there. It gives up, with an error, on finding more than most.
func FindClasses(t *data.Table, rows []int32, column, most int) (*Classes, error) {
	c := &t.Columns[column]
	tooMany := fmt.Errorf("the target %q has more than %d different values, too many to be classes", c.Name, most)
	if c.Kind == data.Category {
		if len(c.Levels) > most {
			return nil, tooMany
		}
		return &Classes{Column: column, Labels: c.Levels}, nil
	}
	seen := map[float64]bool{}
	for _, row := range rows {
		if seen[t.Value(int(row), column)] = true; len(seen) > most {
			return nil, tooMany
		}
	}
	classes := &Classes{Column: column, Values: slices.Sorted(maps.Keys(seen))}
	for _, value := range classes.Values {
		classes.Labels = append(classes.Labels, cmp.Or(c.Spellings[value], strconv.FormatFloat(value, 'f', -1, 64)))
	}
	return classes, nil
}

// Of returns the class of each row, or -1 where it has a value that is not one of the classes.
func (c *Classes) Of(t *data.Table, rows []int32) []int32 {
	classes := make([]int32, len(rows))
	for i, row := range rows {
		value := t.Value(int(row), c.Column)
		class, known := int(value), value < float64(len(c.Labels))
		if c.Values != nil {
			class, known = slices.BinarySearch(c.Values, value)
		}
		if classes[i] = int32(class); !known {
			classes[i] = -1
		}
	}
	return classes
}

// Count returns how many of the rows are in each class.
func (c *Classes) Count(t *data.Table, rows []int32) []int {
	counts := make([]int, len(c.Labels))
	for _, class := range c.Of(t, rows) {
		if class >= 0 {
			counts[class]++
		}
	}
	return counts
}
