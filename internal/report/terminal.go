// Package report shows jobs and their results to people and to programs: progress, tables, CSV and
// JSON. Results go to standard output and everything else to standard error.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// A Terminal owns the two output streams. It is an engine.Reporter.
type Terminal struct {
	Out, Err io.Writer

	Quiet         bool // only results, warnings and errors
	JSON          bool // results are one JSON document
	PrintInterval int  // epochs between lines of progress; negative chooses

	width    int // of standard error, or 0 if that is not a terminal
	progress progress
}

// NewTerminal uses the process's own streams.
func NewTerminal() *Terminal {
	t := &Terminal{Out: os.Stdout, Err: os.Stderr, PrintInterval: -1}
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && os.Getenv("TERM") != "dumb" {
		if t.width = width; width == 0 {
			t.width = 80
		}
	}
	return t
}

// Notef tells the user something, unless they asked for quiet.
func (t *Terminal) Notef(format string, args ...any) {
	if !t.Quiet {
		t.say("note: " + fmt.Sprintf(format, args...))
	}
}

// Warnf tells the user something, always.
func (t *Terminal) Warnf(format string, args ...any) {
	t.say("warning: " + fmt.Sprintf(format, args...))
}

// Fail reports the error that ends a command.
func (t *Terminal) Fail(err error) {
	first, rest, _ := strings.Cut(err.Error(), "\n")
	t.say("nnc: " + first)
	for line := range strings.Lines(rest) {
		t.say(strings.TrimSuffix(line, "\n"))
	}
}

func (t *Terminal) say(line string) {
	t.ClearBar()
	fmt.Fprintln(t.Err, Clean(line))
}

// Print writes a result, which the caller has cleaned.
func (t *Terminal) Print(text string) error {
	t.ClearBar()
	_, err := io.WriteString(t.Out, text)
	return err
}

// Results returns standard output for a result that is streamed. If that is the screen, the rows
// are progress enough, and a bar would be drawn through them.
func (t *Terminal) Results() io.Writer {
	if file, ok := t.Out.(*os.File); ok && t.width > 0 && term.IsTerminal(int(file.Fd())) {
		t.width = 0
	}
	return t.Out
}

// PrintJSON writes a result as an indented document.
func (t *Terminal) PrintJSON(result any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return err
	}
	return t.Print(escape(text.String(), jsonEscape, "\n"))
}

// Clean spells out control characters, so that text from a file cannot steer the terminal.
func Clean(text string) string { return escape(text, goEscape, "\t") }

func goEscape(r rune) string   { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") }
func jsonEscape(r rune) string { return fmt.Sprintf(`\u%04x`, r) }

// escape spells every control character but the allowed ones, and replaces bytes that are not UTF-8.
func escape(text string, spell func(rune) string, allowed string) string {
	unsafe := func(r rune) bool {
		return (unicode.IsControl(r) || r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069) && !strings.ContainsRune(allowed, r)
	}
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if unsafe(r) {
			safe.WriteString(spell(r))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
