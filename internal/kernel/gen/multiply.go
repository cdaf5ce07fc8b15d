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
				t := tile{machine: m, accumulate: accumulate, height: height, strip: vectors, offset: offset}
				// Only the largest tiles have load slots to spare for fetching ahead.
				next := m.newLabel("next")
				if height*vectors >= (tallestTile-1)*widest {
					m.unless(m.scalar(m.field("ahead")), atMost, 0, func() {
						t.column(true)
						m.jump(next)
					})
				}
				t.column(false)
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
func (t tile) column(fetch bool) {
	rowStep, depthStep, bStride := t.scalar(t.field("aRowStep")), t.scalar(t.field("aDepthStep")), t.scalar(t.field("bStride"))
	a, c := t.cold(t.field("a")), t.cold(t.scalar(t.field("c"), t.offset))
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
		t.eachRun(rows, fetch, func() {
			bRow := t.loadStrip(at(b), t.strip)
			for i := range sums {
				factor := t.broadcast(at(rows[i/3]).indexed(rowStep, i%3))
				for j, v := range bRow {
					t.accumulate(sums[i][j], factor, v)
				}
			}
			for _, row := range rows {
				t.advance(row, depthStep)
			}
			t.advance(b, bStride)
		})
		dst := t.scalar(c)
		for _, row := range sums {
			t.storeStrip(at(dst), row)
			t.advance(dst, t.field("cStride"))
		}
		t.set(c, dst)
		t.advance(a, t.field("aTileStep"))
	})
}

// eachRun runs body for every k, and moves the rows of a on to the next panel after each run.
func (t tile) eachRun(rows []*scalar, fetch bool, body func()) {
	left := t.scalar(t.field("depth"))
	t.repeat(left, greater, 0, func() {
		run := t.scalar(t.field("run"))
		t.unless(left, atLeast, run, func() { t.set(run, left) })
		t.retreat(left, run)
		if fetch {
			t.fetching(run, body)
		} else {
			t.countDown(run, 1, body)
		}
		for _, row := range rows {
			t.advance(row, t.field("aRunJump"))
		}
	})
}

// fetching counts down a run while it works through the queues of the Ahead.
func (t tile) fetching(run *scalar, body func()) {
	queues := []queue{t.openQueue("reads"), t.openQueue("writes"), t.openQueue("later")}
	t.countDown(run, 1, func() {
		body()
		for _, q := range queues {
			t.prefetch(at(q.next), q.name == "writes")
			t.advance(q.next, q.pace)
		}
	})
	for _, q := range queues {
		t.save(q.field(t.scalar(q.stretch), "at"), q.next)
	}
}

// A queue is a place in one of the Ahead's lists.
type queue struct {
	name                string
	stretch, next, pace *scalar
}

const stretchSize = 24

func (q queue) field(stretch *scalar, name string) address {
	return at(stretch).inside("Ahead", q.name).inside("queue", "stretches").inside("stretch", name)
}

// openQueue moves on to the next stretch if the current one is done.
func (t tile) openQueue(name string) queue {
	q := queue{name: name}
	current := func(ahead *scalar) address { return at(ahead).inside("Ahead", name).inside("queue", "current") }
	stretch := t.scalar(t.field("ahead"))
	t.advance(stretch, current(stretch))
	q.next = t.scalar(q.field(stretch, "at"))
	t.unless(q.next, less, q.field(stretch, "end"), func() {
		t.advance(stretch, stretchSize)
		t.set(q.next, t.field("ahead"))
		t.retreat(stretch, q.next)
		t.save(current(q.next), stretch)
		t.advance(stretch, q.next)
		t.set(q.next, q.field(stretch, "at"))
	})
	q.stretch, q.pace = t.cold(stretch), t.cold(q.field(stretch, "pace"))
	return q
}
