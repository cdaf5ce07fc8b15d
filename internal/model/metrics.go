package model

import (
	"encoding/json"
	"math"
	"slices"
)

// A Figure is the value of a metric. It is NaN, and null in JSON, where the metric is undefined.
type Figure float64

// Defined reports whether the figure is a number.
func (f Figure) Defined() bool { return !math.IsNaN(float64(f)) && !math.IsInf(float64(f), 0) }

// MarshalJSON implements json.Marshaler.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Defined() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

// UnmarshalJSON implements json.Unmarshaler.
func (f *Figure) UnmarshalJSON(text []byte) error {
	*f = Figure(math.NaN()) // null leaves it so
	return json.Unmarshal(text, (*float64)(f))
}

// Metrics are figures by the name of their metric.
type Metrics map[string]Figure

// A Metric is one measure of a model's answers. It has one of the two functions.
type Metric struct {
	Name, Meaning  string
	HigherIsBetter bool
	binaryOnly     bool
	ofNumbers      func(actual, predicted []float64) float64
	ofClasses      func(o *Outcomes, tallies []tally) float64
}

// metrics lists every metric, in the order in which they are shown.
var metrics = []Metric{
	{Name: "rmse", Meaning: "root of the mean squared error; large misses count most", ofNumbers: rootMeanSquaredError},
	{Name: "mae", Meaning: "mean size of an error", ofNumbers: meanAbsoluteError},
	{Name: "mape", Meaning: "mean error as a share of the true value", ofNumbers: meanPercentageError},
	{Name: "r2", Meaning: "share of the variance explained; 1 is perfect", HigherIsBetter: true, ofNumbers: explainedVariance},
	{Name: "accuracy", Meaning: "share of the answers that are right", HigherIsBetter: true, ofClasses: accuracy},
	{Name: "balanced_accuracy", Meaning: "accuracy if every class were equally common", HigherIsBetter: true, ofClasses: balancedAccuracy},
	{Name: "log_loss", Meaning: "how surprised the model is by the truth; lower is better", ofClasses: logLoss},
	{Name: "precision", Meaning: "how often an answer of the class is right", HigherIsBetter: true, ofClasses: perClass(tally.precision)},
	{Name: "recall", Meaning: "share of the class that is found", HigherIsBetter: true, ofClasses: perClass(tally.recall)},
	{Name: "f1", Meaning: "harmonic mean of precision and recall", HigherIsBetter: true, ofClasses: perClass(tally.f1)},
	{Name: "auc", Meaning: "chance that a positive row is ranked above another row", HigherIsBetter: true, ofClasses: areaUnderCurve, binaryOnly: true},
}

// MetricsFor lists the metrics of a target with so many classes, 0 meaning regression.
func MetricsFor(classes int) []Metric {
	return slices.DeleteFunc(slices.Clone(metrics), func(metric Metric) bool {
		return (metric.ofClasses != nil) != (classes > 0) || metric.binaryOnly && classes != 2
	})
}

// Metrics lists the metrics that apply to the model.
func (m *Model) Metrics() []Metric { return MetricsFor(len(m.Counts)) }

// Metrics measures the outcomes by every metric that applies.
func (o *Outcomes) Metrics() Metrics {
	figures := Metrics{}
	for _, metric := range o.model.Metrics() {
		figures[metric.Name] = Figure(o.Measure(metric))
	}
	return figures
}

// Measure gives one metric that applies to the model. With several targets, it is the mean over them.
func (o *Outcomes) Measure(metric Metric) (figure float64) {
	if metric.ofClasses != nil {
		return metric.ofClasses(o, o.tallies())
	}
	for target, actual := range o.Actual {
		figure += metric.ofNumbers(actual, o.Predicted[target]) / float64(len(o.Actual))
	}
	return figure
}

// MetricsOf measures one numeric target.
func (o *Outcomes) MetricsOf(target int) Metrics {
	figures := Metrics{}
	for _, metric := range MetricsFor(0) {
		figures[metric.Name] = Figure(metric.ofNumbers(o.Actual[target], o.Predicted[target]))
	}
	return figures
}

// A mean of nothing is NaN.
type mean struct{ sum, count float64 }

