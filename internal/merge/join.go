package merge

import "cmp"

// Join puts texts one after another, as UTF-8 with the line ends of the first. Each begins on a new line.
// Of tables, it leaves out a first line that repeats the first table's.
func Join(tables bool, texts ...[]byte) []byte {
	out := &file{}
	for _, text := range texts {
		f := parse(text)
		windows := !f.isUTF8()
		out.forced = cmp.Or(out.forced, f.usual)
		if f.encoding != plain || windows && tables { // Excel takes a table for UTF-8 only with the mark.
			out.encoding = utf8BOM
		}
		for i, line := range f.lines {
			if windows {
				line = fromWindows(line)
			}
			if !tables || i > 0 || len(out.lines) == 0 || line != out.lines[0] {
				out.add(line, noEnd)
			}
		}
	}
	return out.bytes()
}
