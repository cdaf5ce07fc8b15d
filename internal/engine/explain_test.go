package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nnc/internal/config"
	"nnc/internal/data"
	"nnc/internal/engine"
	"nnc/internal/holdout"
	"nnc/internal/model"
)

type unheard struct{}

func (unheard) Notef(string, ...any)     {}
func (unheard) Warnf(string, ...any)     {}
func (unheard) Loading(_, _ int64)       {}
func (unheard) Training(engine.Progress) {}
func unwatched(float64, string)          {}

// planeJob is for a table where y = 3a + b, and a is far from zero, as a count of seconds would be.
func planeJob(t *testing.T, settings ...string) *engine.Job {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	text := new(strings.Builder)
	text.WriteString("noise,b,a,y\n")
	for range 2000 {
		a, b := random.NormFloat64(), random.NormFloat64()
		fmt.Fprintf(text, "%.3f,%.3f,%.3f,%.3f\n", random.NormFloat64(), b, 1e9+a, 3*a+b)
	}
	folder := t.TempDir()
	path := filepath.Join(folder, "plane.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	s := config.Defaults(config.Plain)
	for _, setting := range append([]string{"data=" + path, "model=" + filepath.Join(folder, "m.bin"), "target=y", "preset=plain", "epochs=20"}, settings...) {
		key, value, _ := strings.Cut(setting, "=")
		if err := s.Set(key, strings.Fields(value)...); err != nil {
			t.Fatal(err)
		}
	}
	job, err := engine.NewJob(s, unheard{})
	if err != nil {
		t.Fatal(err)
	}
	return job
}

func fittedPlane(t *testing.T) (*engine.Job, *model.Model, *data.Table, []int32) {
	t.Helper()
	job := planeJob(t, "hidden=", "learning_rate=0.05")
	d, err := job.Load(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	m, _, err := job.Fit(t.Context(), d, holdout.Sides{Train: d.Rows[:1000]})
	if err != nil {
		t.Fatal(err)
	}
	return job, m, d.Table, d.Rows[1000:]
}

func TestImportancesOfAPlane(t *testing.T) {
	job, m, table, rows := fittedPlane(t)
	got, err := job.Importances(t.Context(), m, table, rows, engine.ExplainOptions{Repeats: 5, Rows: 1000}, unwatched)
	if err != nil {
		t.Fatal(err)
	}
	// Two independent standard normals differ by √2.
	for i, want := range []engine.Importance{{Name: "a", Mean: 3 * math.Sqrt2}, {Name: "b", Mean: math.Sqrt2}, {Name: "noise"}} {
		if c := got.Columns[i]; c.Name != want.Name || math.Abs(float64(c.Mean-want.Mean)) > 0.01+0.07*float64(want.Mean) {
			t.Errorf("got %+v, want %+v", c, want)
		}
	}
}

func TestDependenceOfAPlane(t *testing.T) {
	job, m, table, rows := fittedPlane(t)
	d, err := job.Dependence(t.Context(), m, table, rows, "a", engine.ExplainOptions{}, unwatched)
	if err != nil || len(d.Values) < 6 {
		t.Fatal(d, err)
	}
	for i := 1; i < len(d.Values); i++ {
		if slope := (d.Means[0][i] - d.Means[0][i-1]) / (d.Values[i] - d.Values[i-1]); math.Abs(slope-3) > 0.02 {
			t.Errorf("the slope at %g is %g", d.Values[i], slope)
		}
	}
}

func TestRoundSteps(t *testing.T) {
	for span, want := range map[[2]float64][]float64{{0.05, 0.43}: {0.1, 0.2, 0.3, 0.4}, {-30, 170}: {0, 50, 100, 150}, {7, 7}: {7}} {
		if got := engine.RoundSteps(span[0], span[1], 5); !slices.Equal(got, want) {
			t.Errorf("%v: got %v", span, got)
		}
	}
}
