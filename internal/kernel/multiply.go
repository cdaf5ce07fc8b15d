package kernel

import (
	"math"
	"unsafe"
)

// A Factor is the left side of a product. Kernels read it an element at a time, so it can lie in any
// order: element (i, k) is Data[i*rowStep + k%run*depthStep + k/run*runStep].
type Factor struct {
	data                             []float32
	rowStep, depthStep, run, runStep int
}

// Factor returns the matrix from the given row down.
func (p *Panels) Factor(row int) Factor {
	return Factor{p.Data[row*p.Width:], p.Width, 1, p.Width, p.Step}
}

// Transposed returns the transpose of panel i.
func (p *Panels) Transposed(i int) Factor {
	return Factor{p.Data[i*p.Step:], 1, p.Width, p.Rows, 0}
}

// A Product is the equation C = A·B. C gives its rows and columns, and B.Rows its depth.
type Product struct {
	C, B Matrix
	A    Factor
	// Pairs says that each word of A and B is two bfloat16 values, for neighbouring k. Sums stay float32.
	Pairs bool
	// Ahead, if not nil, is brought into the cache meanwhile with its moments, for an Update to come.
	Ahead *Block
}

const tallestTile = 6

// Multiply computes the product, padding columns included, adding in order of k.
func (s *Set) Multiply(p *Product) {
	a, rows, depth := &p.A, p.C.Rows, p.B.Rows
	p.C.mustHold(rows, p.C.Cols)
	p.B.mustHold(depth, p.C.Cols)
	_ = a.data[(rows-1)*a.rowStep+(depth-1)%a.run*a.depthStep+(depth-1)/a.run*a.runStep]
	var args multiplyArgs
	args.b, args.cols, args.depth, args.run = p.B.Data, p.C.Cols, depth, a.run
	args.cStride, args.bStride = 4*p.C.Stride, 4*p.B.Stride
	args.aRowStep, args.aDepthStep, args.aRunJump = 4*a.rowStep, 4*a.depthStep, 4*(a.runStep-a.run*a.depthStep)

	// A short tile leaves the processor waiting for its sums, so two near-equal heights share the rows.
	tiles := (rows + tallestTile - 1) / tallestTile
	height := (rows + tiles - 1) / tiles
	tall := rows - tiles*(height-1)
	if p.Ahead != nil {
		args.ahead, args.aheadGap = uintptr(unsafe.Pointer(&p.Ahead.Data[0])), 4*p.Ahead.Gap
		steps := tall * depth * s.strips(p.C.Cols)
		args.aheadStep = min(cacheLine, (4*p.Ahead.Rows*p.Ahead.Stride+steps-1)/steps)
	}
	for row, count := 0, tall; row < rows; row, count, height = row+count*height, tiles-tall, height-1 {
		args.c, args.a = p.C.Data[row*p.C.Stride:], a.data[row*a.rowStep:]
		args.tiles, args.height, args.aTileStep = count, height, height*args.aRowStep
		if p.Pairs {
			s.multiplyPairs((*multiplyPairsArgs)(&args))
		} else {
			s.multiply(&args)
		}
	}
}

// strips is the number of tiles side by side in so many columns.
func (s *Set) strips(cols int) int {
	if s.level == levelAVX512 {
		return (cols + PanelWidth - 1) / PanelWidth
	}
	return Padded(cols) / Unit
}

// multiplyArgs is tiles*height rows of a product. Distances are in bytes.
type multiplyArgs struct {
	c, a, b                                   []float32
	tiles, height, cols, depth, run           int
	cStride, bStride                          int
	aRowStep, aDepthStep, aRunJump, aTileStep int
	ahead                                     uintptr // only ever prefetched, so it may point anywhere
	aheadStep, aheadGap                       int
}

type multiplyPairsArgs multiplyArgs

func multiplyGo(p *multiplyArgs) {
	aStep, bStep := p.aDepthStep/4, p.bStride/4
	for i := range p.tiles * p.height {
		for j := 0; j < Padded(p.cols); j += 8 { // eight sums at once keep even a scalar processor busy
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			aAt, bAt := i*p.aRowStep/4, j
			for left := p.depth; left > 0; left -= p.run {
				for range min(left, p.run) {
					x, b := p.a[aAt], (*[8]float32)(p.b[bAt:bAt+8])
					s0, s1, s2, s3 = s0+x*b[0], s1+x*b[1], s2+x*b[2], s3+x*b[3]
					s4, s5, s6, s7 = s4+x*b[4], s5+x*b[5], s6+x*b[6], s7+x*b[7]
					aAt, bAt = aAt+aStep, bAt+bStep
				}
				aAt += p.aRunJump / 4
			}
			*(*[8]float32)(p.c[i*p.cStride/4+j:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

func multiplyPairsGo(p *multiplyPairsArgs) {
	for i := range p.tiles * p.height {
		for j := range Padded(p.cols) {
			var sum float32
			for k := range p.depth {
				a0, a1 := unpair(p.a[(i*p.aRowStep+k*p.aDepthStep+k/p.run*p.aRunJump)/4])
				b0, b1 := unpair(p.b[k*p.bStride/4+j])
				sum = sum + a1*b1 + a0*b0
			}
			p.c[i*p.cStride/4+j] = sum
		}
	}
}

// pair rounds two values to bfloat16, ties to even, and puts the first in the low half of a word.
func pair(first, second float32) float32 {
	half := func(x float32) uint32 {
		bits := math.Float32bits(x)
		return (bits + 0x7fff + bits>>16&1) >> 16
	}
	return math.Float32frombits(half(first) | half(second)<<16)
}

func unpair(word float32) (first, second float32) {
	bits := math.Float32bits(word)
	return math.Float32frombits(bits << 16), math.Float32frombits(bits &^ 0xffff)
}
