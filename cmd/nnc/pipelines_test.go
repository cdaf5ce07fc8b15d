//go:build unix

package main

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"
	"time"
)

// newNightlyFolder holds the config, the script and the Makefile of docs/pipelines.md.
func newNightlyFolder(t *testing.T) folder {
	f := folder{t, t.TempDir()}
	f.check(os.CopyFS(f.file("samples"), os.DirFS("../../samples")))
	page, err := os.ReadFile("../../docs/pipelines.md")
	f.check(err)
	for language, name := range map[string]string{"yaml": "nightly.yaml", "bash": "nightly.sh", "make": "Makefile"} {
		f.write(name, regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(page)[1])
	}
	return f
}

// night runs a program on a small ensemble, with the config's settings and the given variables.
func (f folder) night(variables []string, program string, args ...string) *process {
	p := f.command(program, args...)
	p.Env = slices.Concat(os.Environ(), smallEnsemble, variables)
	return p
}

var untrained = []string{"NNC_PRESET=plain", "NNC_EPOCHS=0"}

func TestDocumentedScript(t *testing.T) {
	f := newNightlyFolder(t)
	// The first attempt meets an nnc that is killed at once.
	f.write("nnc", []byte("#!/bin/sh\nrm \"$0\"\nkill -9 $$\n"))
	f.check(os.Chmod(f.file("nnc"), 0o755))
	f.expect(f.night([]string{"PATH=" + f.path + ":" + os.Getenv("PATH")}, "sh", "nightly.sh"), 0, "attempt 1 was killed")
	live := f.read("live.bin")
	f.expect(f.night(untrained, "sh", "nightly.sh"), 3, "kept the old live.bin")
	if string(f.read("live.bin")) != string(live) {
		t.Error("live.bin was replaced")
	}
}

func TestDocumentedMakefile(t *testing.T) {
	if _, err := exec.LookPath("make"); err != nil {
		t.Skip(err)
	}
	f := newNightlyFolder(t)
	f.expect(f.night(nil, "make"), 0, "")
	f.expect(f.night(nil, "make", "--question"), 0, "")
	f.check(os.Chtimes(f.file("live.bin"), time.Time{}, time.Now().Add(-time.Hour)))
	f.expect(f.night(untrained, "make"), 2, "not met")
	f.expect(f.night(nil, "make", "--question"), 1, "")
}
