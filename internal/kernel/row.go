package kernel

// A Sweep is the one pass over a block of weights that row-by-row training needs for each example: it
// learns from the example before, and computes the weighted sums of this one.
type Sweep struct {
	args  sweepArgs
	block Block
}

type sweepArgs struct {
	stepArgs
	errors, sums, previous, inputs []float32
}

// NewSweep prepares sweeps of a block. errors and sums have a value for each of its padded columns,
// and the padding of errors is zero.
func NewSweep(b Block, errors, sums []float32) Sweep {
	b.mustBeWhole()
	padded := Padded(b.Cols())
	return Sweep{sweepArgs{stepArgs: stepArgs{block: b.Band, gap: b.Gap}, errors: errors[:padded], sums: sums[:padded]}, b}
}

// Sweep applies the rule to weight (i, j) with the gradient previous[i]·errors[j], then sets
// sums[j] = Σ inputs[i]·weight(i, j). A rule with no optimizer leaves the weights alone.
func (s *Set) Sweep(p *Sweep, r *Rule, previous, inputs []float32) {
	p.args.rule, p.args.decayed = r, p.block.decayed(r)
	p.args.previous, p.args.inputs = previous[:p.block.rows], inputs[:p.block.rows]
	s.sweep(r.Optimizer, &p.args)
}

func sweepGo(o Optimizer, p *sweepArgs) {
	clear(p.sums)
	for i, x := range p.inputs {
		for j, w := range p.block.Row(i) {
			if o != "" {
				w = p.step(i, j, p.previous[i]*p.errors[j])
			}
			p.sums[j] += x * w
		}
	}
}

// Blame sets dst[i] = Σ weights(i, j)·errors[j]. The length of dst is a multiple of four, and errors
// has zero padding.
func (s *Set) Blame(dst []float32, weights *Panels, errors []float32) {
	s.blame(&blameArgs{dst, errors[:Padded(weights.Cols)], weights})
}

type blameArgs struct {
	dst, errors []float32
	weights     *Panels
}

func blameGo(p *blameArgs) {
	clear(p.dst)
	for panel := range p.weights.Count() {
		weights, errors := p.weights.Panel(panel), p.errors[panel*p.weights.Width:]
		for i := range p.dst {
			for j, w := range weights.Row(i) {
				p.dst[i] += w * errors[j]
			}
		}
	}
}
