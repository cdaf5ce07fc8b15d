package persist

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"unsafe"

	"nnc/internal/network"
)

// A file is eight bytes giving the length of a JSON header, the header, and the tensors' values.
// The header always opens with the checksum, so that it is found, and the file is known to be
// whole, before anything else is trusted.
const (
	lengthBytes    = 8
	opening        = `{"__metadata__":{"nnc_checksum":"`
	checksumAt     = lengthBytes + len(opening)
	checksumDigits = 8
	alignment      = 64
)

var (
	errForeign = errors.New("not an nnc file")
	errDamaged = errors.New("its checksum does not match: it was cut short or changed")
)

type tensorEntry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// pack lays out metadata, of which there must be some, and tensors as a checksummed safetensors file.
func pack(metadata map[string]string, tensors []network.Tensor) ([]byte, error) {
	entries, size := map[string]tensorEntry{}, 0
	for _, tensor := range tensors {
		entries[tensor.Name] = tensorEntry{"F32", tensor.Shape, [2]int{size, size + 4*len(tensor.Data)}}
		size += 4 * len(tensor.Data)
	}
	metadataJSON, err := json.Marshal(metadata)
	if err != nil {
		return nil, err
	}
	entriesJSON, err := json.Marshal(entries)
	if err != nil {
		return nil, err
	}
	file := fmt.Appendf(make([]byte, lengthBytes), `%s%0*x",%s,%s`, opening, checksumDigits, 0, metadataJSON[1:], entriesJSON[1:])
	file = append(file, bytes.Repeat([]byte{' '}, -len(file)&(alignment-1))...)
	binary.LittleEndian.PutUint64(file, uint64(len(file)-lengthBytes))
	file = slices.Grow(file, size)
	for _, tensor := range tensors {
		if file, err = binary.Append(file, binary.LittleEndian, tensor.Data); err != nil {
			return nil, err
		}
	}
	copy(file[checksumAt:], checksum(file))
	return file, nil
}

// checksum is the CRC-32 of every byte but its own. This polynomial is the one in Python's zlib,
// and Go computes it at memory speed with less to set up than Castagnoli's.
func checksum(file []byte) string {
	sum := crc32.Update(crc32.ChecksumIEEE(file[:checksumAt]), crc32.IEEETable, file[checksumAt+checksumDigits:])
	return fmt.Sprintf("%0*x", checksumDigits, sum)
}

func opensAsOurs(file []byte) bool {
	return len(file) >= checksumAt && string(file[lengthBytes:checksumAt]) == opening
}

// unpack is the reverse of pack. The tensors are in name order and share the file's memory.
func unpack(file []byte) (metadata map[string]string, tensors []network.Tensor, err error) {
	if !opensAsOurs(file) {
		return nil, nil, errForeign
	}
	if len(file) < checksumAt+checksumDigits || string(file[checksumAt:][:checksumDigits]) != checksum(file) {
		return nil, nil, errDamaged
	}
	length := binary.LittleEndian.Uint64(file)
	if length > uint64(len(file)-lengthBytes) {
		return nil, nil, errors.New("its header is longer than the file")
	}
	header, values := json.NewDecoder(bytes.NewReader(file[lengthBytes:][:length])), file[lengthBytes+length:]
	for range 2 { // the brace and "__metadata__" of the opening
		if _, err := header.Token(); err != nil {
			return nil, nil, err
		}
	}
	if err := header.Decode(&metadata); err != nil {
		return nil, nil, err
	}
	for end := 0; header.More(); {
		name, err := header.Token()
		var entry tensorEntry
		if err = errors.Join(err, header.Decode(&entry)); err != nil {
			return nil, nil, err
		}
		from, to := entry.Offsets[0], entry.Offsets[1]
		end += to - from // tensors may not overlap, so they cannot claim more memory than the file has
		if entry.Type != "F32" || from < 0 || to < from || to > len(values) || end > len(values) || (to-from)%4 != 0 {
			return nil, nil, fmt.Errorf("tensor %v does not fit the file", name)
		}
		tensors = append(tensors, network.Tensor{Name: fmt.Sprint(name), Shape: entry.Shape, Data: floats(values[from:to])})
	}
	return metadata, tensors, nil
}

// floats views little-endian bytes as numbers, copying only where the processor cannot.
func floats(raw []byte) []float32 {
	start := unsafe.Pointer(unsafe.SliceData(raw))
	if len(raw) > 0 && uintptr(start)%4 == 0 && binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		return unsafe.Slice((*float32)(start), len(raw)/4)
	}
	values := make([]float32, len(raw)/4)
	_, _ = binary.Decode(raw, binary.LittleEndian, values) // the lengths match
	return values
}
