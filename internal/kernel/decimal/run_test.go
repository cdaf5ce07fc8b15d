package decimal

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestScanRunOfZerosAndBlanks(t *testing.T) {
	text := slices.Grow([]byte("0,0,0,0,0,0,3,,0,05,0,0,x\n"), Slack)
	out := slices.Repeat([]float32{9}, 14)
	tallies := slices.Repeat([]Tally{NewTally()}, 13)
	n, next := ScanRun(text, 0, ',', out[:13], tallies)
	if n != 12 || text[next] != 'x' || math.Float32bits(out[7]) != BlankBits || tallies[7].Blanks != 1 {
		t.Fatalf("read %d cells, to %d: %v", n, next, out)
	}
	if out[7], out[12] = 1, 9; !slices.Equal(out, []float32{0, 0, 0, 0, 0, 0, 3, 1, 0, 5, 0, 0, 9, 9}) {
		t.Errorf("got %v", out)
	}
}

// The vector loop and the plain one take different cells the short way, but must agree on every row.
func TestVectorLoopEqualsItsTwin(t *testing.T) {
	if !useVectors {
		t.Skip("this processor has only the plain loop")
	}
	defer func() { useVectors = true }()
	const columns, guard = 12, 7
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		var text []byte
		for range columns {
			switch kind := random.IntN(40); {
			case kind < 12:
				text = append(text, '0')
			case kind == 12:
				for range random.IntN(5) {
					text = append(text, "-.0/9:e\xc3"[random.IntN(8)])
				}
			default:
				text = strconv.AppendFloat(text, random.NormFloat64()*math.Pow10(random.IntN(12)-2), 'f', random.IntN(15)-1, 64)
			}
			text = append(text, ',')
		}
		text = slices.Grow(append(text, '\n'), Slack)
		wanted, start := 1+random.IntN(columns), NewTally()
		if random.IntN(9) > 0 {
			start.Mark = Point
		}
		var results [2]string
		for i := range results {
			useVectors = i == 0
			out, tallies := slices.Repeat([]float32{guard}, columns+4), slices.Repeat([]Tally{start}, columns+1)
			n, next := ScanRun(text, 0, ',', out[:wanted], tallies)
			results[i] = fmt.Sprint(n, next, out[:n], out[wanted:], tallies)
		}
		if results[0] != results[1] {
			t.Fatalf("%q:\nvector %s\nplain  %s", text, results[0], results[1])
		}
	}
}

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
		for _, vectors := range slices.Compact([]bool{false, useVectors}) {
			b.Run(fmt.Sprintf("places=%d/vectors=%t", places, vectors), func(b *testing.B) {
				defer func(was bool) { useVectors = was }(useVectors)
				useVectors = vectors
				for b.Loop() {
					for row, pos := 0, 0; row < rows; row++ {
						_, pos = ScanRun(text, pos, ',', out, tallies)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows*columns), "ns/cell")
			})
		}
	}
}
