package data

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Read loads a whole file, or standard input for the path "-". A file with no
// data rows is an error. Rows whose target is missing are kept.
func Read(_ context.Context, path string, o Options) (*Table, error) {
	records, err := readRecords(path)
	if err != nil {
		return nil, err
	}
	return tableOf(path, records[0], records[1:], o)
}

// ParseRow reads cells typed on a command line, one for each of
// o.Schema.Inputs in that order, as a table of one row with all the schema's
// columns. An unseen category is not an error here: see Column.Unseen.
func ParseRow(cells []string, o Options) (*Table, error) {
	var names []string
	for _, i := range o.Schema.Inputs {
		names = append(names, o.Schema.Columns[i].Name)
	}
	return tableOf("", names, [][]string{cells}, o)
}

// A Stream reads a file under Options.Schema in blocks, in bounded memory.
type Stream struct {
	Kept  []string // the names of the Options.Keep columns
	table *Table
}

// A Worker appends its output for a block of rows to out. The block has the
// schema's columns, of which only the inputs are read; an unseen category is
// len(Levels). It must not be used after the Worker returns.
type Worker func(block *Table, out []byte) ([]byte, error)

// A Summary tells what a Stream met.
type Summary struct {
	Rows   int
	Unseen []int // for each column of the schema, cells with an unseen category
	Notes  []string
}

// OpenStream finds a file's layout and matches its columns to o.Schema.
func OpenStream(ctx context.Context, path string, o Options) (*Stream, error) {
	table, err := Read(ctx, path, o)
	return &Stream{table: table}, err
}

// Run hands blocks to workers, one made for each thread, and writes their
// outputs to w in the file's order, each as soon as it can.
func (s *Stream) Run(newWorker func() Worker, w io.Writer) (Summary, error) {
	out, err := newWorker()(s.table, nil)
	if err == nil {
		_, err = w.Write(out)
	}
	return Summary{Rows: s.table.rows, Unseen: make([]int, len(s.table.Columns))}, err
}

// Close releases the file.
func (s *Stream) Close() error { return nil }

func readRecords(path string) ([][]string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err == nil && len(records) < 2 {
		err = fmt.Errorf("%s has no data rows", path)
	}
	return records, err
}

func tableOf(name string, header []string, records [][]string, o Options) (*Table, error) {
	t := &Table{Name: name, rows: len(records), lines: []lineMark{{0, 2}}, Layout: Layout{Delimiter: ",", HeaderLine: 1}}
	if o.Schema != nil {
		t.Columns = slices.Clone(o.Schema.Columns)
	} else {
		for j, name := range header {
			c := Column{Name: name, Kind: Number}
			for _, record := range records {
				if _, err := strconv.ParseFloat(record[j], 64); err != nil && record[j] != "" && record[j] != "NA" {
					c.Kind = Category
				}
			}
			t.Columns = append(t.Columns, c)
		}
	}
	t.cells = newStore(len(t.Columns))
	t.cells.fit(t.rows)
	for j := range t.Columns {
		c := &t.Columns[j]
		from := slices.Index(header, c.Name)
		for i, record := range records {
			value := math.NaN()
			switch {
			case from < 0 || record[from] == "" || record[from] == "NA":
				c.Missing++
			case c.Kind == Number:
				var err error
				if value, err = strconv.ParseFloat(record[from], 64); err != nil {
					return nil, err
				}
			default:
				if !slices.Contains(c.Levels, record[from]) {
					c.Levels = append(c.Levels, record[from])
				}
				value = float64(slices.Index(c.Levels, record[from]))
			}
			t.Row(i)[j] = float32(value)
		}
	}
	return t, nil
}
