package ensemble

import (
	"cmp"
	"math"
	"slices"

	"nnc/internal/kernel"
	"nnc/internal/model"
	"nnc/internal/network"
	"nnc/internal/train"
)

// blend makes the result out of the generations that have a weight.
func (j *job) blend(all []*generation, weights []float64) *Result {
	r := &Result{Judged: j.jury.examples, OutOfFold: kernel.NewMatrix(len(j.jury.examples), j.Deep.Outputs), Stop: j.stop, Precision: network.Float32}
	for i, g := range all {
		if r.Precision == network.Float32 && g.kind != Constant {
			r.Precision = g.options.Precision.Used(g.spec, g.options.BatchSize, g.options.Kernel)
		}
		if weights[i] == 0 {
			continue // its outputs may not even be finite
		}
		for at, output := range g.outputs.Flat() {
			r.OutOfFold.Data[at] += float32(weights[i]) * output
		}
	}
	// A mean of several opinions is less sure than it could be.
	sharpness, _ := j.jury.calibrate(r.OutOfFold)
	for i, g := range all {
		if weights[i] == 0 {
			continue
		}
		for fold, net := range g.networks {
			if j.jury.classes != nil && g.kind != Constant {
				net.ScaleOutputs(float32(g.sharpness * sharpness))
			}
			weight := float32(weights[i] / float64(g.count))
			r.Members = append(r.Members, model.Member{Spec: net.Spec, Weight: weight, Network: net, Kind: string(g.kind), Fold: fold, Salt: g.salt})
		}
	}
	leader := all[slices.Index(weights, slices.Max(weights))]
	if leader.kind == Constant {
		leader = all[0]
	}
	r.History = meanHistory(leader.states)
	return r
}

// constant needs no training. There is none for outputs that its biases could not give directly.
func (j *job) constant() []*generation {
	sums := j.jury.baseSums(j.Deep.OutputActivation)
	if sums == nil {
		return nil
	}
	net := network.New(Constant.Spec(j.Deep, j.Inputs))
	net.SetBiases(sums)
	return []*generation{{family: &family{kind: Constant, count: 1}, networks: []*network.Network{net}, outputs: j.jury.baseOutputs(), loss: j.jury.baseLoss}}
}

// exact is a loss as small as rounding leaves, for a target of variance 1.
const exact = 1e-10

func lowestLoss(all []*generation) float64 {
	return slices.MinFunc(all, func(a, b *generation) int { return cmp.Compare(a.loss, b.loss) }).loss
}

// weigh returns weights that are not negative and sum to 1, and the loss of that blend.
func (j *job) weigh(all []*generation) (weights []float64, loss float64) {
	const (
		slightest = 0.06 // a smaller weight is not worth its members' time and space
		hopeless  = 3    // times the lowest loss
	)
	evidence, allowed := make([][]float64, len(all)), make([]bool, len(all))
	lowest := lowestLoss(all)
	for i, g := range all {
		evidence[i], allowed[i] = j.jury.evidence(g.outputs), g.loss <= hopeless*lowest
	}
	weights, blended := j.jury.bestWeights(evidence, allowed)
	losses := j.jury.losses(blended)
	// A simple answer that does as well as any holds further from the data, and cannot be noise.
	if i := j.jury.simplest(all); i >= 0 && j.jury.noWorse(j.jury.losses(evidence[i]), losses) {
		clear(weights)
		weights[i] = 1
		return weights, all[i].loss
	}
	for i, g := range all {
		// One wild value makes an unclipped answer wild, so those must earn the larger part or none.
		allowed[i] = weights[i] >= slightest && (g.kind != Linear || weights[i] > 0.5)
	}
	if slices.Contains(allowed, true) {
		weights, blended = j.jury.bestWeights(evidence, allowed)
	}
	return weights, j.jury.mean(j.jury.losses(blended))
}

// simplest finds the best of the constant and the lines, or gives -1. A line must win by more than luck.
func (j *jury) simplest(all []*generation) int {
	const luck = 8 // rows' worth of loss
	best, lowest := -1, math.Inf(1)
	for i, g := range all {
		loss := g.loss
		if g.kind == Linear {
			loss *= 1 + luck/float64(len(j.examples))
		}
		if (g.kind == Constant || g.kind == Linear) && loss < lowest {
			best, lowest = i, loss
		}
	}
	return best
}

// noWorse reports whether some losses exceed others by no more than chance would explain.
func (j *jury) noWorse(losses, others []float64) bool {
	// The others chose their epochs and weights on these very rows, which flatters them by about so many
	// rows' worth of loss. However uncertain, a loss higher than that is worse.
	const choices = 20
	mark := j.mean(others)
	excess := j.mean(losses) - mark
	var variance float64
	for i, weight := range j.weights {
		deviation := weight * (losses[i] - others[i] - excess)
		variance += deviation * deviation
	}
	return excess <= exact+min(2.5*math.Sqrt(variance), mark*(0.002+choices/float64(len(losses))))
}

// bestWeights moves weight between pairs of the allowed candidates until the loss is least, which it can
// as the loss is convex. It also returns the blend's evidence.
func (j *jury) bestWeights(evidence [][]float64, allowed []bool) (weights, blended []float64) {
	const sweeps, halvings = 4, 8
	weights, blended = make([]float64, len(evidence)), make([]float64, len(evidence[0]))
	var open []int
	for i := range evidence {
		if allowed[i] {
			open = append(open, i)
		}
	}
	for _, i := range open {
		weights[i] = 1 / float64(len(open))
		for at, value := range evidence[i] {
			blended[at] += weights[i] * value
		}
	}
	each := len(blended) / len(j.weights)
	for range sweeps {
		for place, a := range open {
			for _, b := range open[:place] {
				falls := func(shift float64) bool { // whether the loss does, as more moves from b to a
					var slope float64
					for i, weight := range j.weights {
						for at := i * each; at < (i+1)*each; at++ {
							gap := evidence[a][at] - evidence[b][at]
							slope += weight * gap * j.slope(blended[at]+shift*gap)
						}
					}
					return slope < 0
				}
				shift := bisect(-weights[a], weights[b], halvings, falls)
				weights[a], weights[b] = weights[a]+shift, weights[b]-shift
				for at := range blended {
					blended[at] += shift * (evidence[a][at] - evidence[b][at])
				}
			}
		}
	}
	return weights, blended
}

// bisect finds where a convex function is least, and gives an end exactly if it is that near to one.
func bisect(from, to float64, halvings int, falls func(float64) bool) float64 {
	low, high := from, to
	for ; halvings > 0 && low < high; halvings-- {
		if middle := (low + high) / 2; falls(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	if high == to {
		return to
	}
	return low
}

// meanHistory averages the epochs that all the runs have.
func meanHistory(runs []*train.State) []train.Epoch {
	mean := slices.Clone(slices.MinFunc(runs, func(a, b *train.State) int { return len(a.History) - len(b.History) }).History)
	for i := range mean {
		mean[i].TrainLoss, mean[i].ValidationLoss = 0, 0
		for _, run := range runs {
			mean[i].TrainLoss += run.History[i].TrainLoss / float64(len(runs))
			mean[i].ValidationLoss += run.History[i].ValidationLoss / float64(len(runs))
		}
	}
	return mean
}
