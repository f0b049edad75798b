package merge

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	contextLines = 2
	shownLines   = 200
	shownWidth   = 200 // characters of one line
)

// Difference returns a unified diff for a person to read: about 200 lines at most, each cut at 200 characters, in
// UTF-8 and free of control characters. It is empty if nothing changed, and one sentence if no lines can be shown.
func Difference(before, after []byte) string {
	if bytes.Equal(before, after) {
		return ""
	}
	if !IsText(before) || !IsText(after) {
		return fmt.Sprintf("The file changed (%d bytes before, %d now). It cannot be compared line by line.\n",
			len(before), len(after))
	}
	a, b := parse(before), parse(after)
	followRecoding(a, []*file{b})
	hunks := diff(a.lines, b.lines)
	if len(hunks) == 0 {
		return "Only the line ends or the encoding changed.\n"
	}
	var out listing
	for len(hunks) > 0 {
		n := 1
		for n < len(hunks) && hunks[n].start-hunks[n-1].end <= 2*contextLines {
			n++
		}
		out.section(a.lines, b.lines, hunks[:n])
		hunks = hunks[n:]
	}
	if out.omitted > 0 {
		fmt.Fprintf(&out.text, "... and %d more removed or added lines\n", out.omitted)
	}
	return out.text.String()
}

type listing struct {
	text           strings.Builder
	shown, omitted int
}

func (l *listing) section(a, b []string, hunks []hunk) {
	first, last := hunks[0], hunks[len(hunks)-1]
	lead, trail := min(contextLines, first.start), min(contextLines, len(a)-last.end)
	if l.shown < shownLines {
		l.shown++
		fmt.Fprintf(&l.text, "@@ -%s +%s @@\n",
			span(first.start-lead, last.end+trail), span(first.from-lead, last.to+trail))
	}
	at := first.start - lead
	for _, h := range hunks {
		l.add(" ", a[at:h.start])
		l.add("-", a[h.start:h.end])
		l.add("+", b[h.from:h.to])
		at = h.end
	}
	l.add(" ", a[at:at+trail])
}

func span(start, end int) string { return fmt.Sprintf("%d,%d", min(start+1, end), end-start) }

func (l *listing) add(sign string, lines []string) {
	for _, line := range lines {
		if l.shown < shownLines {
			l.shown++
			l.text.WriteString(sign + readable(line) + "\n")
		} else if sign != " " {
			l.omitted++
		}
	}
}

func readable(line string) string {
	if !utf8.ValidString(line) {
		line = fromWindows(line)
	}
	var out []rune
	for _, r := range line {
		if len(out) == shownWidth {
			return string(out) + "..."
		}
		if r != '\t' && unicode.IsControl(r) {
			r = utf8.RuneError
		}
		out = append(out, r)
	}
	return string(out)
}
