package data

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"nnc/internal/data/records"
	"nnc/internal/data/source"
)

// sizes are how much text is handled at once. No result depends on the chunk.
type sizes struct {
	head  int // from which the layout is found
	chunk int // with its cells, it fits in a core's own cache
}

var usualSizes = sizes{head: 64 << 10, chunk: 256 << 10}

// A reader is a file whose layout is known. It is the start of Read and of Stream.
type reader struct {
	name      string
	options   Options
	rules     rules
	source    lineSource
	form      source.Form
	interrupt context.CancelFunc
	chunkSize int

	shape *shape
	head  []byte // the text that the source has given, until a pass takes it
	whole bool   // the head is all the file

	columns    []Column
	plans      []plan
	isFeature  []bool
	keptFields []int
	extra      []string // the file's columns that the schema lacks
	totalLine  int      // of a last row that was found to sum up the others
}

func openReader(ctx context.Context, path string, o Options, streaming bool, sizes sizes) (*reader, error) {
	r := &reader{options: o, chunkSize: sizes.chunk}
	var err error
	if r.rules, err = newRules(&o); err != nil {
		return nil, err
	}
	ctx, r.interrupt = context.WithCancel(ctx)
	opened, err := source.Open(ctx, path, source.Options{Stdin: o.Stdin, Encoding: r.rules.encoding, Replay: !streaming})
	if err != nil {
		r.interrupt()
		return nil, err
	}
	r.name, r.source = opened.Name, lineSource{Source: opened, eager: streaming}
	if err := r.readHead(sizes.head); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *reader) close() {
	r.interrupt()
	_ = r.source.Close() // it was only read
}

// readHead reads enough to find the layout: from a slow pipe, as little as will do.
func (r *reader) readHead(size int) error {
	const enoughLines, mostBlankLines = 24, 100_000
	for {
		var err error
		if r.head, err = r.source.fill(r.head, size); err != nil {
			return err
		}
		r.form, r.whole = r.source.Form, r.source.ended
		if err := r.checkIsText(); err != nil {
			return err
		}
		text := r.head[:bytes.LastIndexByte(r.head, '\n')+1]
		if len(r.head)-len(text) > MaxRowBytes {
			return rowTooLong(r.name, countLines(text)+1)
		}
		stalled := len(r.head) < size
		enough := r.whole || len(text) > MaxRowBytes || countTableLines(text)-r.options.SkipRows >= enoughLines ||
			countLines(text)-r.options.SkipRows > mostBlankLines
		if enough || stalled {
			if err := r.checkEncoding(text, 1); err != nil {
				return err
			}
			if r.shape, err = findShape(text, &r.rules, &r.options); err != nil {
				return fmt.Errorf("%s %w", r.name, err)
			}
			if enough || r.shape.start < len(text) && r.matchSchema(r.options.Schema.Inputs, false) == nil {
				return nil
			}
		}
		size = max(size, 2*len(r.head))
	}
}

// countTableLines counts the lines that are neither empty nor comments.
func countTableLines(text []byte) (n int) {
	for line := range bytes.Lines(text) {
		if line[0] != '#' && line[0] != '\r' && line[0] != '\n' {
			n++
		}
	}
	return n
}

func (r *reader) checkIsText() error {
	if what := source.OtherFormat(r.head); what != "" {
		return fmt.Errorf("%s is %s", r.name, what)
	}
	switch start, zero := bytes.TrimSpace(r.head), bytes.IndexByte(r.head, 0); {
	case zero >= 0:
		return fmt.Errorf("%s, line %d: a zero byte, which no text table has; if the file is UTF-16, give --encoding utf-16le",
			r.name, 1+countLines(r.head[:zero]))
	case len(start) == 0 && r.whole:
		return fmt.Errorf("%s is empty", r.name)
	case slices.ContainsFunc([]string{`{"`, `[{`, "{\n", "[\n", "<?xml", "<!doctype", "<html"}, func(prefix string) bool {
		return bytes.EqualFold(start[:min(len(start), len(prefix))], []byte(prefix))
	}):
		return fmt.Errorf("%s is JSON, XML or a web page, not a table; convert it to CSV", r.name)
	}
	return nil
}

func (r *reader) encodingName() string { return cmp.Or(r.form.Encoding, "utf-8") }

func (r *reader) layout() Layout {
	return Layout{Delimiter: string(r.shape.delimiter), HeaderLine: r.shape.headerLine, Encoding: r.encodingName(), Gzip: r.form.Gzip}
}

func (r *reader) newChunker(from *lineSource, text []byte) *chunker {
	return &chunker{
		source: from, shape: r.shape, splitter: records.NewSplitter(r.shape.delimiter),
		size: r.chunkSize, pending: text, line: r.shape.line,
	}
}

// firstRows gives the rows of the head as if they were the whole file.
func (r *reader) firstRows() (*chunker, error) {
	c := r.newChunker(&lineSource{ended: true}, r.head[r.shape.start:])
	if c.size = 0; !r.whole {
		c.pending = c.pending[:c.splitter.WholeRows(c.pending)]
	}
	return c, nil
}

// allRows gives the file's rows from the first, each time that it is called.
func (r *reader) allRows() (*chunker, error) {
	if r.whole {
		return r.firstRows()
	}
	if head := r.head; head != nil {
		r.head = nil
		return r.newChunker(&r.source, head[r.shape.start:]), nil
	}
	r.source.Rewind()
	r.source.ended = false
	_, err := io.CopyN(io.Discard, &r.source, int64(r.shape.start))
	return r.newChunker(&r.source, nil), err
}

func (r *reader) reportProgress() {
	if r.options.Progress != nil {
		r.options.Progress(r.source.Taken(), r.source.Size)
	}
}
