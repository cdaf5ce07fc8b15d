package ensemble

import (
	"cmp"
	"math"

	"nnc/internal/train"
)

// lateness is the mean share of their round after which the members were at their best. Near 1 they
// were still learning when it ended; near 0 they soon began to learn their rows by heart.
func (g *generation) lateness() (share float64) {
	for _, s := range g.states {
		share += float64(cmp.Or(s.BestEpoch, g.options.Epochs)) / float64(max(1, g.options.Epochs)*g.count)
	}
	return share
}

// Lateness above stillLearning calls for more freedom, and below byHeart for less.
const stillLearning, byHeart = 0.8, 0.5

// gain is the share by which a generation lowered its parent's loss. The first has only a guess.
func (g *generation) gain() float64 {
	switch {
	case g.parent != nil:
		return 1 - g.loss/g.parent.loss
	case g.lateness() > stillLearning:
		return 0.2
	}
	return 0.1
}

// successors plans another round for those of the latest generations that promise to repay it.
func (j *job) successors(latest, all []*generation, weights []float64) (next []*generation) {
	const likelyWeight = 0.3 // of a kind that may take the lead
	for _, g := range latest {
		options, promising := g.nextOptions()
		switch {
		case g.kind == Linear: // what is nearly a line may be one exactly, which only the last digits show
			promising = g.loss < j.jury.baseLoss/100 && g.loss > exact && g.gain() > 0.1
		case !g.kind.isDeep():
			promising = false
		case promising:
			weight := g.familyWeight(all, weights)
			if g.loss*(1-g.gain()/2) < lowestLoss(all) {
				weight = max(weight, likelyWeight)
			}
			// The longer a round, the more it must promise, though not quite in proportion.
			work := float64(options.Epochs) / float64(j.Options.Epochs)
			promising = g.gain()*weight > j.LeastGain*math.Pow(work, 0.7)
		}
		if promising {
			next = append(next, &generation{family: g.family, parent: g, options: options})
		}
	}
	return next
}

func (f *family) familyWeight(all []*generation, weights []float64) (weight float64) {
	for i, g := range all {
		if g.family == f {
			weight += weights[i]
		}
	}
	return weight
}

// nextOptions train longer and more freely if there was more to learn, and under stronger decay if too
// much was learned. That helps only once.
func (g *generation) nextOptions() (o train.Options, promising bool) {
	const largeGain = 0.07
	o, longer := g.options, 3.0
	switch late := g.lateness(); {
	case late > stillLearning || late > byHeart && g.parent != nil && g.gain() > largeGain:
		o.Dropout, o.Sparsity, o.WeightDecay = o.Dropout/5, o.Sparsity/5, o.WeightDecay/1.7
	case late > byHeart:
	case g.parent != nil && g.options.WeightDecay > g.parent.options.WeightDecay:
		return o, false
	default:
		o.WeightDecay, o.Sparsity, longer = 2.5*o.WeightDecay, 3*o.Sparsity, 1.5
	}
	o.Epochs = int(math.Round(float64(o.Epochs) * longer))
	return o, true
}
