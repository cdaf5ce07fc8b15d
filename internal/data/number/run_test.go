package number

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func BenchmarkScanRun(b *testing.B) {
	const rows, columns = 2000, 20
	for _, places := range []int{0, 5, -1} {
		random := rand.New(rand.NewPCG(1, 2))
		var text []byte
		for i := range rows * columns {
			text = strconv.AppendFloat(text, random.NormFloat64()*math.Pow10(i%4), 'f', places, 64)
			text = append(text, ',')
		}
		text = slices.Grow(append(text, '\n'), Slack)
		out, tallies := make([]float32, columns), slices.Repeat([]Tally{{Mark: Point}}, columns)
		b.Run("places="+strconv.Itoa(places), func(b *testing.B) {
			for b.Loop() {
				for row, pos := 0, 0; row < rows; row++ {
					_, pos = ScanRun(text, pos, ',', out, tallies)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows*columns), "ns/cell")
		})
	}
}
