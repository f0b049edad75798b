package workbook

import (
	"cmp"
	"strconv"
	"strings"
)

// The two axes, which index a spot.
const (
	rows = iota
	columns
)

// limit is the last row and column of a sheet.
var limit = spot{1 << 20, 1 << 14}

// spot is a cell's row and column, counted from 1.
type spot [2]int

func compareSpots(a, b spot) int { return cmp.Or(a[rows]-b[rows], a[columns]-b[columns]) }

func (s spot) String() string { return lineName(columns, s[columns]) + lineName(rows, s[rows]) }

// lineName returns a row's number or a column's letters.
func lineName(axis, line int) string {
	if axis == rows {
		return strconv.Itoa(line)
	}
	letters := ""
	for ; line > 0; line = (line - 1) / 26 {
		letters = string(rune('A'+(line-1)%26)) + letters
	}
	return letters
}

// corner is one end of a reference. A line is 0 where the reference has whole columns or rows.
type corner struct {
	spot
	fixed [2]bool
}

func parseCorner(text string) (c corner, ok bool) {
	rest, fixed := strings.CutPrefix(text, "$")
	for ; rest != "" && rest[0]|0x20 >= 'a' && rest[0]|0x20 <= 'z' && c.spot[columns] <= limit[columns]; rest = rest[1:] {
		c.spot[columns] = 26*c.spot[columns] + int(rest[0]|0x20-'a') + 1
	}
	if c.spot[columns] > 0 {
		c.fixed[columns] = fixed
		rest, fixed = strings.CutPrefix(rest, "$")
	}
	if rest != "" || fixed {
		row, err := strconv.ParseUint(rest, 10, 31)
		if err != nil || row == 0 {
			return c, false
		}
		c.spot[rows], c.fixed[rows] = int(row), fixed
	}
	return c, c.spot != spot{} && c.spot[rows] <= limit[rows] && c.spot[columns] <= limit[columns]
}

func (c corner) String() (text string) {
	for _, axis := range []int{columns, rows} {
		if c.fixed[axis] {
			text += "$"
		}
		if c.spot[axis] > 0 {
			text += lineName(axis, c.spot[axis])
		}
	}
	return text
}

// area is a cell, a block of cells, or whole rows or columns.
type area struct{ from, to corner }

func block(from, to spot) area { return area{corner{spot: from}, corner{spot: to}} }

var wholeSheet = block(spot{1, 1}, limit)

func parseArea(text string) (area, bool) {
	first, second, two := strings.Cut(text, ":")
	from, ok := parseCorner(first)
	if !two {
		return area{from, from}, ok && from.spot[rows] > 0 && from.spot[columns] > 0
	}
	to, alsoOK := parseCorner(second)
	for axis := range 2 {
		ok = ok && (from.spot[axis] == 0) == (to.spot[axis] == 0)
		if from.spot[axis] > to.spot[axis] {
			from.spot[axis], to.spot[axis], from.fixed[axis], to.fixed[axis] = to.spot[axis], from.spot[axis], to.fixed[axis], from.fixed[axis]
		}
	}
	return area{from, to}, ok && alsoOK
}

func (a area) String() string {
	if a.from == a.to && a.from.spot[rows] > 0 && a.from.spot[columns] > 0 {
		return a.from.String()
	}
	return a.from.String() + ":" + a.to.String()
}

// span returns the first and the last line on an axis.
func (a area) span(axis int) (first, last int) {
	return max(a.from.spot[axis], 1), cmp.Or(a.to.spot[axis], limit[axis])
}

func (a area) crosses(axis, line int) bool {
	first, last := a.span(axis)
	return first <= line && line <= last
}

func (a area) has(s spot) bool { return a.crosses(rows, s[rows]) && a.crosses(columns, s[columns]) }

func (a area) corners() (from, to spot) {
	from[rows], to[rows] = a.span(rows)
	from[columns], to[columns] = a.span(columns)
	return from, to
}

func (a area) holds(b area) bool {
	from, to := b.corners()
	return a.has(from) && a.has(to)
}

func (a area) meets(b area) bool {
	from, to := a.corners()
	first, last := b.corners()
	return from[rows] <= last[rows] && first[rows] <= to[rows] && from[columns] <= last[columns] && first[columns] <= to[columns]
}

func (a area) size() int {
	from, to := a.corners()
	return int(min(int64(to[rows]-from[rows]+1)*int64(to[columns]-from[columns]+1), 1<<30))
}
