package staff

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.org/lwe/internal/table"
	"example.org/lwe/patterns"
)

const (
	maxColumns = 200
	// maxSkipped is how many rows that were left out are named.
	maxSkipped = 20
)

type row struct {
	line  int
	cells []string
}

// grid is one sheet of the file, or one way of reading it. header is the place of its headings, and address that of
// their column of addresses.
type grid struct {
	rows            []row
	header, address int
}

// Read reads a staff list from CSV or a workbook, and says which rows it left out and why.
func Read(r io.Reader) (_ List, skipped []string, _ error) {
	sheets, err := table.Read(r)
	if err != nil {
		return List{}, nil, err
	}
	t, err := bestGrid(sheets)
	if err != nil {
		return List{}, nil, err
	}
	return t.list()
}

// bestGrid takes the one that has the most headings above a column of addresses.
func bestGrid(sheets []table.Sheet) (grid, error) {
	var best grid
	width := 0
	for _, sheet := range sheets {
		if t, found := withHeader(tidyRows(sheet)); found && filled(t.rows[t.header].cells) > width {
			best, width = t, filled(t.rows[t.header].cells)
		}
	}
	if width == 0 || width == 1 && strings.ContainsAny(best.rows[best.header].cells[best.address], ",;\t|") {
		return grid{}, errors.New("it has no row of headings above a column of mail addresses; begin it like Name,Email,Skills,Manager")
	}
	return best, nil
}

func filled(cells []string) int {
	return len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
}

func tidyRows(sheet table.Sheet) []row {
	var rows []row
	for _, r := range sheet.Rows {
		cells := make([]string, len(r.Cells))
		for i, cell := range r.Cells {
			cells[i] = strings.Join(values(cell.Text, "\n"), "\n")
		}
		if filled(cells) > 0 {
			rows = append(rows, row{r.Line, cells})
		}
	}
	return rows
}

// withHeader finds the headings: the row that names a column of addresses, or else the last above the first address.
func withHeader(rows []row) (grid, bool) {
	for i, r := range rows {
		if at := slices.IndexFunc(r.cells, func(c string) bool { return heading(c) == "email" }); at >= 0 {
			return grid{rows, i, at}, true
		}
		if i == maxColumns {
			break
		}
	}
	for i, r := range rows {
		for at, cell := range r.cells {
			if !strings.Contains(cell, "@") || i > 0 && heading(rows[i-1].cell(at)) == "manager" {
				continue
			}
			if _, err := patterns.Address(cell); err == nil {
				return grid{rows, i - 1, at}, i > 0 && rows[i-1].cell(at) != ""
			}
		}
	}
	return grid{}, false
}

func (r row) cell(at int) string {
	if at < 0 || at >= len(r.cells) {
		return ""
	}
	return r.cells[at]
}

// layout says where in a row things are. Columns with one heading are read as one.
type layout struct {
	name, first, last int
	columns           map[int]int
}

func (t grid) layout(list *List) (layout, error) {
	l := layout{-1, -1, -1, map[int]int{}}
	headings := t.rows[t.header].cells
	if filled(headings) > maxColumns {
		return l, fmt.Errorf("it has more than %d columns; save only those that paths use", maxColumns)
	}
	places := map[string]int{}
	for at, written := range headings {
		switch word := heading(written); {
		case at == t.address || word == "":
		case word == "name" && l.name < 0:
			l.name = at
		case word == "firstname":
			l.first = at
		case word == "lastname":
			l.last = at
		default:
			if _, seen := places[word]; !seen {
				places[word], list.Columns = len(list.Columns), append(list.Columns, tidy(written))
			}
			l.columns[at] = places[word]
		}
	}
	return l, nil
}

func (l layout) nameIn(r row, address string) string {
	if r.cell(l.first) != "" && l.last < 0 { // "Name" beside "First name" is the surname
		return tidy(r.cell(l.first) + " " + r.cell(l.name))
	}
	shown, _, dressed := strings.Cut(address, "<")
	if !dressed {
		shown = ""
	}
	return cmp.Or(tidy(r.cell(l.name)), tidy(r.cell(l.first)+" "+r.cell(l.last)), strings.Trim(tidy(shown), `"'`))
}

func (t grid) list() (list List, skipped []string, _ error) {
	l, err := t.layout(&list)
	if err != nil {
		return List{}, nil, err
	}
	headings, places := t.rows[t.header].cells, map[string]int{}
	for _, r := range t.rows[t.header+1:] {
		if slices.Equal(r.cells, headings) {
			continue
		}
		if err := checkRow(r, len(headings)); err != nil {
			return List{}, nil, err
		}
		address, err := patterns.Address(r.cell(t.address))
		if r.cell(t.address) == "" {
			err = fmt.Errorf("%.60q has no mail address", tidy(strings.Join(r.cells, " ")))
		}
		if err != nil {
			skipped = append(skipped, fmt.Sprintf("line %d: %v", r.line, err))
			continue
		}
		if _, seen := places[address]; !seen {
			places[address] = len(list.People)
			list.People = append(list.People, Person{address, l.nameIn(r, r.cell(t.address)), make([]string, len(list.Columns))})
		}
		l.addCells(r, list.People[places[address]].Cells)
	}
	if len(skipped) > maxSkipped {
		skipped = append(skipped[:maxSkipped:maxSkipped], fmt.Sprintf("and %d more rows", len(skipped)-maxSkipped))
	}
	if len(list.People) == 0 {
		return List{}, nil, fmt.Errorf("it has nobody with a mail address under %.60q; fill that column in", headings[t.address])
	}
	return list, skipped, nil
}

// checkRow refuses a row whose cells may have slipped under the wrong headings, or swallowed the rows after it.
func checkRow(r row, width int) error {
	if len(r.cells) > width && filled(r.cells[width:]) > 0 {
		return fmt.Errorf("line %d has more cells than there are headings; put quotation marks round a cell with several values", r.line)
	}
	for _, cell := range r.cells {
		_, rest, _ := strings.Cut(cell, "\n")
		for _, line := range values(rest, "\n") {
			if strings.Contains(line, "@") && len(strings.FieldsFunc(line, func(r rune) bool { return r == ',' || r == ';' })) > 2 {
				return fmt.Errorf("line %d has a quotation mark that is not closed; close or remove it", r.line)
			}
		}
	}
	return nil
}

// addCells adds a row to someone's cells, since some lists have a row for each skill.
func (l layout) addCells(r row, cells []string) {
	for at, cell := range r.cells {
		column, kept := l.columns[at]
		cell = strings.ReplaceAll(cell, "\n", "; ")
		switch {
		case !kept || cell == "" || cells[column] == cell:
		case cells[column] == "":
			cells[column] = cell
		case len(cells[column]) < 1<<12 && !slices.Contains(values(cells[column], ";"), cell):
			cells[column] += "; " + cell
		}
	}
}
