package workbook

import (
	"slices"
	"strings"
)

// mapping says where the rows, or the columns, of one version of a sheet are in another. The zero value moves nothing.
type mapping struct {
	// to holds the place of each of the first lines, at index line-1, or 0 for one that has gone.
	to []int
	// tail is how far all later lines have moved.
	tail int
	// kept lists the lines in to that have a place.
	kept []int
}

func newMapping(to []int, tail int) mapping {
	m := mapping{to: to, tail: tail}
	for i, place := range to {
		if place > 0 {
			m.kept = append(m.kept, i+1)
		}
	}
	return m
}

func (m mapping) moves() bool { return len(m.to) > 0 || m.tail != 0 }

func (m mapping) of(line int) int {
	if line <= len(m.to) {
		return m.to[line-1]
	}
	return line + m.tail
}

// inverse returns the mapping the other way.
func (m mapping) inverse() mapping {
	to := make([]int, len(m.to)+m.tail)
	for _, line := range m.kept {
		to[m.of(line)-1] = line
	}
	return newMapping(to, -m.tail)
}

// span moves a run of lines as a spreadsheet does: it shrinks where its ends have gone.
func (m mapping) span(first, last int) (from, to int, ok bool) {
	if i, _ := slices.BinarySearch(m.kept, first); i < len(m.kept) {
		first = m.kept[i]
	} else {
		first = max(first, len(m.to)+1)
	}
	if i, found := slices.BinarySearch(m.kept, last); !found && last <= len(m.to) {
		if last = 0; i > 0 {
			last = m.kept[i-1]
		}
	}
	if first > last {
		return 0, 0, false
	}
	return m.of(first), m.of(last), true
}

// move says what became of a sheet in another version of the workbook. Its name is empty if it has gone.
type move struct {
	name string
	axes [2]mapping
}

func (m move) spot(s spot) (moved spot, ok bool) {
	moved = spot{m.axes[rows].of(s[rows]), m.axes[columns].of(s[columns])}
	return moved, wholeSheet.has(moved)
}

func (m move) area(a area) (moved area, ok bool) {
	for axis, mapping := range m.axes {
		if a.from.spot[axis] == 0 {
			continue
		}
		from, to, ok := mapping.span(a.span(axis))
		if !ok || from > limit[axis] {
			return a, false
		}
		if a.from.spot[axis] = from; a.to.spot[axis] < limit[axis] {
			a.to.spot[axis] = min(to, limit[axis])
		}
	}
	return a, true
}

// areas moves a list of areas with spaces between them.
func (m move) areas(list string) string {
	var moved []string
	for text := range strings.FieldsSeq(list) {
		if a, ok := parseArea(text); !ok {
			moved = append(moved, text)
		} else if a, ok = m.area(a); ok {
			moved = append(moved, a.String())
		}
	}
	return strings.Join(moved, " ")
}

// moves holds a move for each sheet, by its folded name. A sheet without one stays as it is.
type moves map[string]move

func fold(name string) string { return strings.ToLower(name) }

func (m moves) of(sheet string) move {
	if found, ok := m[fold(sheet)]; ok {
		return found
	}
	return move{name: sheet}
}

// formula moves the references of a formula that stands on the given sheet.
func (m moves) formula(formula, home string) string {
	return rewrite(formula, func(t token) token {
		to, ok := m.of(home), true
		if t.sheet != "" {
			to = m.of(t.sheet)
			t.sheet, ok = to.name, to.name != ""
		}
		if ok && t.kind == reference {
			t.area, ok = to.area(t.area)
		}
		if !ok {
			return token{text: brokenReference}
		}
		return t
	})
}

func (m moves) content(c content, home string) content {
	if c.kind == formula {
		if c.text = m.formula(c.text, home); c.spread != nil {
			c.spread = c.spread.Clone()
			c.spread.Set("ref", m.of(home).areas(c.spread.Get("ref")))
		}
	}
	return c
}
