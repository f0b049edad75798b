package workbook

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/internal/ooxml"
)

// Shown is what a person sees in a cell: for a formula, the result with which the file was saved.
type Shown struct {
	// Row and Column count from 1.
	Row, Column int
	// Text has a date as 2026-03-31, with any time of day after it, and a number with the zeros that lead it.
	Text string
	// Number is the exact value of a number that is not shown as a date.
	Number string
	// Fault says why the cell has no value.
	Fault string
	// Hidden says that its row is hidden or filtered out.
	Hidden bool
}

// Shown returns the cells of a sheet that are not empty, row by row. Cells that are merged downwards all show the value.
func (s Source) Shown(name string) ([]Shown, error) {
	sheet := s.book.sheet(name)
	if sheet == nil {
		return nil, fmt.Errorf("it has no sheet %q", name)
	}
	spots, from := sheet.spots(), map[spot]spot{}
	for _, a := range sheet.joined {
		first, last := a.corners()
		for at := (spot{first[rows] + 1, first[columns]}); at[rows] <= min(last[rows], sheet.extent[rows]); at[rows]++ {
			if err := s.book.pkg.Budget.Spend(cellCost); err != nil {
				return nil, err
			}
			spots, from[at] = append(spots, at), first
		}
	}
	slices.SortFunc(spots, compareSpots)
	var all []Shown
	for _, at := range slices.Compact(spots) {
		source, merged := from[at]
		if !merged {
			source = at
		}
		if shown := s.show(sheet, source); shown != (Shown{}) {
			shown.Row, shown.Column, shown.Hidden = at[rows], at[columns], sheet.lines[rows][at[rows]].hidden
			all = append(all, shown)
		}
	}
	return all, nil
}

func (s Source) show(sheet *sheet, at spot) Shown {
	c := sheet.at(at)
	if result, saved := sheet.results[at]; saved {
		c.content = result
	}
	switch c.kind {
	case formula:
		return Shown{Text: c.String(), Fault: "its formula has no result yet; open the workbook in a spreadsheet and save it"}
	case "e":
		return Shown{Text: c.text, Fault: fmt.Sprintf("it shows the error %.20s; mend its formula", c.text)}
	case numeric:
		return s.showNumber(c.text, c.format[numberFormat])
	}
	return Shown{Text: c.String()}
}

var (
	// literal matches what a number format shows as it is, and its colours and locales.
	literal = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)`)
	// localDate matches the built-in formats that are East Asian dates (ECMA-376 part 1, 18.8.30).
	localDate = regexp.MustCompile(`^` + numbered + `(2[789]|3[016]|5[0-478])$`)
)

func (s Source) showNumber(stored, code string) Shown {
	x, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return Shown{Text: stored}
	}
	signs := ""
	if !strings.HasPrefix(code, numbered) {
		signs = strings.ToLower(literal.ReplaceAllString(code, ""))
	}
	digits := strconv.FormatFloat(x, 'f', -1, 64)
	shown := Shown{Text: digits, Number: digits}
	switch at, isDay := s.Day(x); {
	case isDay && (strings.ContainsAny(signs, "dy") || localDate.MatchString(code)):
		if strings.Contains(signs, "h") {
			return Shown{Text: strings.TrimSuffix(at.Format("2006-01-02 15:04"), " 00:00")}
		}
		return Shown{Text: at.Format(time.DateOnly)}
	case isDay && x < 1 && strings.Contains(signs, "h"):
		return Shown{Text: at.Format("15:04")}
	case strings.Contains(signs, "%"):
		shown.Text = strconv.FormatFloat(x*100, 'g', 14, 64) + "%"
	case x >= 0 && strings.Trim(signs, "0") == "" && len(signs) < 100 && !strings.Contains(digits, "."):
		shown.Text = strings.Repeat("0", max(len(signs)-len(digits), 0)) + digits
	}
	return shown
}

// Day returns the moment for which a date's serial number stands. The zero Source counts as most workbooks do.
func (s Source) Day(serial float64) (_ time.Time, ok bool) {
	const lastDay, seconds = 2958465, 24 * 60 * 60
	if !(serial >= 0 && serial < lastDay) {
		return time.Time{}, false
	}
	days := int(serial)
	first := time.Date(1899, 12, 30, 0, 0, int((serial-float64(days))*seconds+0.5), 0, time.UTC)
	switch {
	case s.book != nil && s.book.from1904():
		days += 1462
	case days < 60: // Excel has a 29 February 1900
		days++
	}
	return first.AddDate(0, 0, days), true
}

// keepResult notes the value with which a formula was saved, unless it is damaged. A program that works nothing out
// leaves it empty, which only a text can be.
func (r *sheetReader) keepResult(c *ooxml.Node) {
	if result, err := r.stored(c); err == nil && (result.kind != empty || c.Get("t") == "str") {
		r.results[r.last] = result
	}
}

// ColumnName returns the letters of a column, counted from 1.
func ColumnName(column int) string { return lineName(columns, column) }
