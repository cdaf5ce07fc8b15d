package encode_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"nnc/internal/data"
	"nnc/internal/data/datatest"
	"nnc/internal/encode"
)

// fit fits an encoder on all columns of the table's first rows.
func fit(t *testing.T, table *data.Table, rows int, scaling encode.Scaling) *encode.Encoder {
	t.Helper()
	columns := make([]int, len(table.Columns))
	for i := range columns {
		columns[i] = i
	}
	e, err := encode.FitEncoder(table, table.RowsWith(nil)[:rows], columns, encode.Encoding{Scaling: scaling}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// inputsOf encodes a row over stale values, and names the inputs that are not 0.
func inputsOf(e *encode.Encoder, table *data.Table, row int) map[string]float64 {
	inputs, named := slices.Repeat([]float32{7}, e.Width()), map[string]float64{}
	e.Encode(table, row, inputs)
	for i, input := range e.Inputs() {
		if inputs[i] != 0 {
			named[input.Name] = math.Round(1000*float64(inputs[i])) / 1000
		}
	}
	return named
}

func TestScalings(t *testing.T) {
	// The last row is not a training row, and must have no say.
	table := datatest.Load(t, nil, "negative,zero", "-8,0", "-6,0", "-4,0", "-2,0", "0,0", "1000,5")
	for scaling, want := range map[encode.Scaling]float64{encode.ByMax: -0.75, encode.MinMax: 0.25, encode.Standard: -0.707, encode.Robust: -0.5, encode.NoScaling: -6} {
		e := fit(t, table, 5, scaling)
		if got := inputsOf(e, table, 1); len(got) != 1 || got["negative"] != want {
			t.Errorf("%s: got %v, want negative %g alone", scaling, got, want)
		}
		if got := inputsOf(e, table, 5)["zero"]; got != 0 && scaling != encode.NoScaling {
			t.Errorf("%s: a column that was all zero gives %g", scaling, got)
		}
	}
}

func TestLargeValuesKeepSmallDifferences(t *testing.T) {
	table := datatest.Load(t, nil, "t", "1700000001", "1700000002", "1700000003")
	if got := inputsOf(fit(t, table, 3, encode.MinMax), table, 1)["t"]; got != 0.5 {
		t.Errorf("got %g", got)
	}
}

func TestNearlyConstantColumnStaysSmall(t *testing.T) {
	table := datatest.Load(t, nil, "pixel", append(slices.Repeat([]string{"0"}, 9999), "255")...)
	if got := inputsOf(fit(t, table, 10000, encode.Standard), table, 9999)["pixel"]; got < 1 || got > 4 {
		t.Errorf("got %g", got)
	}
}

func TestMissingCells(t *testing.T) {
	table := datatest.Load(t, nil, "x,color", "1,red", "2,blue", "9,red", "NA,", "3,green")
	e := fit(t, table, 4, encode.NoScaling)
	for row, want := range map[int]map[string]float64{
		1: {"x": 2, "color=blue": 1}, 3: {"x": 2, "x:missing": 1, "color:missing": 1}, 4: {"x": 3},
	} {
		if got := inputsOf(e, table, row); !reflect.DeepEqual(got, want) {
			t.Errorf("row %d: got %v, want %v", row, got, want)
		}
	}
}

func TestRareLevelsArePooledAndCapped(t *testing.T) {
	lines := []string{"once"}
	for i := range 300 * 5 {
		lines = append(lines, fmt.Sprint("town", i%300))
	}
	table := datatest.Load(t, nil, "town", append(lines, "town299")...)
	e := fit(t, table, table.Len(), encode.Standard)
	later := datatest.Load(t, table.Schema([]int{0}, nil), "town", "once", "never", "TOWN299")
	got := fmt.Sprint(e.Width(), inputsOf(e, later, 0), inputsOf(e, later, 1), inputsOf(e, later, 2))
	if want := "257 map[town:other:1] map[town:other:1] map[town=town299:1]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDatesGiveTheCyclesThatTheyShow(t *testing.T) {
	start := time.Date(1969, 1, 1, 0, 0, 0, 0, time.UTC) // a Wednesday
	for want, step := range map[string]func(i int) time.Time{
		"[year week]": func(i int) time.Time { return start.AddDate(0, 0, i) },
		"[year]":      func(i int) time.Time { return start.AddDate(0, i, 0) },
		"[week day]":  func(i int) time.Time { return start.Add(time.Duration(i) * time.Hour) },
	} {
		var lines []string
		for i := range 400 {
			lines = append(lines, step(i).Format(time.DateTime))
		}
		table := datatest.Load(t, nil, "when", lines...)
		e := fit(t, table, 400, encode.NoScaling)
		if got := fmt.Sprint(e.Features[0].Cycles); got != want || inputsOf(e, table, 399)["when"] != 1 {
			t.Errorf("got %s and %v, want %s", got, inputsOf(e, table, 399), want)
		}
		if got := inputsOf(e, table, 6); want == "[week day]" && (got["when:wednesday"] != 1 || got["when:day_sin"] != 1 || got["when:day_cos2"] != -1) {
			t.Errorf("six in the morning gives %v", got)
		}
	}
}

func TestEncoderIsTheSameOnAnyThreadsAndDoesNotAllocate(t *testing.T) {
	var lines []string
	for random := rand.New(rand.NewPCG(1, 2)); len(lines) < 100_000; {
		lines = append(lines, fmt.Sprintf("%.4f,%.4f,%c", random.NormFloat64(), random.ExpFloat64(), 'a'+random.IntN(3)))
	}
	table := datatest.Load(t, nil, "a,b,c", lines...)
	e := fit(t, table, table.Len(), encode.Standard)
	if alone, _ := encode.FitEncoder(table, table.RowsWith(nil), []int{0, 1, 2}, encode.Encoding{Scaling: encode.Standard}, 1); !reflect.DeepEqual(alone.Features, e.Features) {
		t.Errorf("%v on one thread, %v on all", alone.Features, e.Features)
	}
	inputs := make([]float32, e.Width())
	if allocations := testing.AllocsPerRun(10, func() { e.Encode(table, 0, inputs) }); allocations > 0 {
		t.Errorf("%g allocations", allocations)
	}
}

func TestOutlier(t *testing.T) {
	table := datatest.Load(t, nil, "a,b", "1,10", "2,20", "2.9,0.5", "1,31")
	e := fit(t, table, 2, encode.Standard)
	if near, far := e.Outlier(table, 2), e.Outlier(table, 3); near != nil || far == nil || *far != (encode.Outlier{Column: 1, Line: 5, Value: 31, Min: 10, Max: 20}) {
		t.Errorf("got %v and %v", near, far)
	}
}

func TestLeaks(t *testing.T) {
	var lines []string
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 { // sorted by both targets, which must not make the coarse column look telling
		y := float64(i) / 1000
		lines = append(lines, fmt.Sprintf("%.5f,%.5f,%d,%s,%.5f,%d", math.Exp(y), y+0.3*random.NormFloat64(), random.IntN(2), []string{"p", "q", "r"}[i/1000], y, i/1000))
	}
	table := datatest.Load(t, nil, "exp,noisy,coarse,renamed,y,class", lines...)
	rows, columns := table.RowsWith(nil), []int{0, 1, 2, 3}
	if got := fmt.Sprint(encode.Leaks(table, rows, columns, 4, false), encode.Leaks(table, rows, columns, 5, true)); got != "[0] [0 3]" {
		t.Errorf("got %s", got)
	}
}
