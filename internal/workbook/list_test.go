package workbook

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAListKeepsAwkwardTextAndOldDates(t *testing.T) {
	var file bytes.Buffer
	row := []Entry{
		TextEntry("<a>&\n b"), TextEntry(strings.Repeat("é", 40000)), DayEntry(time.Date(1850, 5, 1, 0, 0, 0, 0, time.UTC)),
		MomentEntry(time.Date(2026, 3, 31, 23, 30, 0, 0, time.FixedZone("", -5*3600))), TextEntry("bell\a"),
	}
	if err := WriteList(&file, "List", []string{"A", "B", "C", "D", "E"}, [][]Entry{row}); err != nil {
		t.Fatal(err)
	}
	book, err := Open(file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	cells, err := book.Shown("List")
	if err != nil {
		t.Fatal(err)
	}
	got := []string{cells[5].Text, cells[6].Text, cells[7].Text, cells[8].Text[:16]}
	if want := []string{"<a>&\n b", strings.Repeat("é", cellLength-1) + "…", "1850-05-01", "2026-03-31 23:30"}; !slices.Equal(got, want) {
		t.Errorf("got %.30q", got)
	}
}
