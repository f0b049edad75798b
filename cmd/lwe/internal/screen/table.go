package screen

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Table is rows of cells under an optional header. A column that is empty in every row is left out.
type Table struct {
	Indent string
	Header []string
	rows   []row
}

type row struct {
	cells []string
	// below holds lines that go under the row and belong to no column.
	below []string
}

// Row adds a row.
func (t *Table) Row(cells ...string) {
	cleaned := make([]string, len(cells))
	for i, cell := range cells {
		cleaned[i] = Clean(cell)
	}
	t.rows = append(t.rows, row{cells: cleaned})
}

// Below adds text under the last row.
func (t *Table) Below(text string) {
	last := &t.rows[len(t.rows)-1]
	for line := range strings.Lines(text) {
		last.below = append(last.below, line)
	}
}

// Table writes a table with its columns aligned, or nothing if it has no rows.
func (s *Screen) Table(t *Table) {
	widths := t.widths()
	if len(t.Header) > 0 && len(t.rows) > 0 {
		s.Line("%s%s", t.Indent, aligned(t.Header, widths))
	}
	for _, row := range t.rows {
		s.Line("%s%s", t.Indent, aligned(row.cells, widths))
		for _, line := range row.below {
			s.Line("%s    %s", t.Indent, line)
		}
	}
}

// Titled writes a heading and an indented table, or nothing if it has no rows.
func (s *Screen) Titled(title string, t *Table) {
	if len(t.rows) > 0 {
		s.Heading(title)
		t.Indent = "  "
		s.Table(t)
	}
}

func (t *Table) widths() map[int]int {
	widths := map[int]int{}
	for _, row := range t.rows {
		for i, cell := range row.cells {
			widths[i] = max(widths[i], columns(cell))
		}
	}
	for i, cell := range t.Header {
		if widths[i] > 0 {
			widths[i] = max(widths[i], columns(cell))
		}
	}
	return widths
}

func aligned(cells []string, widths map[int]int) string {
	var line strings.Builder
	for i, cell := range cells {
		if widths[i] > 0 {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-columns(cell)+2))
		}
	}
	return line.String()
}

// Short cuts text down to so many columns.
func Short(text string, most int) string {
	text = Clean(text)
	if columns(text) <= most {
		return text
	}
	used := 0
	for at, r := range text {
		if used += runeColumns(r); used >= most {
			return text[:at] + "…"
		}
	}
	return text
}

// columns says how wide a terminal draws the text (Unicode Standard Annex 11).
func columns(text string) int {
	total := 0
	for _, r := range text {
		total += runeColumns(r)
	}
	return total
}

func runeColumns(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}
