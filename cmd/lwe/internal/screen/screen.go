// Package screen writes for a terminal. Much of what it is given was written by other people, so nothing that it
// writes can move the cursor, change colours or reorder the text around it.
package screen

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// Screen writes lines, and remembers the first failure to do so.
type Screen struct {
	w       io.Writer
	written bool
	err     error
}

// New returns a Screen that writes to w.
func New(w io.Writer) *Screen { return &Screen{w: w} }

// Err returns the first failure to write.
func (s *Screen) Err() error { return s.err }

// Written reports whether anything has been written.
func (s *Screen) Written() bool { return s.written }

func (s *Screen) write(text string) {
	s.written = true
	if s.err == nil {
		_, s.err = io.WriteString(s.w, text)
	}
}

// Line writes one line, whatever line breaks its arguments hold.
func (s *Screen) Line(format string, args ...any) {
	s.write(strings.TrimRight(Clean(fmt.Sprintf(format, args...)), " ") + "\n")
}

// Prompt writes a question and stays on its line.
func (s *Screen) Prompt(question string) { s.write(Clean(question) + " ") }

// Gap writes an empty line.
func (s *Screen) Gap() { s.write("\n") }

// Heading begins a section.
func (s *Screen) Heading(title string) {
	if s.written {
		s.Gap()
	}
	s.Line("%s", title)
}

// Text writes text of any number of lines, each after the indent.
func (s *Screen) Text(indent, text string) {
	for line := range strings.Lines(strings.TrimRight(text, "\r\n")) {
		s.Line("%s%s", indent, line)
	}
}

// Section writes a heading and its indented lines, or nothing if there are none.
func (s *Screen) Section(title string, lines []string) {
	if len(lines) > 0 {
		s.Heading(title)
	}
	for _, line := range lines {
		s.Line("  %s", line)
	}
}

// Clean makes text safe to show within one line.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case commands(r):
			return -1
		}
		return r
	}, text)
}

// commands reports whether a terminal would obey the character rather than show it.
func commands(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
