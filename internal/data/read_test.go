package data

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// tinySizes put the end of the head, and of a chunk, nearly everywhere.
var tinySizes = sizes{head: 1, chunk: 1}

func readPiped(text string, o Options, sizes sizes) (*Table, error) {
	o.Stdin = strings.NewReader(text)
	return read(context.Background(), "-", o, sizes)
}

func mustReadText(t *testing.T, text string, o Options) *Table {
	t.Helper()
	table, err := readPiped(text, o, usualSizes)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func saved(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func zipped(text string) string {
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return buffer.String()
}

// rowsText writes rows as "1 a|2 b", with _ for a missing cell.
func rowsText(t *Table) string {
	var rows []string
	for row := range t.Len() {
		var cells []string
		for column, c := range t.Columns {
			value, text := t.Value(row, column), "text"
			switch {
			case math.IsNaN(value):
				text = "_"
			case c.Kind == Number && c.exactAt > 0:
				text = strconv.FormatFloat(value, 'f', -1, 64)
			case c.Kind == Number:
				text = strconv.FormatFloat(value, 'f', -1, 32)
			case c.Kind == Date:
				text = time.Unix(int64(value), 0).UTC().Format(time.DateOnly)
			case c.Kind == Category:
				text = append(slices.Clip(c.Levels), "unseen")[int(value)]
			}
			cells = append(cells, text)
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return strings.Join(rows, "|")
}

func tableText(t *Table) string { return strings.Join(t.Names(), " ") + "|" + rowsText(t) }

// numbered is rows from a format that takes the row's number once or more.
func numbered(format string, rows int) string {
	var text strings.Builder
	for i := 1; i <= rows; i++ {
		text.WriteString(strings.ReplaceAll(format, "@", strconv.Itoa(i)) + "\n")
	}
	return text.String()
}

func TestReadingRules(t *testing.T) {
	no, yes := new(false), new(true)
	for name, c := range map[string]struct {
		text, want, note string
		options          Options
	}{
		"no header":            {text: "1,a\n2,b\n", want: "1 2|1 a|2 b", note: "no header"},
		"no header, all text":  {text: "a,x\nb,x\na,y\n", want: "1 2|a x|b x|a y"},
		"header, all text":     {text: "p,q\na,x\nb,x\n", want: "p q|a x|b x", note: "took line 1 as the column names"},
		"one row":              {text: "p,q\n1,a", want: "p q|1 a"},
		"one column":           {text: "p\n1\n2\n", want: "p|1|2"},
		"one column of times":  {text: "p\n2024-03-15 14:30\n2024-03-16 09:00\n", want: "p|2024-03-15|2024-03-16"},
		"one column, commas":   {text: "p\n1,5\n2\n3,25\n", want: "p|1.5|2|3.25"},
		"years as names":       {text: "c,2019,2020\na,5,7\nb,9,3\n", want: "c 2019 2020|a 5 7|b 9 3", note: "--header=false"},
		"pandas' numbers":      {text: "0,1,2\n5,7,1\n9,3,4\n", want: "0 1 2|5 7 1|9 3 4"},
		"counting data":        {text: "0,1,2\n0,1,2\n9,3,4\n", want: "1 2 3|0 1 2|0 1 2|9 3 4"},
		"header refused":       {text: "2019,2020\n5,7\n", options: Options{Header: no}, want: "1 2|2019 2020|5 7"},
		"header insisted on":   {text: "8,3\n5,7\n", options: Options{Header: yes}, want: "8 3|5 7"},
		"title":                {text: "Sales, 2024\n\np,q,r\n1,2,3\n4,5,6\n", want: "p q r|1 2 3|4 5 6", note: `line 1: "Sales, 2024"`},
		"padded titles":        {text: "Report,,,,\nRows,2,,,\np,q,r,s,t\n1,2,3,4,5\n4,5,6,7,9\n", want: "p q r s t|1 2 3 4 5|4 5 6 7 9"},
		"title with a quote":   {text: "\"Best of\np,q\n1,2\n3,5\n", want: "p q|1 2|3 5"},
		"skip rows":            {text: "a,b\nc,d\n1,2\n", options: Options{SkipRows: 1}, want: "c d|1 2", note: "line 1"},
		"max rows":             {text: "p,q\n1,2\n3,4\nx,y,z\n", options: Options{MaxRows: 2}, want: "p q|1 2|3 4"},
		"comments":             {text: "# a, b\np,q,r\n1,2,3\n# more\n4,5,6\n", want: "p q r|1 2 3|4 5 6", note: "2 comments at lines 1, 4"},
		"commented header":     {text: "# p,q\n1,2\n3,5\n", want: "p q|1 2|3 5"},
		"the same, spaces":     {text: "# made by hand\n# p q\n1 2\n3 5\n", want: "p q|1 2|3 5"},
		"# as a name":          {text: "#,q\n1,a\n2,b\n", want: "# q|1 a|2 b"},
		"# in data":            {text: "p,q\n#f00,1\n#0f0,2\n#f00,3\n", want: "p q|#f00 1|#0f0 2|#f00 3"},
		"sep line":             {text: "sep=:\np:q\n1:2\n", want: "p q|1 2"},
		"group names":          {text: "size,size,\nw,h,k\n1,2,a\n3,4,b\n", want: "w h k|1 2 a|3 4 b"},
		"units":                {text: "w,h\nkg,cm\n1,2\n3,4\n5,7\n", want: "w h|1 2|3 4|5 7", note: "units at line 2"},
		"repeated header":      {text: "p,q\n1,2\n\ufeff\"P\",q\n3,4\n5,7\n", want: "p q|1 2|3 4|5 7", note: "repeated header at line 3"},
		"blank rows":           {text: "p,q\n1,2\n,\n  \n3,4\n", want: "p q|1 2|3 4", note: "lines 3 to 4"},
		"total":                {text: "p,q\na,2\nb,4\nTotal,6\n\n", want: "p q|a 2|b 4", note: "total row at line 4"},
		"total as a level":     {text: "p,q\nTotal,2\nb,4\nTotal,6\n", want: "p q|Total 2|b 4|Total 6"},
		"total by its sums":    {text: "p,q\n1,2\n2,4\n3,3\n4,1\n5,2\nAlles,12\n", want: "p q|1 2|2 4|3 3|4 1|5 2", note: "total row at line 7"},
		"sums by chance":       {text: "p,q\na,1\na,1\na,2\na,4\na,8\na,16\n", want: "p q|a 1|a 1|a 2|a 4|a 8|a 16"},
		"section title":        {text: "p,q,r\na,2,3\nSouth,,\n,,\np,q,r\nb,4,5\n", want: "p q r|a 2 3|b 4 5", note: `line 3: "South"`},
		"unit":                 {text: "p,q\n" + numbered("@ kg,0", 21), want: "p q|" + strings.ReplaceAll(numbered("@ 0", 20), "\n", "|") + "21 0"},
		"few measures":         {text: "p,q\n36 months,0\n60 months,0\n", want: "p q|36 months 0|60 months 0"},
		"footnotes":            {text: "p,q,r\na,2,3\nb,4,5\n,,\nProvisional,,\nSource: me, 2024\n", want: "p q r|a 2 3|b 4 5", note: "2 notes at lines 5 to 6"},
		"unmarked notes":       {text: "p,q,r,s\na,2,3,4\nb,3,5,6\nMade by the office, in haste\n,Note: see above,,\nRows,2\n", want: "p q r s|a 2 3 4|b 3 5 6", note: "3 notes"},
		"sparse last row":      {text: "p,q,r\na,2,3\nNew York,,\n", want: "p q r|a 2 3|New York _ _"},
		"trailing separator":   {text: "p,q,\n1,2,\n3,4\n", want: "p q|1 2|3 4"},
		"the same, rows only":  {text: "p,q\n1,2,\n3,4,\n", want: "p q|1 2|3 4"},
		"row names":            {text: "p q\n\"r1\" 1 2\n\"r2\" 3 4\n", want: "1 p q|r1 1 2|r2 3 4"},
		"odd names":            {text: ",a,a,a_2,\" b\nc \"\n1,2,3,4,5\n", want: "1 a a_3 a_2 b c|1 2 3 4 5"},
		"spaces, commas":       {text: "p q\n1,5 2,5\n3,5 4,5\n", want: "p q|1.5 2.5|3.5 4.5"},
		"spaces and a tab":     {text: "1.5  8  7\t\"a b\"\n2.5  4  3\t\"c\"\n", want: "1 2 3 4|1.5 8 7 a b|2.5 4 3 c"},
		"doubled tabs":         {text: "p\tq\tr\n1\t\t2\t3\n4\t5\t6\n7\t8\t9\n", want: "p q r|1 2 3|4 5 6|7 8 9"},
		"tabs and blanks":      {text: "p\tq\tr\n1\t\t3\n\t5\t6\t\n", want: "p q r|1 _ 3|_ 5 6"},
		"tabs and measures":    {text: "5 kg\t1 m\t3\n6 kg\t1 m\t4\n", want: "1 2 3|5 kg 1 m 3|6 kg 1 m 4"},
		"quoted commas":        {text: "p,q\n\"1,5\",\"2,5\"\n\"3,5\",\"4,25\"\n1,5\n", want: "p q|1.5 2.5|3.5 4.25|1 5"},
		"labels met before":    {text: "p,q,r\na,\"x,y\",1\n\"\"\"a\"\"\",x,2\n\"a\",\"x,y\",3\n a,\"x\",4\n", want: `p q r|a x,y 1|"a" x 2|a x,y 3|a x 4`},
		"commas in titles":     {text: "a, b, c, d\ne, f\np;q\n1,5;2,5\n3,5;4,5\n5,5;1,5\nSource: g, h\n", want: "p q|1.5 2.5|3.5 4.5|5.5 1.5"},
		"semicolons in cells":  {text: "p,q\na;b,1\nc;d,2\n", want: "p q|a;b 1|c;d 2"},
		"no header, commas":    {text: "1,5;2,5\n3,5;4,5\n", want: "1 2|1.5 2.5|3.5 4.5"},
		"mark per column":      {text: "p;q\n1,5;2.5\n", want: "p q|1.5 2.5"},
		"mark from others":     {text: "p;q\n1,5;2.500\n", want: "p q|1.5 2500", note: "--decimal"},
		"mark by default":      {text: "p,q\n\"1,500\",2.500\n", want: "p q|1500 2.5", note: "--decimal"},
		"mark given":           {text: "p;q\n1,500;2\n", options: Options{Decimal: ","}, want: "p q|1.5 2"},
		"large and close":      {text: "p,q\n1700000001,5.0000001\n1700000002,5.0000002\n", want: "p q|1700000001 5.0000001|1700000002 5.0000002"},
		"missing":              {text: "p,q\n1,None\nnull,n/a\nNone,#N/A\n?,a\n5,a\n", want: "p q|1 None|_ _|_ _|_ a|5 a"},
		"missing replaced":     {text: "p,q\n-9.0,NA\n-,\n2,NA\n", options: Options{Missing: []string{"-9", "-"}}, want: "p q|_ NA|_ _|2 NA"},
		"spellings":            {text: "p,q\nYes,1\n\" yes\",2\nYes ,3\ncafe\u0301,4\ncaf\u00e9,5\ncaf\u00e9,6\n", want: "p q|Yes 1|Yes 2|Yes 3|café 4|café 5|café 6"},
		"numbers among labels": {text: "p\n1\n2\n3+\n3+\n3+\n", want: "p|1|2|3+|3+|3+"},
		"categorical":          {text: "p,q\n1,1\n1.0,2\n02,3\n", options: Options{Categorical: []string{"p"}}, want: "p q|1 1|1 2|02 3"},
		"ignored stray":        {text: "p,q\n1,1\n2,2\nx,3\n", options: Options{Ignore: []string{"p"}}, want: "p q|1 1|2 2|_ 3"},
		"order from the last":  {text: "p,q\n1/2/2024,1\n13/2/2024,2\n", want: "p q|2024-02-01 1|2024-02-13 2"},
		"order given":          {text: "p,q\n1/2/2024,1\n", options: Options{DateFormat: "mdy"}, want: "p q|2024-01-02 1"},
		"pattern given":        {text: "p,q\n20240102,1\n", options: Options{DateFormat: "%Y%m%d"}, want: "p q|2024-01-02 1"},
		"encoding given":       {text: "p,\xe9\n1,\x80\n", options: Options{Encoding: "cp1252"}, want: "p é|1 €"},
		"mark beats encoding":  {text: "\ufeffp,é\n1,€\n", options: Options{Encoding: "latin-1"}, want: "p é|1 €"},
		"UTF-16":               {text: "\xff\xfep\x00\t\x00q\x00\n\x001\x00\t\x00\xe9\x00", want: "p q|1 é"},
	} {
		t.Run(name, func(t *testing.T) {
			table := mustReadText(t, c.text, c.options)
			if got := tableText(table); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if notes := strings.Join(table.Notes, "\n"); !strings.Contains(notes, c.note) {
				t.Errorf("no %q in the notes %q", c.note, notes)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	good := "p,q\n" + numbered("@,@.5", 60)
	for name, c := range map[string]struct {
		text, want string
		options    Options
	}{
		"empty":              {text: " \n", want: "is empty"},
		"header only":        {text: "p,q\n", want: "no rows of data"},
		"short row":          {text: good + "7\n", want: "line 62: the row has 1 cell where the header has 2"},
		"short label row":    {text: "p,q\na,1\nb\na,2\n", want: "line 3: the row has 1 cell"},
		"cut last row":       {text: "p,q,r\na,1,2\nb,2,3\nc,4", want: "line 4: the row has 2 cells"},
		"short spaced row":   {text: "p q r\n1 2 3\n4 5 \n6 7 8\n", want: "line 3: the row has 2 cells"},
		"long row":           {text: good + "7,8,9\n1,2\n", want: "line 62: the row has 3 cells"},
		"bare decimal comma": {text: "p,q\n5,2,5\n3,4,5\n9,1,5\n", want: "line 2: the row has 3 cells"},
		"open quote":         {text: good + "7,\"8\n1,2\n", want: "line 62: a quote opens and never closes"},
		"stray":              {text: "p,q,r\n1,1,\"a\nb\"\n2,2,c\n3,x,c\n", want: `line 5, column "q": "x" is not a number`},
		"two faulty columns": {text: good + "x,1\n1,y\n", want: `line 63, column "q"`},
		"stray in first row": {text: "p,q\nx,1\n2,2\n3,3\n4,4\n", want: `line 2, column "p"`},
		"many of one stray":  {text: good + numbered("@,unknown", 60), want: "60 cells of the column"},
		"spreadsheet error":  {text: good + "#DIV/0!,3\n", want: `"#DIV/0!" is not a number`},
		"another unit":       {text: "p,q\n" + numbered("@ kg,0", 30) + "5 lb,0\n", want: `"5 lb" is not a number`},
		"infinity":           {text: "p,q\n1,2\n2,-inf\n", want: `line 3, column "q": "-inf" is infinite`},
		"forced numeric":     {text: "p,q\n1,a\n", options: Options{Numeric: []string{"q"}}, want: `"a" is not a number`},
		"two marks":          {text: good + "1,\"2,5\"\n", want: `line 62, column "q": "2,5" has another decimal mark`},
		"semicolons ask":     {text: "p;q\n1.234;5\n", want: "--decimal"},
		"either order":       {text: "p,q\n01/02/2024,1\n", want: "date_format"},
		"two orders":         {text: "p,q\n13/02/2024,1\n02/13/2024,1\n", want: `line 3, column "p"`},
		"wrong order":        {text: "p,q\n13/02/2024,1\n", options: Options{DateFormat: "mdy"}, want: "not a date in the order mdy"},
		"not UTF-8":          {text: good + "\xe9,1\n", want: "line 62: the text is not valid utf-8; name its encoding with --encoding"},
		"UTF-16, no mark":    {text: "p\x00,\x00q\x00\n\x00", want: "--encoding utf-16le"},
		"spreadsheet":        {text: "PK\x03\x04\x14\x00", want: "spreadsheet"},
		"Parquet":            {text: zipped("PAR1\x15\x04"), want: "Parquet"},
		"JSON":               {text: `[{"p": 1}]`, want: "JSON"},
		"cut gzip":           {text: zipped(good)[:100], want: "cut short"},
		"long cell":          {text: good + "1," + strings.Repeat("x", MaxCellBytes+1) + "\n", want: "longer than the limit of 1 MB"},
		"long row of text":   {text: strings.Repeat("x", 2*MaxRowBytes+1), want: "longer than the limit of 16 MB"},
		"too many columns":   {text: strings.Repeat("1,", MaxColumns) + "1\n", want: "100001 columns"},
		"unknown column":     {text: good, options: Options{Target: []string{"z"}}, want: `no column "z"; the columns are p, q`},
		"unknown encoding":   {text: good, options: Options{Encoding: "klingon"}, want: "not known"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, sizes := range []sizes{usualSizes, tinySizes} {
				_, err := readPiped(c.text, c.options, sizes)
				if err == nil || !strings.Contains(err.Error(), c.want) {
					t.Fatalf("got %v, want %q", err, c.want)
				}
				if _, blamesSetting := errors.AsType[*SettingError](err); blamesSetting != strings.HasPrefix(name, "unknown") {
					t.Errorf("%v is a %T", err, err)
				}
			}
		})
	}
}

type blankLines struct{}

func (blankLines) Read(into []byte) (int, error) {
	return copy(into, strings.Repeat("\n", len(into))), nil
}

func TestEndlessBlankLinesAreRefused(t *testing.T) {
	_, err := Read(t.Context(), "-", Options{Stdin: io.MultiReader(strings.NewReader("p,q\n1,2\n"), blankLines{})})
	if err == nil || !strings.Contains(err.Error(), "blank rows, which is the limit") {
		t.Fatal(err)
	}
}

func TestTheWholeColumnDecides(t *testing.T) {
	for name, c := range map[string]struct{ early, late, want string }{
		"labels":   {"1", "a@\nb\nc\nd", "1"},
		"numbers":  {"NA", "@.5", "_"},
		"dates":    {"", "2024-01-02", "_"},
		"mark":     {"1.500", "\"@,5\"", "1500"},
		"order":    {"1/2/2024", "1/13/2024", "2024-01-02"},
		"size":     {"3", "1700000001", "3"},
		"repeated": {"a@", strings.Repeat("b\n", 30) + "c", "a1"},
	} {
		t.Run(name, func(t *testing.T) {
			text := "p,q\n" + strings.ReplaceAll(numbered(c.early, 150)+numbered(c.late, 20), "\n", ",7\n")
			want := mustReadText(t, text, Options{})
			if first := rowsText(want); !strings.HasPrefix(first, c.want+" 7|") {
				t.Errorf("got %.30s, want %s first", first, c.want)
			}
			for _, path := range []string{"-", saved(t, text), saved(t, zipped(text))} {
				got, err := read(t.Context(), path, Options{Stdin: strings.NewReader(text)}, sizes{head: 900, chunk: 50})
				if err != nil || tableText(got) != tableText(want) {
					t.Errorf("%s: the late rows were not taken into account: %v", path, err)
				}
			}
		})
	}
}

func TestUnusedColumns(t *testing.T) {
	text := ",CustomerID,area,humid,code,remark,nothing,same,nearly,flag\n" +
		numbered("@,1@,5@,@,c@,see @ above,,x,0.3,y", 30) + "31,131,531,31,c31,none at all,,X,0.30000000000000004,\n"
	reasons := func(o Options) (all []Reason) {
		for _, c := range mustReadText(t, text, o).Columns {
			all = append(all, c.Unused)
		}
		return all
	}
	if got, want := reasons(Options{}), []Reason{Identifier, Identifier, "", "", Identifier, FreeText, NoValues, Constant, Constant, ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := reasons(Options{Features: []string{"2,code,same"}}); got[1]+got[4]+got[7] != "" {
		t.Errorf("features did not override: %q", got)
	}
}

func TestMoreLevelsThanTheLimit(t *testing.T) {
	text := "p\n" + numbered("a@\na@", MaxLevels+1)
	if c := mustReadText(t, text, Options{}).Columns[0]; c.Kind != Text || c.Unused != Identifier {
		t.Errorf("got %s, %q", c.Kind, c.Unused)
	}
	if _, err := readPiped(text, Options{Target: []string{"p"}}, usualSizes); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func TestFactsOfAColumn(t *testing.T) {
	table := mustReadText(t, "z,a,b,c,t,y\n0,0,0,0,1700000010,+1\n\n0,4,,0,1700000000,1.0\n0,2,-3,5,,-1\n", Options{Target: []string{"y"}})
	var got []string
	for _, c := range table.Columns[1:5] {
		got = append(got, fmt.Sprintf("%.10g %.10g %.10g %d", c.Min, c.Mean, c.Max, c.Missing))
	}
	if want := []string{"0 2 4 0", "-3 -1.5 0 1", "0 1.666666667 5 0", "1700000000 1700000005 1700000010 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if cell, line := table.Row(0)[4], table.Line(2); cell != 10 || line != 5 {
		t.Errorf("cell %v, line %d", cell, line)
	}
	if got := fmt.Sprint(table.Columns[5].Spellings); got != "map[-1:-1 1:+1]" {
		t.Errorf("spellings %s", got)
	}
}

func TestTooLargeForMemory(t *testing.T) {
	path := saved(t, zipped("a,b,c,d,e,f,g,h\n"+strings.Repeat("0,0,0,0,0,0,0,0\n", 1<<19)))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(8 << 20))
	if _, err := Read(t.Context(), path, Options{}); err == nil || !strings.Contains(err.Error(), "8 MB of memory") {
		t.Errorf("got %v", err)
	}
}

func TestRowsCrossPages(t *testing.T) {
	s := store{stride: 3, shift: 1}
	s.grow(5)
	s.put(1, []float32{1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4})
	for i := range 5 {
		if row := s.row(i); !slices.Equal(row, slices.Repeat([]float32{float32(i)}, 3)) {
			t.Errorf("row %d is %v", i, row)
		}
	}
}

func TestSelect(t *testing.T) {
	names := []string{"3", "Sales, net", "Sales", "a", "A", "Bee"}
	for selector, want := range map[string]string{
		"3": "[0]", "2": "[1]", "Sales, net": "[1]", "Sales,a": "[2 3]", "A,Sales, net,A": "[4 1]", " bee": "[5]", "7": "[]", "a ": "[]",
	} {
		if got, err := Select(names, []string{selector}); fmt.Sprint(got) != want || (err != nil) != (want == "[]") {
			t.Errorf("%q: got %v, %v; want %s", selector, got, err, want)
		}
	}
}

// FuzzRead looks for panics, and for results that depend on where chunks end.
func FuzzRead(f *testing.F) {
	f.Add("p,q\n1,a\n\"2\",\"b\nc\"\n\nTotal,3\n")
	f.Add("# t\n\"a\" \"b\"\n\"r\" 1,5 1/2/2024\n")
	f.Add("x;y;z\r\n1.234;;NA\r\n;;\r\nSource: me\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		text += strings.Repeat("\n"+text[strings.IndexByte(text, '\n')+1:], 12)
		want, wantErr := readPiped(text, Options{Lenient: true}, sizes{head: 64, chunk: 1 << 16})
		got, err := readPiped(text, Options{Lenient: true}, sizes{head: 64, chunk: 1})
		if (err == nil) != (wantErr == nil) || err == nil && (tableText(got) != tableText(want) || !slices.Equal(got.Notes, want.Notes)) {
			t.Errorf("%q: small chunks give another result: %v, %v", text, err, wantErr)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for name, row := range map[string]string{
		"numbers": "@.25,-1@.5,0.@,@", "quoted": `"@.25","-1@.5","0.@","@"`, "labels": "red,Married-civ-spouse,yes,@", "dates": "2024-03-15 14:30:00,1,2,@",
	} {
		text := "a,b,c,d\n" + numbered(row, 500_000)
		path := saved(b, text)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := Read(b.Context(), path, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
