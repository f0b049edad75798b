package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"example.org/lwe/internal/fieldfile"
)

var (
	// declared matches the first line by which a file tells Excel its separator, and which Excel does not show.
	declared = regexp.MustCompile(`^(?i)"?sep=([,;\t|])"?[,;\t|]*\n`)
	// keptAsText matches how exports keep Excel from dropping the zeros of 00123.
	keptAsText = regexp.MustCompile(`^="([^"]*)"$`)
)

func readText(data []byte) ([]Sheet, error) {
	text, err := fieldfile.Decode(data)
	if err != nil {
		return nil, err
	}
	text = lineEnds.Replace(text)
	separators, unseen := ",;\t|", 0
	if match := declared.FindStringSubmatch(text); match != nil {
		text, separators, unseen = text[len(match[0]):], match[1], 1
	}
	var sheets []Sheet
	for i, separator := range separators {
		if i > 0 && !strings.ContainsRune(text, separator) {
			continue
		}
		rows, err := split(text, separator, unseen)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, Sheet{Separator: separator, Rows: rows})
	}
	return sheets, nil
}

func split(text string, separator rune, unseen int) ([]Row, error) {
	if strings.Count(text, string(separator)) > maxCells {
		return nil, errTooLarge
	}
	read := func(r io.Reader, lazy bool) *csv.Reader {
		reader := csv.NewReader(r)
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, lazy, separator != '\t'
		return reader
	}
	reader, again := read(strings.NewReader(text), true), bufio.NewReader(nil)
	var rows []Row
	for taken, folded := 0, 0; ; {
		cells, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return rows, nil
		case err != nil:
			return nil, fmt.Errorf("%w; save it again as CSV", err)
		}
		line, _ := reader.FieldPos(0)
		row := Row{Number: line - folded, Line: line + unseen, Cells: make([]Cell, len(cells))}
		for i, cell := range cells {
			if row.Cells[i].Text = clean(cell); strings.HasPrefix(cell, "=") {
				row.Cells[i].Text = keptAsText.ReplaceAllString(row.Cells[i].Text, "$1")
			}
		}
		raw := strings.Trim(text[taken:reader.InputOffset()], "\n")
		if strings.Contains(raw, `"`) {
			again.Reset(strings.NewReader(raw))
			_, err := read(again, false).Read()
			row.Unclosed = errors.Is(err, csv.ErrQuote) || err != nil && strings.Count(raw, `"`)%2 == 1 && strings.Contains(raw, "\n")
		}
		taken, folded = int(reader.InputOffset()), folded+strings.Count(raw, "\n")
		if row.Filled() > 0 {
			if rows = append(rows, row); len(rows) > maxRows {
				return nil, errTooLarge
			}
		}
	}
}
