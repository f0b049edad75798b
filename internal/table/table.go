// Package table reads rows and cells from a CSV file or a workbook, as people save them.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.org/lwe/internal/workbook"
)

// The limits.
const (
	maxBytes = 16 << 20
	maxRows  = 100_000
	maxCells = 2_000_000
)

var errTooLarge = fmt.Errorf("it has more than %d rows or %d cells; save only the part that is needed", maxRows, maxCells)

// Sheet is one sheet of a workbook, or one way of reading a CSV file.
type Sheet struct {
	// Name is set in a workbook, and Separator in a CSV file.
	Name      string
	Separator rune
	// Rows leaves out the blank ones.
	Rows []Row
	// Book is the workbook, if any, which knows how its days are counted.
	Book workbook.Source
}

// Row is a row with anything in it.
type Row struct {
	// Number is the one that a spreadsheet shows, and Line the one that a text editor does.
	Number, Line int
	Cells        []Cell
	// Hidden says that the spreadsheet does not show it.
	Hidden bool
	// Unclosed says that a quotation mark is not closed, so that a cell may have swallowed the rows after it.
	Unclosed bool
}

// Cell is what a person sees in one place.
type Cell struct {
	Text string
	// Number is the exact value of a workbook's number. Fault says why a workbook's cell has no value.
	Number, Fault string
}

// Cell returns an empty cell for a place that the row lacks.
func (r Row) Cell(at int) Cell {
	if at < 0 || at >= len(r.Cells) {
		return Cell{}
	}
	return r.Cells[at]
}

// Filled counts the cells that are not empty.
func (r Row) Filled() (n int) {
	for _, cell := range r.Cells {
		if cell.Text != "" {
			n++
		}
	}
	return n
}

// Read returns a workbook's sheets that are not hidden, or a CSV file as read with each separator that it holds. The
// caller knows the headings, and so which one is meant.
func Read(r io.Reader) ([]Sheet, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxBytes:
		return nil, fmt.Errorf("it is larger than %d MB; save only the part that is needed", maxBytes>>20)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("it is an .xls workbook, or has a password; save it as .xlsx without one, or as CSV")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		sheets, err := readWorkbook(data)
		if err != nil && !errors.Is(err, errTooLarge) {
			err = fmt.Errorf("%w; save it from your spreadsheet as an .xlsx workbook or as CSV", err)
		}
		return sheets, err
	}
	return readText(data)
}

func readWorkbook(data []byte) ([]Sheet, error) {
	book, err := workbook.Open(data)
	if err != nil {
		return nil, err
	}
	var sheets []Sheet
	room := maxCells
	for _, name := range book.Sheets() {
		cells, err := book.Shown(name)
		if err != nil {
			return nil, err
		}
		var rows []Row
		for _, c := range cells {
			if c.Text = clean(c.Text); c.Text == "" {
				continue
			}
			if len(rows) == 0 || rows[len(rows)-1].Number != c.Row {
				rows = append(rows, Row{Number: c.Row, Line: c.Row, Hidden: c.Hidden})
			}
			row := &rows[len(rows)-1]
			if room -= c.Column - len(row.Cells); room < 0 || len(rows) > maxRows {
				return nil, errTooLarge
			}
			row.Cells = append(row.Cells, make([]Cell, c.Column-len(row.Cells))...)
			row.Cells[c.Column-1] = Cell{c.Text, c.Number, c.Fault}
		}
		sheets = append(sheets, Sheet{Name: name, Rows: rows, Book: book})
	}
	return sheets, nil
}

// lineEnds also knows how a workbook writes a carriage return.
var lineEnds = strings.NewReplacer("_x000D_\n", "\n", "\r\n", "\n", "\r", "\n", "\x1a", "", "\x00", "")

func clean(cell string) string {
	return strings.TrimSpace(strings.Trim(strings.TrimSpace(lineEnds.Replace(cell)), "\ufeff\u200b"))
}
