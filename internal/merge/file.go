package merge

import (
	"slices"
	"strings"
)

type lineEnd uint8

const (
	noEnd lineEnd = iota
	cr
	lf
	crlf
)

func (e lineEnd) String() string { return [...]string{"", "\r", "\n", "\r\n"}[e] }

// file is a text cut into lines, with all that is needed to write the same bytes again.
type file struct {
	encoding encoding
	lines    []string
	ends     []lineEnd
	open     bool    // no final newline
	usual    lineEnd // the commonest end, given to lines that need one
	forced   lineEnd // if set, every line is written with this end
}

func parse(content []byte) *file {
	text, enc, _ := decode(content)
	f := &file{encoding: enc}
	var count [crlf + 1]int
	for text != "" {
		i, end := strings.IndexAny(text, "\r\n"), cr
		switch {
		case i < 0:
			i, end = len(text), noEnd
		case text[i] == '\n':
			end = lf
		case strings.HasPrefix(text[i:], "\r\n"):
			end = crlf
		}
		f.add(text[:i], end)
		text = text[i+len(end.String()):]
		if end != noEnd {
			count[end]++
		}
		if count[end] > count[f.usual] {
			f.usual = end
		}
	}
	f.open = len(f.ends) == 0 || f.ends[len(f.ends)-1] == noEnd
	return f
}

func (f *file) add(line string, end lineEnd) {
	f.lines = append(f.lines, line)
	f.ends = append(f.ends, end)
}

func (f *file) uniform() bool {
	return !slices.ContainsFunc(f.ends, func(e lineEnd) bool { return e != noEnd && e != f.usual })
}

func (f *file) bytes() []byte {
	var text strings.Builder
	for i, line := range f.lines {
		text.WriteString(line)
		// A blank last line exists only through its end.
		if i < len(f.lines)-1 || !f.open || line == "" {
			text.WriteString(f.endOf(i).String())
		}
	}
	return encode(text.String(), f.encoding)
}

func (f *file) endOf(line int) lineEnd {
	for _, end := range [...]lineEnd{f.forced, f.ends[line], f.usual} {
		if end != noEnd {
			return end
		}
	}
	return lf
}
