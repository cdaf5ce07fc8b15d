package report

import "time"

// Working draws a bar for cv, tune and explain. It is an engine.Watcher.
func (t *Terminal) Working(fraction float64, status string) {
	if t.due("working", redrawEvery) {
		t.draw(fraction, time.Since(t.progress.began), status)
	}
}
