package merge

import (
	"bytes"
	"strings"
	"unicode"
)

// Markers hold no comma, semicolon or quote, so that a spreadsheet shows each in one cell.
const (
	firstMark = "<<<<<<< LWE:"
	nextMark  = "======= LWE:"
	lastMark  = ">>>>>>> LWE:"
	closing   = lastMark + " keep what is right and delete the lines marked LWE"
)

// HasMarkers reports whether any marker that Text or Table wrote is still in content. Other tools' markers do not count.
func HasMarkers(content []byte) bool {
	text, _, _ := decode(content)
	if strings.Contains(text, Mark) {
		return true
	}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimLeft(line, " \t\"'") // spreadsheets quote cells on saving
		for _, mark := range []string{firstMark, nextMark, lastMark} {
			if strings.HasPrefix(line, mark) {
				return true
			}
		}
	}
	return false
}

// heading is the marker line above the version at the given position in a clash.
func heading(position int, label string, removed bool) string {
	label = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(label, "?"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(`,;"`, r)
	}), " ")
	if label == "" {
		label = "someone"
	}
	if removed {
		label += " (who removed these lines)"
	}
	if position == 0 {
		return firstMark + " these lines were changed in different ways. The version from " + label
	}
	return nextMark + " the version from " + label
}

func wholeClash(versions []Version) []byte {
	var out bytes.Buffer
	for i, v := range versions {
		out.WriteString(heading(i, v.Label, len(v.Content) == 0) + "\n")
		out.Write(v.Content)
		if !bytes.HasSuffix(out.Bytes(), []byte("\n")) {
			out.WriteByte('\n')
		}
	}
	out.WriteString(closing + "\n")
	return out.Bytes()
}
