package engine_test

import (
	"bytes"
	"os"
	"testing"

	"nnc/internal/engine"
)

func tune(t *testing.T, job *engine.Job) *engine.Tuning {
	t.Helper()
	tuning, err := job.Tune(t.Context(), engine.TuneOptions{Shard: 1, Shards: 1, Watch: unwatched, Finished: func(string, *engine.Trial) {}})
	if err != nil {
		t.Fatal(err)
	}
	return tuning
}

func TestTuningIsBlindToTheTestRows(t *testing.T) {
	settings := []string{"split=ordered", "hidden=4", "epochs=3", "trials=4", "folds=2"}
	job := planeJob(t, settings...)
	path, before := job.Settings.Data, tune(t, job)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines := bytes.SplitAfter(text, []byte("\n"))
	for i := 1601; i <= 2000; i++ {
		lines[i] = append(lines[i][:bytes.LastIndexByte(lines[i], ',')], ",9\n"...)
	}
	if err := os.WriteFile(path, bytes.Join(lines, nil), 0o644); err != nil {
		t.Fatal(err)
	}
	after := tune(t, planeJob(t, append(settings, "data="+path)...))
	for _, trial := range before.Trials {
		if other := after.Trial(trial.Number); other.Gain != trial.Gain || other.Status != trial.Status {
			t.Errorf("%+v became %+v", trial, other)
		}
	}
	if before.Rows != 1600 || before.Trial(1).Score != after.Trial(1).Score || before.Search == after.Search {
		t.Errorf("searched %d rows, scoring %g and then %g", before.Rows, before.Trial(1).Score, after.Trial(1).Score)
	}
}
