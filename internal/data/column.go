package data

import "slices"

// Kind is what a column holds, and so what its cells in a Table mean.
type Kind string

// The kinds of column.
const (
	Number   Kind = "number"   // the value less Offset
	Date     Kind = "date"     // Unix seconds less Offset
	Category Kind = "category" // an index into Levels; yes/no values too
	Text     Kind = "text"     // a hash of the text: of use to RowHashes only
	Empty    Kind = "empty"    // all missing
)

// A Reason says why a column is of no use as an input. It completes the
// sentence "the column is ...".
type Reason string

// The reasons to leave a column unused.
const (
	Identifier Reason = "an identifier"
	FreeText   Reason = "free text"
	NoValues   Reason = "empty"
	Constant   Reason = "constant"
)

// A Column describes one column of a table. The fields with JSON names are its
// type, which a model stores; the rest are facts about the file just read.
type Column struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Offset is 0 unless the values are large and close together.
	Offset float64 `json:"offset,omitempty"`
	// Levels are sorted, each in its commonest spelling. Under a Schema its
	// levels come first, so a cell at or past their count is an unseen one.
	Levels       []string `json:"levels,omitempty"`
	Unit         string   `json:"unit,omitempty"` // written after each number, as in 5 kg
	DecimalComma bool     `json:"decimal_comma,omitempty"`
	DateFormat   string   `json:"date_format,omitempty"` // only where the cells alone may not tell
	// Unused is empty for a useful column, and for one that Options.Features names.
	Unused Reason `json:"unused,omitempty"`

	Missing        int     `json:"-"`
	Mean, Min, Max float64 `json:"-"` // of numbers and dates, in the file's units
	Counts         []int   `json:"-"` // rows of each level
	// Spellings has the shortest text of each value, for a target of numbers that
	// has few enough values to be classes.
	Spellings map[float64]string `json:"-"`
	Unseen    int                `json:"-"` // cells whose level the Schema lacks
	Absent    bool               `json:"-"` // the Schema has the column but the file does not
	// Problem is why some cells could not be read; they count as missing. Read
	// fails with it unless Options.Lenient is set. A column left out has none.
	Problem error `json:"-"`

	exactAt int // where in a stored row the float64 value is, or 0
}

// A Schema is what a model remembers of its training table, so that later
// files are read the same way. A table read under it has exactly its columns,
// in its order, whatever the file's.
type Schema struct {
	Columns  []Column `json:"columns"`
	Inputs   []int    `json:"inputs"`             // a later file must have these,
	Targets  []int    `json:"targets"`            // and for Read these too
	Numbered bool     `json:"numbered,omitempty"` // the table had no header
	Missing  []string `json:"missing,omitempty"`  // replaces the usual marks of a missing cell
}

// Schema records the table's column types. Only the inputs and targets keep
// their levels, so that names and other private text stay out of a model.
func (t *Table) Schema(inputs, targets []int) *Schema {
	s := &Schema{
		Columns:  make([]Column, len(t.Columns)),
		Inputs:   slices.Clone(inputs),
		Targets:  slices.Clone(targets),
		Numbered: t.Layout.HeaderLine == 0,
		Missing:  t.missing,
	}
	used := flagged(len(t.Columns), inputs, targets)
	for i := range t.Columns {
		c := t.Columns[i].stored()
		if c.Kind == Category && !used[i] {
			c.Kind, c.Levels = Text, nil
		}
		s.Columns[i] = c
	}
	return s
}

// Names lists the columns' names in order.
func (s *Schema) Names() []string { return namesOf(s.Columns) }

// stored is the column without the facts of any one file.
func (c *Column) stored() Column {
	return Column{
		Name: c.Name, Kind: c.Kind, Offset: c.Offset, Levels: slices.Clip(c.Levels),
		Unit: c.Unit, DecimalComma: c.DecimalComma, DateFormat: c.DateFormat, Unused: c.Unused,
	}
}

func namesOf(columns []Column) []string {
	names := make([]string, len(columns))
	for i := range columns {
		names[i] = columns[i].Name
	}
	return names
}

// flagged marks the indexes that any of the lists holds.
func flagged(n int, lists ...[]int) []bool {
	flags := make([]bool, n)
	for _, i := range slices.Concat(lists...) {
		flags[i] = true
	}
	return flags
}
