package source

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Form is what had to be undone to get the text.
type Form struct {
	Gzip     bool
	Encoding string // "" if the bytes were taken as they are, to be UTF-8
}

// Encoding finds an encoding by any of its usual names. UTF-8 is nil.
func Encoding(name string) (encoding.Encoding, error) {
	label := strings.NewReplacer("latin-", "latin", "utf16", "utf-16", "-sig", "").Replace(strings.ToLower(name))
	if label == "" || label == "auto" {
		return nil, nil
	}
	found, err := htmlindex.Get(label)
	if err != nil {
		return nil, fmt.Errorf("encoding %q is not known; try utf-8, windows-1252, utf-16le or shift_jis", name)
	}
	if found == unicode.UTF8 {
		return nil, nil
	}
	return found, nil
}

const (
	magicLength = 4
	gzipMagic   = "\x1f\x8b"
)

// otherFormats are the files that people most often mistake for a CSV file.
var otherFormats = []struct{ magic, advice string }{
	{"PK\x03\x04", "an Excel or OpenDocument spreadsheet, or a zip archive; save the sheet as CSV, or unzip it"},
	{"\xd0\xcf\x11\xe0", "an Excel spreadsheet (.xls); save the sheet as CSV"},
	{"PAR1\x15", "a Parquet file; convert it to CSV"},
	{"ARROW1\x00", "an Arrow (Feather) file; convert it to CSV"},
	{"SQLite format 3\x00", "an SQLite database; export the table as CSV"},
	{"%PDF-", "a PDF document, not a table; export the table as CSV"},
	{"\x28\xb5\x2f\xfd", "compressed with zstd; pipe it through zstd -dc"},
	{"\xfd7zXZ", "compressed with xz; pipe it through xz -dc"},
	{"BZh91AY", "compressed with bzip2; pipe it through bzip2 -dc"},
}

// OtherFormat says what a text that starts so really is, and what to do, or "".
func OtherFormat(start []byte) string {
	for _, format := range otherFormats {
		if bytes.HasPrefix(start, []byte(format.magic)) {
			return format.advice
		}
	}
	return ""
}

// isPlain reports whether bytes that start so have no gzip header or byte-order mark.
func isPlain(start []byte) bool {
	return len(start) > 0 && start[0] < 0xef && !bytes.HasPrefix(start, []byte(gzipMagic))
}

// decode unzips raw if need be, and turns its bytes into UTF-8.
func decode(raw io.Reader, named encoding.Encoding) (io.Reader, Form, error) {
	const bufferSize = 32 << 10
	var form Form
	buffered := bufio.NewReaderSize(raw, bufferSize)
	start, err := buffered.Peek(len(gzipMagic))
	if form.Gzip = string(start) == gzipMagic; form.Gzip {
		var unzipped io.Reader
		if unzipped, err = gzip.NewReader(buffered); err != nil {
			return nil, form, err
		}
		buffered = bufio.NewReaderSize(unzipped, bufferSize)
		start, err = buffered.Peek(len(gzipMagic))
	}
	if len(start) == 0 {
		return nil, form, err
	}
	var fallback transform.Transformer = transform.Nop
	switch {
	case string(start) == "\xff\xfe" || string(start) == "\xfe\xff":
		form.Encoding = "utf-16"
	case string(start) == "\xef\xbb": // UTF-8's mark
	case named != nil:
		fallback = named.NewDecoder()
		form.Encoding, _ = htmlindex.Name(named) // it came from that index
	default:
		return buffered, form, nil
	}
	return transform.NewReader(buffered, unicode.BOMOverride(fallback)), form, nil
}
