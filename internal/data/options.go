package data

import (
	"fmt"
	"io"
)

// Limits on a file. Each is far above real use; past one, reading stops.
const (
	MaxColumns   = 100_000
	MaxCellBytes = 1 << 20
	MaxRowBytes  = 16 << 20
	MaxLevels    = 100_000 // a column with more distinct texts is Text
	// MaxBlankRows is how many more of them there may be than rows of data. A spreadsheet can save a million.
	MaxBlankRows = 2_000_000
)

// Options steer the reader. The zero value finds everything from the file.
type Options struct {
	Delimiter  string   // one character, or comma, semicolon, tab, pipe, space; "" or "auto" finds it
	Decimal    string   // "." or ","; "" or "auto" finds it
	Header     *bool    // nil finds out
	SkipRows   int      // lines above the header; 0 finds them
	MaxRows    int      // 0 reads all
	Encoding   string   // "" is UTF-8; a byte-order mark overrides it
	DateFormat string   // dmy, mdy, ymd, or a pattern such as %d/%m/%Y or DD/MM/YYYY
	Missing    []string // replaces the usual marks of a missing cell; a blank cell is always missing

	// Columns by name or number, as for Select. With a Schema they are not
	// looked at. Target, Features and Ignore never remove a column: they say
	// whose faults matter, and which must not be written off as free text.
	Target, Features, Ignore []string
	Categorical, Numeric     []string

	Schema  *Schema  // stored column types, which rule instead of a new guess
	Keep    []string // for a Stream: columns of the file whose text to pass on
	Lenient bool     // record faulty cells in Column.Problem instead of failing

	Threads  int                     // 0 is all processors
	Stdin    io.Reader               // read for the path "-"; nil is os.Stdin
	Progress func(done, total int64) // bytes of the file, total 0 if unknown; never called twice at once
}

// A SettingError blames an option, such as an unknown column, not the file.
type SettingError struct{ Message string }

func (e *SettingError) Error() string { return e.Message }

func settingErrorf(format string, args ...any) error {
	return &SettingError{fmt.Sprintf(format, args...)}
}
