package holdout

import (
	"math/bits"
	"slices"

	"nnc/internal/data"
)

// Adopt divides the rows of a table for a new model by the cut-offs of an older one, so that the
// rows which test the new model never trained the old. seenByOld is the same file, read under the old
// model's schema. validation is the share wanted, or negative to keep the old cut-off for that too.
// It returns nil if the new model could not recognise its rows by the old hash, or would have none to test.
func (s *Split) Adopt(seenByOld, t *data.Table, rows []int32, validation float64) (*Split, Sides) {
	next := &Split{Grouped: s.Grouped, Cut: s.Cut}
	columns := slices.Clone(s.Columns)
	if len(s.Classes) > 0 {
		columns, next.Classes = append(columns, s.ClassColumn), map[uint64]cut{}
	}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = seenByOld.Columns[column].Name
	}
	mapped := t.Find(names)
	if mapped == nil || t != seenByOld && !slices.Equal(t.RowHashes(mapped), seenByOld.RowHashes(columns)) {
		return nil, Sides{}
	}
	if next.Columns = mapped[:len(s.Columns)]; next.Classes != nil {
		next.ClassColumn = mapped[len(s.Columns)]
	}
	recut := func(c cut) cut {
		if validation >= 0 {
			c.Validation = shareOfKeys(validation)
		}
		return c
	}
	next.Cut = recut(s.Cut)
	for class, c := range s.Classes {
		next.Classes[class] = recut(c)
	}
	keys, repeated := next.keys(t, rows)
	sides := next.assign(t, rows, keys, repeated, SplitOptions{})
	if len(sides.Train) == 0 || len(sides.Test) == 0 {
		return nil, Sides{}
	}
	return next, sides
}

// Refit returns the split of a model that is fitted on all these rows, the held-out ones too. It
// keeps the cut-offs, for the rows that the table gains later.
func (s *Split) Refit(t *data.Table, rows []int32) *Split {
	next := *s
	keys, repeated := s.keys(t, rows)
	next.Fitted = s.Fitted.with(keys, repeated)
	if next.Boundary, next.Prefix = len(keys), data.ChainHash(keys); s.Ordered {
		return &next
	}
	if s.Grouped || len(s.Spent) > 0 && !s.grewAtEnd(keys) {
		next.Boundary, next.Prefix = 0, 0 // a later row may be spent too
	}
	var heldOut []uint64
	cutOf := s.cuts(t)
	for i, row := range rows {
		if keys[i] < cutOf(row).Test {
			heldOut = append(heldOut, keys[i])
		}
	}
	next.Spent = s.Spent.with(heldOut)
	return &next
}

func (s *Split) grewAtEnd(keys []uint64) bool { return s.Boundary > 0 && s.startsAsFitted(keys) }

// spentAmong tells which of a table's rows a refit has trained on: exactly if the table has only
// grown at its end, and otherwise erring towards yes.
func (s *Split) spentAmong(keys []uint64) func(i int) bool {
	if s.grewAtEnd(keys) {
		return func(i int) bool { return i < s.Boundary }
	}
	return func(i int) bool { return s.Spent.has(keys[i]) }
}

// A keyFilter is a set of keys as one bit for each range of fingerprints. It never misses a key
// that is in it, and claims about one in a hundred of the others, or more once it has reached its
// greatest size.
type keyFilter []byte

func (f keyFilter) bit(key uint64) uint64 {
	at, _ := bits.Mul64(fingerprint(key), 8*uint64(len(f)))
	return at
}

func (f keyFilter) isSet(bit uint64) bool { return f[bit/8]&(1<<(bit%8)) != 0 }
func (f keyFilter) set(bit uint64)        { f[bit/8] |= 1 << (bit % 8) }
func (f keyFilter) has(key uint64) bool   { return len(f) > 0 && f.isSet(f.bit(key)) }

// with returns the filter of the union of its set and the keys.
func (f keyFilter) with(keys []uint64) keyFilter {
	const bytesPerKey, mostBytes = 8, 32 << 10
	if len(keys) == 0 {
		return f
	}
	size := max(1, len(f))
	for size < min(bytesPerKey*len(keys), mostBytes) {
		size *= 2
	}
	next := make(keyFilter, size)
	for bit := 0; bit < 8*size && len(f) > 0; bit++ {
		if f.isSet(uint64(bit / (size / len(f)))) {
			next.set(uint64(bit))
		}
	}
	for _, key := range keys {
		next.set(next.bit(key))
	}
	return next
}
