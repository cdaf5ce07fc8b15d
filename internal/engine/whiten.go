package engine

import (
	"context"
	"math"

	"nnc/internal/data"
	"nnc/internal/kernel"
	"nnc/internal/network"
)

// A whitening maps inputs x to L⁻¹(x - mean), where LLᵀ is their covariance, so that they come out
// uncorrelated and of variance 1. An input that follows from earlier ones, as a category's last
// level does, comes out as 0.
type whitening struct {
	mean  []float64
	lower [][]float64 // L by rows; 0 on the diagonal for an input that follows from others
}

func whiteningBytes(inputs, rows int) int64 {
	return 4*int64(kernel.Padded(inputs))*int64(rows) + 4*int64(inputs)*int64(inputs)
}

func fitWhitening(ctx context.Context, x kernel.Matrix, threads int) (*whitening, error) {
	w := &whitening{mean: make([]float64, x.Cols), lower: make([][]float64, x.Cols)}
	for r := range x.Rows {
		for i, value := range x.Row(r) {
			w.mean[i] += float64(value)
		}
	}
	for i := range w.mean {
		w.mean[i] /= float64(x.Rows)
		w.lower[i] = make([]float64, i+1)
	}
	if err := w.addCovariance(ctx, x, threads); err != nil {
		return nil, err
	}
	// Cholesky's method, in place. What is left of an input's variance once the earlier inputs have
	// explained their part is nothing if it is as small as float32's rounding.
	const rounding = 1e-11
	for i, row := range w.lower {
		size := row[i] + w.mean[i]*w.mean[i]/100
		w.solve(row[:i])
		left := row[i] - dot(row[:i], row[:i])
		if row[i] = 0; left > rounding*size {
			row[i] = math.Sqrt(left)
		}
	}
	return w, nil
}

// addCovariance fills the triangle from blocks of rows, transposed so that each entry is a dot product.
func (w *whitening) addCovariance(ctx context.Context, x kernel.Matrix, threads int) error {
	const blockRows = 256
	block := make([]float64, x.Cols*blockRows)
	column := func(i int) []float64 { return block[i*blockRows:][:blockRows] }
	addRow := func(i int) {
		for k := range w.lower[i] {
			w.lower[i][k] += dot(column(i), column(k)) / float64(x.Rows)
		}
	}
	for first := 0; first < x.Rows && ctx.Err() == nil; first += blockRows {
		clear(block)
		for r := range min(blockRows, x.Rows-first) {
			for i, value := range x.Row(first + r) {
				block[i*blockRows+r] = float64(value) - w.mean[i]
			}
		}
		// A short row of the triangle is paired with a long one, to give each thread the same work.
		data.InParallel((x.Cols+1)/2, x.Cols*blockRows/4, threads, func(from, to int) {
			for short := from; short < to; short++ {
				addRow(short)
				if long := x.Cols - 1 - short; long != short {
					addRow(long)
				}
			}
		})
	}
	return ctx.Err()
}

// solve replaces the first values of a vector v by those of L⁻¹v.
func (w *whitening) solve(v []float64) {
	for i := range v {
		if row := w.lower[i]; row[i] == 0 {
			v[i] = 0
		} else {
			v[i] = (v[i] - dot(row[:i], v[:i])) / row[i]
		}
	}
}

// apply whitens the rows of x in place.
func (w *whitening) apply(x kernel.Matrix, threads int) {
	data.InParallel(x.Rows, x.Cols, threads, func(from, to int) {
		v := make([]float64, x.Cols)
		for r := from; r < to; r++ {
			row := x.Row(r)
			for i, value := range row {
				v[i] = float64(value) - w.mean[i]
			}
			w.solve(v)
			for i := range row {
				row[i] = float32(v[i])
			}
		}
	})
}

// fold turns a neuron's weights and bias for whitened inputs into those for the inputs themselves.
func (w *whitening) fold(neuron []network.Tensor) []network.Tensor {
	weights, bias := neuron[0], neuron[1]
	v := make([]float64, len(weights.Data))
	for i, weight := range weights.Data {
		v[i] = float64(weight)
	}
	weights.Data = make([]float32, len(v))
	shift := float64(bias.Data[0])
	for i := len(v) - 1; i >= 0; i-- { // solves Lᵀu = v
		if row := w.lower[i]; row[i] != 0 {
			u := v[i] / row[i]
			for k := range i {
				v[k] -= row[k] * u
			}
			weights.Data[i], shift = float32(u), shift-u*w.mean[i]
		}
	}
	bias.Data = []float32{float32(shift)}
	return []network.Tensor{weights, bias}
}

// dot keeps four sums, so that no addition waits for the one before.
func dot(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	b = b[:len(a)]
	i := 0
	for ; i+4 <= len(a); i += 4 {
		x, y := (*[4]float64)(a[i:]), (*[4]float64)(b[i:])
		s0, s1, s2, s3 = s0+x[0]*y[0], s1+x[1]*y[1], s2+x[2]*y[2], s3+x[3]*y[3]
	}
	for ; i < len(a); i++ {
		s0 += a[i] * b[i]
	}
	return s0 + s1 + s2 + s3
}
