package merge

import (
	"regexp"
	"strings"
)

var decimalNumber = regexp.MustCompile(`^ *[-+]?\d+([.,])\d+ *$`)

// withoutZeros returns a code such as 007 as a spreadsheet saves it, and any other text as it is.
func withoutZeros(cell string) string {
	if len(cell) < 2 || strings.Trim(cell, "0123456789") != "" {
		return cell
	}
	return strings.TrimLeft(cell[:len(cell)-1], "0") + cell[len(cell)-1:]
}

// restoreKeys takes a new key for one of the base that has gone, if they differ only in leading zeros.
func (m *tableMerger) restoreKeys() {
	saved := map[string][]string{}
	for _, key := range m.base.keys {
		cells := strings.Split(key, "\x00")
		for i, cell := range cells {
			cells[i] = withoutZeros(cell)
		}
		if short := strings.Join(cells, "\x00"); short != key && !has(m.base.atKey, short) {
			saved[short] = append(saved[short], key)
		}
	}
	for _, s := range m.sides {
		for i, key := range s.keys {
			if was := saved[key]; len(was) == 1 && !has(s.atKey, was[0]) {
				delete(s.atKey, key)
				s.keys[i], s.atKey[was[0]] = was[0], i
			}
		}
	}
}

// restoreDecimalMarks gives the base's decimal mark to what was entered in a version with another separator. It does so
// in the columns where the numbers that were left alone show that the program changed the mark.
func (m *tableMerger) restoreDecimalMarks() {
	for _, s := range m.sides {
		if s.separator == m.base.separator {
			continue
		}
		for at, column := range s.columns {
			theirs, ours := m.swappedMarks(s, column)
			if theirs == "" {
				continue
			}
			for _, row := range s.rows {
				if decimalMark(row.cell(at)) == theirs {
					row.cells[at] = strings.Replace(row.cells[at], theirs, ours, 1)
				}
			}
		}
	}
}

// swappedMarks returns a version's and the base's decimal mark, if they differ in every number that both have.
func (m *tableMerger) swappedMarks(s *tableSide, column string) (theirs, ours string) {
	for _, key := range s.keys {
		now, was := s.at(key, column), m.base.at(key, column)
		a, b := decimalMark(now), decimalMark(was)
		if a == "" || b == "" || !sameValue(now, was) {
			continue
		}
		if a == b || theirs != "" && a != theirs {
			return "", ""
		}
		theirs, ours = a, b
	}
	return theirs, ours
}

func decimalMark(cell string) string {
	if found := decimalNumber.FindStringSubmatch(cell); found != nil {
		return found[1]
	}
	return ""
}
