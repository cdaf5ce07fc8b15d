package persist

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// Replace has write fill a new file, and puts that in the place of path only if all went well, so
// that path always holds the old contents or the new, whole. It follows a symbolic link and keeps
// the old file's permissions. A device or a pipe is simply written to.
func Replace(path string, write func(io.Writer) error) error {
	draft, err := newDraft(path)
	if err != nil {
		return writeError(path, err)
	}
	defer draft.discard()
	if err := write(draft); err != nil {
		return err
	}
	return writeError(path, draft.commit())
}

// CheckWritable finds out, leaving nothing behind, whether Replace could begin.
func CheckWritable(path string) error {
	if old, err := os.Stat(path); err == nil && isStream(old) {
		return nil // opening a pipe would wait for its reader, and closing it would end it
	}
	draft, err := newDraft(path)
	if err == nil {
		draft.discard()
	}
	return writeError(path, err)
}

type draft struct {
	file        *os.File
	path        string // as the user gave it
	destination string // "" when file is the destination itself
}

func isStream(info fs.FileInfo) bool { return !info.Mode().IsRegular() && !info.IsDir() }

func newDraft(path string) (*draft, error) {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case old.IsDir():
		return nil, errors.New("it is a folder; name a file")
	case isStream(old):
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		return &draft{file: file, path: path}, err
	}
	d := &draft{path: path, destination: followLinks(path)}
	folder, _ := filepath.Split(d.destination)
	// Unlike os.CreateTemp, this leaves a new file's permissions to the umask.
	d.file, err = os.OpenFile(fmt.Sprintf("%s.nnc-%016x.tmp", folder, rand.Uint64()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("its folder does not exist")
	}
	if err == nil && old != nil {
		_ = d.file.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	return d, err
}

// followLinks also follows a link to a file that is yet to be written. Stat has ruled out loops.
func followLinks(path string) string {
	for {
		target, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if !filepath.IsAbs(target) {
			folder, _ := filepath.Split(path)
			target = folder + target // not Join, which would resolve ".." without regard to links
		}
		path = target
	}
}

func (d *draft) Write(bytes []byte) (int, error) {
	n, err := d.file.Write(bytes)
	return n, writeError(d.path, err)
}

func (d *draft) commit() error {
	if d.destination == "" {
		return d.file.Close()
	}
	if err := d.file.Sync(); err != nil {
		return err
	}
	if err := d.file.Close(); err != nil {
		return err
	}
	return os.Rename(d.file.Name(), d.destination)
}

// discard does nothing after commit.
func (d *draft) discard() {
	_ = d.file.Close()
	if d.destination != "" {
		_ = os.Remove(d.file.Name())
	}
}

// writeError names the user's path, and not the draft's.
func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
}

func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