func (m *mean) add(x float64)  { m.sum, m.count = m.sum+x, m.count+1 }
func (m *mean) value() float64 { return m.sum / m.count }

func rootMeanSquaredError(actual, predicted []float64) float64 {
	var squares mean
	for i, y := range actual {
		squares.add((predicted[i] - y) * (predicted[i] - y))
	}
	return math.Sqrt(squares.value())
}

func meanAbsoluteError(actual, predicted []float64) float64 {
	var errors mean
	for i, y := range actual {
		errors.add(math.Abs(predicted[i] - y))
	}
	return errors.value()
}

func meanPercentageError(actual, predicted []float64) float64 {
	var shares mean
	for i, y := range actual {
		if y != 0 {
			shares.add(math.Abs((predicted[i] - y) / y))
		}
	}
	return 100 * shares.value()
}

func explainedVariance(actual, predicted []float64) float64 {
	var center, variance mean
	for _, y := range actual {
		center.add(y - actual[0]) // exactly 0 for a constant target
	}
	for _, y := range actual {
		distance := y - actual[0] - center.value()
		variance.add(distance * distance)
	}
	if variance.sum == 0 {
		return math.NaN()
	}
	rmse := rootMeanSquaredError(actual, predicted)
	return 1 - rmse*rmse/variance.value()
}

// A tally counts one class's rows, the answers that named it, and the rows in both.
type tally struct{ rows, answers, right float64 }

func (t tally) precision() float64 { return t.right / t.answers }
func (t tally) recall() float64    { return t.right / t.rows }
func (t tally) f1() float64        { return 2 * t.right / (t.rows + t.answers) }

// tallies has one more than the model has classes, for the labels it does not know.
func (o *Outcomes) tallies() []tally {
	tallies := make([]tally, o.model.Outputs()+1)
	for i, class := range o.Class {
		if class < 0 {
			class = int32(len(tallies) - 1)
		}
		tallies[class].rows++
		tallies[o.Answer[i]].answers++
		if class == o.Answer[i] {
			tallies[class].right++
		}
	}
	return tallies
}

func accuracy(o *Outcomes, tallies []tally) float64 {
	var right float64
	for _, t := range tallies {
		right += t.right
	}
	return right / float64(o.Rows)
}

func balancedAccuracy(_ *Outcomes, tallies []tally) float64 {
	var recalls mean
	for _, t := range tallies {
		if t.rows > 0 {
			recalls.add(t.recall())
		}
	}
	return recalls.value()
}

// perClass measures the positive one of two classes. Of more, it takes the mean over those that
// occur as a label or an answer, a class with no right answer counting as 0.
func perClass(measure func(tally) float64) func(*Outcomes, []tally) float64 {
	return func(o *Outcomes, tallies []tally) float64 {
		if o.model.Binary() {
			return measure(tallies[o.model.Positive])
		}
		var figures mean
		for _, t := range tallies {
			if t.right > 0 {
				figures.add(measure(t))
			} else if t.rows+t.answers > 0 {
				figures.add(0)
			}
		}
		return figures.value()
	}
}

func logLoss(o *Outcomes, _ []tally) float64 {
	const leastProbability = 1e-15
	if o.model.IsThreshold() {
		return math.NaN()
	}
	var losses mean
	for _, p := range o.Likelihood {
		losses.add(-math.Log(max(float64(p), leastProbability)))
	}
	return losses.value()
}

// areaUnderCurve is the chance that a positive row scores above another row, a tie counting half.
func areaUnderCurve(o *Outcomes, _ []tally) float64 {
	if o.model.IsThreshold() {
		return math.NaN()
	}
	var positives, others []float32
	for i, score := range o.Score {
		if int(o.Class[i]) == o.model.Positive {
			positives = append(positives, score)
		} else {
			others = append(others, score)
		}
	}
	slices.Sort(positives)
	slices.Sort(others)
	var wins mean
	below, notAbove := 0, 0
	for _, score := range positives {
		for below < len(others) && others[below] < score {
			below++
		}
		for notAbove < len(others) && others[notAbove] <= score {
			notAbove++
		}
		wins.add(float64(below+notAbove) / 2)
	}
	return wins.value() / float64(len(others))
}
