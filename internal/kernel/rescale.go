package kernel

// Rescale sets dst[i] = (src[i] − center[i])·scale[i], or fill[i] where src[i] is NaN, and reports
// whether any was. src has any length and no infinities. Every level gives the same bits, so the best
// one is used.
func Rescale(dst, src, center, scale, fill []float32) (missing bool) {
	n := len(src)
	args := rescaleArgs{dst: dst[:n], src: src, center: center[:n], scale: scale[:n], fill: fill[:n]}
	for _, s := range available {
		if n >= s.level.lanes() {
			s.rescale(&args)
			break
		}
	}
	return args.poison[0] != args.poison[0]
}

// lanes is the number of floats in a vector.
func (l level) lanes() int { return [...]int{levelAVX2: 8, levelAVX512: 16, levelNEON: 4}[l] }

// rescaleArgs holds at least one vector of values.
type rescaleArgs struct {
	dst, src, center, scale, fill []float32
	poison                        [4]float32 // the first becomes NaN if a value is
}

func rescaleGo(p *rescaleArgs) {
	for i, x := range p.src {
		if p.dst[i] = (x - p.center[i]) * p.scale[i]; x != x {
			p.dst[i], p.poison[0] = p.fill[i], x
		}
	}
}
