package main

// tallestTile is the most rows of a tile. With four vectors a row (two under AVX2), three quarters
// of the registers hold sums.
const tallestTile = 6

func multiply(m *machine, _ string) { product(m, m.addProduct) }

func multiplyPairs(m *machine, _ string) {
	product(m, func(sum, a, b *vector) { dotPairs.emit(m, sum, a, b) })
}

// product covers c with tiles of the height asked for. Words of pairs have the size of floats, so
// the two precisions differ in one instruction.
func product(m *machine, accumulate func(sum, a, b *vector)) {
	widest := m.vectors / 8
	done := m.newLabel("done")
	for height := tallestTile; height > 0; height-- {
		m.unless(m.scalar(m.field("height")), notEqual, height, func() {
			m.eachStrip(m.field("cols"), widest, func(offset *scalar, vectors int) {
				t := tile{m, accumulate, height, vectors, offset}
				if height < tallestTile || vectors < widest {
					t.column(nil)
					return
				}
				// Only the full tile has load slots to spare for fetching ahead.
				next := m.newLabel("next")
				m.unless(m.scalar(m.field("aheadStep")), atMost, 0, func() {
					ahead := m.scalar(m.field("ahead"))
					t.column(ahead)
					m.save(m.field("ahead"), ahead)
					m.jump(next)
				})
				t.column(nil)
				m.label(next)
			})
			m.jump(done)
		})
	}
	m.label(done)
}

type tile struct {
	*machine
	accumulate    func(sum, a, b *vector)
	height, strip int
	offset        *scalar // of the strip, in bytes
}

// column computes the tiles of one strip, from top to bottom.
func (t tile) column(ahead *scalar) {
	rowStep, depthStep, bStride := t.scalar(t.field("aRowStep")), t.scalar(t.field("aDepthStep")), t.scalar(t.field("bStride"))
	var gap *scalar
	if ahead != nil {
		gap = t.scalar(t.field("aheadGap"))
	}
	a, c := t.cold(t.field("a")), t.scalar(t.field("c"), t.offset)
	t.countDown(t.cold(t.field("tiles")), 1, func() {
		sums := make([][]*vector, t.height)
		for i := range sums {
			sums[i] = t.zeros(t.strip)
		}
		// An address reaches three rows of a, so a tall tile needs two.
		rows := []*scalar{t.scalar(a)}
		if t.height > 3 {
			rows = append(rows, t.scalar(rows[0], rowStep, rowStep, rowStep))
		}
		b := t.scalar(t.field("b"), t.offset)
		t.eachRun(rows, func() {
			bRow := t.loadStrip(at(b), t.strip)
			for i := range sums {
				factor := t.broadcast(at(rows[i/3]).indexed(rowStep, i%3))
				for j, v := range bRow {
					t.accumulate(sums[i][j], factor, v)
				}
			}
			if ahead != nil {
				for stream := range 3 {
					t.prefetch(at(ahead).indexed(gap, stream))
				}
				t.advance(ahead, t.field("aheadStep"))
			}
			for _, row := range rows {
				t.advance(row, depthStep)
			}
			t.advance(b, bStride)
		})
		for _, row := range sums {
			t.storeStrip(at(c), row)
			t.advance(c, t.field("cStride"))
		}
		t.advance(a, t.field("aTileStep"))
	})
}

// eachRun runs body for every k, and moves the rows of a on to the next panel after each run.
func (t tile) eachRun(rows []*scalar, body func()) {
	left := t.scalar(t.field("depth"))
	t.repeat(left, greater, 0, func() {
		run := t.scalar(t.field("run"))
		t.unless(left, atLeast, run, func() { t.set(run, left) })
		t.retreat(left, run)
		t.countDown(run, 1, body)
		for _, row := range rows {
			t.advance(row, t.field("aRunJump"))
		}
	})
}
