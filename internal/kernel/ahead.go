package kernel

import (
	"math"
	"unsafe"
)

// Ahead is memory that will be wanted soon. Products fetch it while they compute, a little with each
// k, which hides the wait for lines that another core has just written or read. It changes no result.
type Ahead struct {
	reads, writes, later queue
}

// Bytes fetched with each k. Taking a line from a core that shares it is slow, and asking for lines
// faster than they come would stall the product.
const (
	readPace  = 64
	writePace = 16
	laterPace = 16
)

// A queue's stretches end with one that never runs out and never moves.
type queue struct {
	current   int // in bytes from the first
	count     int
	stretches [BandWidth + 1]stretch
}

// A stretch is only ever prefetched, so its addresses need not keep anything alive or stay in bounds.
type stretch struct{ at, end, pace uintptr }

// Clear forgets all that has not been fetched.
func (a *Ahead) Clear() {
	a.reads.clear()
	a.writes.clear()
	a.later.clear()
}

// Read asks for memory that will be read.
func (a *Ahead) Read(memory []float32) { a.reads.add(memory, readPace) }

// Write asks for memory that will be written, and that another core may hold.
func (a *Ahead) Write(memory []float32) { a.writes.add(memory, writePace) }

// ReadLater asks for memory that no cache holds, and that is not needed for some time.
func (a *Ahead) ReadLater(memory []float32) { a.later.add(memory, laterPace) }

// ReadRows asks for rows from to to-1 of every panel.
func (a *Ahead) ReadRows(p *Panels, from, to int) {
	for at, left := 0, p.Cols; left > 0; at, left = at+p.Step, left-p.Width {
		a.Read(p.Data[at+from*p.Width : at+to*p.Width])
	}
}

func (q *queue) clear() {
	q.current, q.count = 0, 0
	q.seal()
}

func (q *queue) seal() {
	last := &q.stretches[q.count]
	last.at, last.end, last.pace = uintptr(unsafe.Pointer(last)), math.MaxInt, 0
}

func (q *queue) add(memory []float32, pace uintptr) {
	if q.current == q.count*int(unsafe.Sizeof(stretch{})) {
		q.current, q.count = 0, 0
	}
	if q.count < len(q.stretches)-1 {
		s, start := &q.stretches[q.count], uintptr(unsafe.Pointer(unsafe.SliceData(memory)))
		s.at, s.end, s.pace = start, start+4*uintptr(len(memory)), pace
		q.count++
		q.seal()
	}
}
