package kernel

// Transpose sets dst(j, i) = src(i, j). It moves whole squares, so the rows of both are padded too.
func (s *Set) Transpose(dst, src Matrix) {
	src.Rows, src.Cols = Padded(src.Rows), Padded(src.Cols)
	src.mustHold(src.Rows, src.Cols)
	dst.mustHold(src.Cols, src.Rows)
	s.transpose(&transposeArgs{dst, src})
}

type transposeArgs struct{ dst, src Matrix }

func transposeGo(t *transposeArgs) {
	for i := range t.src.Rows {
		for j, x := range t.src.Row(i) {
			t.dst.Data[j*t.dst.Stride+i] = x
		}
	}
}

// PairRows rounds to bfloat16, and sets word (i, j) of dst to src(2i, j) and src(2i+1, j).
// If src has an odd number of rows, the one after them is read too.
func (s *Set) PairRows(dst, src Matrix) {
	src.Rows += src.Rows & 1
	src.mustHold(src.Rows, src.Cols)
	dst.mustHold(src.Rows/2, src.Cols)
	s.pairRows(&pairRowsArgs{dst, src})
}

type pairRowsArgs struct{ dst, src Matrix }

func pairRowsGo(p *pairRowsArgs) {
	for i := range p.src.Rows / 2 {
		upper, lower := p.src.paddedRow(2*i), p.src.paddedRow(2*i+1)
		for j := range upper {
			p.dst.Data[i*p.dst.Stride+j] = pair(upper[j], lower[j])
		}
	}
}

// PairColumns rounds to bfloat16, and sets word (i, j) of dst to src(i, 2j) and src(i, 2j+1), over the
// whole stride. dst has half the stride of src. An odd number of rows is rounded up, as in PairRows.
func (s *Set) PairColumns(dst, src Matrix) {
	src.Rows += src.Rows & 1
	s.pairColumns(&pairColumnsArgs{dst.Data[:src.Rows*src.Stride/2], src.Flat()})
}

type pairColumnsArgs struct{ dst, src []float32 }

func pairColumnsGo(p *pairColumnsArgs) {
	for i := range p.dst {
		p.dst[i] = pair(p.src[2*i], p.src[2*i+1])
	}
}
