package workbook

import (
	"fmt"
	"strconv"
	"strings"
)

// Value is what was typed into a cell.
type Value struct {
	// Row and Column count from 1.
	Row, Column int
	// Text is a text, a number's digits, TRUE or FALSE, or a formula with its equals sign.
	Text     string
	IsNumber bool
}

// Values returns the cells of a sheet that are not empty, row by row.
func (s Source) Values(name string) ([]Value, error) {
	sheet := s.book.sheet(name)
	if sheet == nil {
		return nil, fmt.Errorf("it has no sheet %q", name)
	}
	var values []Value
	for _, at := range sheet.spots() {
		if c := sheet.cells[at]; c.kind != empty {
			values = append(values, Value{at[rows], at[columns], c.String(), c.kind == numeric})
		}
	}
	return values, nil
}

// Fill returns the workbook with numbers entered into cells, which are named like Sales!B2.
func Fill(data []byte, numbers map[string]float64) ([]byte, error) {
	s, err := Open(data)
	if err != nil {
		return nil, err
	}
	for name, x := range numbers {
		t, _ := nextToken(name + " ")
		sheet := s.book.sheet(t.sheet)
		if t.kind != reference || sheet == nil || t.area.size() != 1 {
			return nil, fmt.Errorf("it has no cell %q", name)
		}
		c := sheet.at(t.area.from.spot)
		c.content = content{kind: numeric, text: strconv.FormatFloat(x, 'G', 15, 64)}
		sheet.cells[t.area.from.spot] = c
	}
	return s.book.write(s.book.sheets)
}

// Says reports whether the text is in any cell.
func (s Source) Says(text string) bool {
	for _, sheet := range s.book.sheets {
		for _, c := range sheet.cells {
			if c.kind == words && strings.Contains(c.text, text) {
				return true
			}
		}
	}
	return false
}
