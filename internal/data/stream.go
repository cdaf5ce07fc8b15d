package data

import (
	"context"
	"fmt"
	"io"

	"nnc/internal/data/date"
	"nnc/internal/data/number"
)

// A Stream reads a file under Options.Schema in blocks, in bounded memory.
type Stream struct {
	Kept   []string // the names of the Options.Keep columns
	reader *reader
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
	return openStream(ctx, path, o, usualSizes)
}

func openStream(ctx context.Context, path string, o Options, sizes sizes) (*Stream, error) {
	r, err := openReader(ctx, path, o, true, sizes)
	if err != nil {
		return nil, err
	}
	s := &Stream{reader: r}
	if err := s.prepare(); err != nil {
		r.close()
		return nil, err
	}
	return s, nil
}

func (s *Stream) prepare() (err error) {
	r := s.reader
	if err := r.matchSchema(r.options.Schema.Inputs, false); err != nil {
		return err
	}
	if r.keptFields, err = Select(r.shape.names, r.options.Keep); err != nil {
		return fmt.Errorf("keep: %s has %w", r.name, err)
	}
	for _, f := range r.keptFields {
		s.Kept = append(s.Kept, r.shape.names[f])
	}
	// Answers cannot be taken back, so formats are settled first: from the first
	// rows, or from all if those leave doubt and the file can be read twice.
	_, p, err := r.load(r.firstRows)
	if err == nil && !r.whole && !r.source.IsPipe() && p.leavesDoubt() {
		err = r.survey()
	}
	for column := range r.plans {
		// Whatever the file holds, only these are kept beside their float32 cells.
		r.plans[column].exact = r.plans[column].kind == Date || r.plans[column].offset != 0
	}
	return err
}

// survey revises the plans' formats from all the rows, without keeping any.
func (r *reader) survey() error {
	chunker, err := r.allRows()
	if err != nil {
		return err
	}
	p := r.newPass(false)
	if err = p.run(chunker, sink{}); err == nil {
		p.revise(nil)
	}
	return err
}

func (p *pass) leavesDoubt() bool {
	for column, plan := range p.plans {
		e := &p.evidence[column]
		switch {
		case plan.field < 0:
		case plan.kind == Number && e.ownMark() == number.NoMark && p.rules.mark == number.NoMark:
			if plan.mark == number.NoMark || plan.mark == number.Point && p.columns[column].DecimalComma {
				return true
			}
		case plan.kind == Date && p.rules.dates.Order == date.NoOrder:
			if e.eitherOrder.seen() && len(e.orders()) > 1 {
				return true
			}
		}
	}
	return false
}

// Run hands blocks to workers, one made for each thread, and writes their
// outputs to w in the file's order, each as soon as it can. newWorker may be
// called from several threads at once.
func (s *Stream) Run(newWorker func() Worker, w io.Writer) (Summary, error) {
	r := s.reader
	chunker, err := r.allRows()
	if err != nil {
		return Summary{}, err
	}
	p := r.newPass(true)
	p.adoptPlans()
	err = p.run(chunker, sink{
		newStep: func() func(*block) error {
			worker, t := newWorker(), p.blockTable()
			return func(b *block) (err error) {
				if b.rows > 0 {
					t.cells.wrap(b.cells)
					t.rows, t.lines, t.kept = b.rows, b.lines, b.kept
					b.output, err = worker(t, b.output)
				}
				return err
			}
		},
		inOrder: func(b *block) (then func(), err error) {
			if r.reportProgress(); len(b.output) > 0 {
				_, err = w.Write(b.output)
			}
			return nil, err
		},
	})
	summary := Summary{Rows: p.rows, Notes: p.notes()}
	for i := range p.evidence {
		summary.Unseen = append(summary.Unseen, p.evidence[i].unseen)
	}
	return summary, err
}

// Close releases the file.
func (s *Stream) Close() error {
	s.reader.close()
	return nil
}

// adoptPlans tells the columns where a final pass puts their exact values.
func (p *pass) adoptPlans() {
	for column, plan := range p.plans {
		p.columns[column].exactAt = plan.exactAt
	}
}

func (p *pass) blockTable() *Table {
	return &Table{Name: p.name, Columns: p.columns, Layout: p.layout(), cells: store{stride: p.stride}}
}
