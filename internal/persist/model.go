// Package persist reads and writes model files, and replaces files atomically.
// docs/model-format.md describes the format.
package persist

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"nnc/internal/model"
	"nnc/internal/network"
)

// FormatVersion rises whenever an older nnc would give wrong answers with a newer file.
const FormatVersion = 1

// Save writes a model. The same model always gives the same bytes.
func Save(path string, m *model.Model) error {
	file, err := encode(m)
	if err != nil {
		return fmt.Errorf("cannot encode the model: %w", err)
	}
	return Replace(path, func(w io.Writer) error {
		_, err := w.Write(file)
		return err
	})
}

// Load reads a model, refusing one that is damaged or of a newer format.
func Load(path string) (*model.Model, error) {
	file, err := readIfOurs(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no model file %s; make one with nnc train, or name another with --model", path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the model %s: %w", path, withoutPath(err))
	}
	m, err := decode(file)
	switch {
	case errors.Is(err, errForeign):
		return nil, fmt.Errorf("%s is not an nnc model file, or its start is damaged", path)
	case errors.Is(err, errNewer):
		return nil, fmt.Errorf("%s %w", path, err)
	case err != nil:
		return nil, fmt.Errorf("the model %s is damaged: %w; restore it or train again", path, err)
	}
	return m, nil
}

// IsModel reports whether path is a regular file that starts as a model file does.
func IsModel(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(checksumAt)))
	return opensAsOurs(start)
}

// readIfOurs stops after the first bytes of any other file, which might be huge.
func readIfOurs(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, int64(checksumAt)))
	if err != nil || !opensAsOurs(start) {
		return start, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	whole := bytes.NewBuffer(append(make([]byte, 0, info.Size()+bytes.MinRead), start...))
	_, err = whole.ReadFrom(file)
	return whole.Bytes(), err
}

func memberPrefix(member int) string { return "members." + strconv.Itoa(member) + "." }

func encode(m *model.Model) ([]byte, error) {
	description, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	var tensors []network.Tensor
	for i, member := range m.Members {
		for _, tensor := range member.Network.Tensors() {
			tensor.Name = memberPrefix(i) + tensor.Name
			tensors = append(tensors, tensor)
		}
	}
	return pack(map[string]string{"nnc_format": strconv.Itoa(FormatVersion), "nnc_model": string(description)}, tensors)
}

var errNewer = errors.New("was written by a newer nnc; upgrade nnc to use it")

func decode(file []byte) (*model.Model, error) {
	metadata, tensors, err := unpack(file)
	if err != nil {
		return nil, err
	}
	if version, err := strconv.Atoi(metadata["nnc_format"]); err != nil {
		return nil, errForeign
	} else if version > FormatVersion {
		return nil, errNewer
	}
	m := new(model.Model)
	description := json.NewDecoder(strings.NewReader(metadata["nnc_model"]))
	description.UseNumber() // a seed may have more digits than a float64
	if err := description.Decode(m); err != nil {
		return nil, err
	}
	if err := m.Prepare(); err != nil {
		return nil, err
	}
	for i := range m.Members {
		if err := loadMember(&m.Members[i], memberPrefix(i), tensors); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func loadMember(member *model.Member, prefix string, all []network.Tensor) (err error) {
	var tensors []network.Tensor
	var values int64
	for _, tensor := range all {
		if name, ours := strings.CutPrefix(tensor.Name, prefix); ours {
			tensors = append(tensors, network.Tensor{Name: name, Shape: tensor.Shape, Data: tensor.Data})
			values += int64(len(tensor.Data))
		}
	}
	if err := member.Spec.Validate(); err != nil {
		return err
	}
	if member.Spec.Parameters() != values { // before anything of that size is allocated
		return errors.New("its weights do not match its layers")
	}
	member.Network, err = network.FromTensors(member.Spec, tensors)
	return err
}
