package model

// Pick returns the outcomes at the given places, which may repeat, for Measure. It reuses the
// memory of scratch, if that is an earlier result.
func (o *Outcomes) Pick(places []int32, scratch *Outcomes) *Outcomes {
	p := scratch
	if p == nil {
		p = &Outcomes{model: o.model, Actual: make([][]float64, len(o.Actual)), Predicted: make([][]float64, len(o.Actual))}
	}
	p.Rows = len(places)
	for target := range o.Actual {
		p.Actual[target], p.Predicted[target] = Gather(p.Actual[target], o.Actual[target], places), Gather(p.Predicted[target], o.Predicted[target], places)
	}
	if o.model.Classes != nil {
		p.Class, p.Answer = Gather(p.Class, o.Class, places), Gather(p.Answer, o.Answer, places)
		p.Likelihood, p.Score = Gather(p.Likelihood, o.Likelihood, places), Gather(p.Score, o.Score, places)
	}
	return p
}

// Gather returns the values at some places, in the memory of into if that is large enough.
func Gather[T any](into, from []T, places []int32) []T {
	if cap(into) < len(places) {
		into = make([]T, len(places))
	}
	into = into[:len(places)]
	for i, place := range places {
		into[i] = from[place]
	}
	return into
}
