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
		p.Actual[target], p.Predicted[target] = gather(p.Actual[target], o.Actual[target], places), gather(p.Predicted[target], o.Predicted[target], places)
	}
	if o.model.Classes != nil {
		p.Class, p.Answer = gather(p.Class, o.Class, places), gather(p.Answer, o.Answer, places)
		p.Likelihood, p.Score = gather(p.Likelihood, o.Likelihood, places), gather(p.Score, o.Score, places)
	}
	return p
}

func gather[T any](into, from []T, places []int32) []T {
	if cap(into) < len(places) {
		into = make([]T, len(places))
	}
	into = into[:len(places)]
	for i, place := range places {
		into[i] = from[place]
	}
	return into
}
