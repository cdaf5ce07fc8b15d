package kernel

// Bend replaces each z in row i of values by z + shares[i]·(silu(z) − z). It writes the derivative by z
// to slopes and the derivative by the share to lifts, both laid out alike. A caller with no use for
// them passes the values in their place.
func (s *Set) Bend(values Band, slopes, lifts, shares []float32) {
	values.mustBeWhole()
	size := len(values.Flat())
	s.bend(&bendArgs{values, slopes[:size], lifts[:size], shares[:values.Rows()]})
}

type bendArgs struct {
	values                Band
	slopes, lifts, shares []float32
}

func bendGo(p *bendArgs) {
	for i, share := range p.shares {
		for j := range p.values.Cols() {
			at := i*p.values.Stride() + j
			z := p.values.Data[at]
			value, slope := SiLU.at(z)
			p.lifts[at] = value - z
			p.slopes[at] = 1 + share*(slope-1)
			p.values.Data[at] = z + share*(value-z)
		}
	}
}

// Dots sets dst(u, i) to the sum of a(i, j)·b(i, j) over the columns j of unit u; b is laid out as a is.
// Sums that never cross a unit do not depend on how columns were shared among threads. Rows are taken
// in fours, so up to three more are read and written.
func (s *Set) Dots(dst Matrix, a Band, b []float32) {
	a.rows = (a.rows + 3) &^ 3
	a.mustBeWhole()
	_ = dst.Data[(Padded(a.Cols())/Unit-1)*dst.Stride+a.Rows()-1]
	s.dots(&dotsArgs{a, b[:len(a.Flat())], dst.Data, dst.Stride})
}

type dotsArgs struct {
	a         Band
	b, dst    []float32
	dstStride int
}

func dotsGo(p *dotsArgs) {
	for unit := range Padded(p.a.Cols()) / Unit {
		for i := range p.a.Rows() {
			var sum float32
			for at := i*p.a.Stride() + unit*Unit; at < i*p.a.Stride()+(unit+1)*Unit; at++ {
				sum += p.a.Data[at] * p.b[at]
			}
			p.dst[unit*p.dstStride+i] = sum
		}
	}
}
