package persist

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"nnc/internal/train"
)

func TestCheckpointComesBackWholeOrNotAtAll(t *testing.T) {
	model := filepath.Join(t.TempDir(), "m.bin")
	saved := []train.State{{Step: 7, Memory: []float32{1, -2}, History: []train.Epoch{{Number: 1, Rate: 0.1}}, Stop: train.OutOfTime}, {}}
	var loaded []train.State
	if err := SaveCheckpoint(model, &saved); err != nil {
		t.Fatal(err)
	}
	if err := LoadCheckpoint(model, &loaded); err != nil || !reflect.DeepEqual(loaded, saved) {
		t.Fatalf("got %+v, %v", loaded, err)
	}
	if LoadCheckpoint(model, new([]string)) == nil {
		t.Error("it was read as another type")
	}
	whole, _ := os.ReadFile(CheckpointPath(model))
	for at := range whole {
		changed := slices.Clone(whole)
		changed[at] ^= 1
		for _, damaged := range [][]byte{changed, whole[:at]} {
			if err := os.WriteFile(CheckpointPath(model), damaged, 0o644); err != nil {
				t.Fatal(err)
			}
			if LoadCheckpoint(model, new([]train.State)) == nil {
				t.Fatalf("damage at byte %d was not noticed", at)
			}
		}
	}
}
