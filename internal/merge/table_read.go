package merge

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxTableCells bounds the rows times the columns of a table.
	maxTableCells = 4_000_000
	// headerWithin is the number of rows among which the header is looked for.
	headerWithin = 20
)

// table is a CSV file, with all that is needed to write untouched rows as they were.
type table struct {
	encoding encoding
	// windows says that the file is in Windows-1252. The cells are always UTF-8.
	windows   bool
	separator rune
	end       string
	// title is all that comes before the header, and tail all after the last row.
	title, tail string
	header      record
	rows        []record
}

type record struct {
	cells []string
	// before holds the blank rows above it, and raw the row as it was written, without its line end.
	before, raw string
	line        int
}

func (r record) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r record) filled() (n int) {
	for _, cell := range r.cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

func foldHeading(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

func (r record) column(name string) int {
	return slices.IndexFunc(r.cells, func(cell string) bool { return foldHeading(cell) == foldHeading(name) })
}

// readTable finds the header by the key's columns or, without a key, takes the first row that is no title.
func readTable(content []byte, key []string) (*table, error) {
	if !IsText(content) {
		return nil, fmt.Errorf("it is not text, or is larger than %d MB", MaxText>>20)
	}
	text, enc, _ := decode(content)
	t := &table{encoding: enc, windows: !utf8.ValidString(text), end: "\n"}
	if t.windows {
		text = fromWindows(text)
	}
	if strings.Contains(text, "\r\n") {
		t.end = "\r\n"
	} else if !strings.Contains(text, "\n") && strings.Contains(text, "\r") {
		t.end = "\r"
	}
	t.separator = separatorOf(text, t.end)
	records, tail, err := readRecords(text, t.separator, t.end, maxLines)
	if err != nil {
		return nil, err
	}
	first, widest := records[:min(len(records), headerWithin)], 0
	for _, r := range first {
		widest = max(widest, r.filled())
	}
	at := slices.IndexFunc(first, func(r record) bool {
		return r.filled() >= min(widest, 2) && !slices.ContainsFunc(key, func(name string) bool { return r.column(name) < 0 })
	})
	if at < 0 {
		return nil, fmt.Errorf("none of its first %d rows has the heading %s", headerWithin, strings.Join(key, " and "))
	}
	for _, r := range records[:at] {
		t.title += r.before + r.raw + t.end
	}
	t.header, t.rows, t.tail = records[at], records[at+1:], tail
	t.title, t.header.before = t.title+t.header.before, ""
	width := 0 // A column may lack a heading, but one that has nothing at all is only a separator too many.
	for _, r := range records[at:] {
		for i, cell := range r.cells {
			if cell != "" {
				width = max(width, i+1)
			}
		}
	}
	t.header.cells = append(t.header.cells, make([]string, width)...)[:width]
	if len(t.rows)*len(t.header.cells) > maxTableCells {
		return nil, errTooManyCells
	}
	return t, nil
}

var errTooManyCells = fmt.Errorf("it has more than the limit of %d cells", maxTableCells)

// separatorOf returns the separator that cuts most of the first rows into the same number of cells.
func separatorOf(text, end string) rune {
	best, most := ',', 0
	for _, separator := range "\t;,|" {
		records, _, _ := readRecords(text, separator, end, headerWithin) // what it could read is enough to judge by
		widths := map[int]int{}
		for _, r := range records {
			if widths[len(r.cells)]++; len(r.cells) > 1 && widths[len(r.cells)] > most {
				best, most = separator, widths[len(r.cells)]
			}
		}
	}
	return best
}

func readRecords(text string, separator rune, end string, limit int) (records []record, tail string, err error) {
	source := text
	if end == "\r" {
		source = strings.ReplaceAll(text, "\r", "\n")
	}
	if strings.Count(source, string(separator)) > maxTableCells {
		return nil, "", errTooManyCells
	}
	reader := csv.NewReader(strings.NewReader(source))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	for taken, at := 0, 0; len(records) < limit; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, text[taken:], nil
		} else if err != nil {
			return records, "", err
		}
		read := text[at:reader.InputOffset()]
		start := at + len(read) - len(strings.TrimLeft(read, "\r\n"))
		r := record{cells: cells, before: text[taken:start], raw: strings.Trim(read, "\r\n")}
		if at += len(read); r.filled() > 0 {
			if strings.Count(r.raw, `"`)%2 == 1 && strings.ContainsAny(r.raw, "\r\n") {
				line, _ := reader.FieldPos(0)
				return records, "", fmt.Errorf("a quotation mark in line %d is never closed", line)
			}
			r.line, _ = reader.FieldPos(0)
			records, taken = append(records, r), at
		}
	}
	return records, "", nil
}
