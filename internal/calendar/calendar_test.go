package calendar

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestATitleStaysOneValueOnFoldedLines(t *testing.T) {
	due := time.Date(2026, time.March, 4, 10, 0, 0, 0, time.FixedZone("", 3600))
	long := strings.Repeat("東", 60)
	var file strings.Builder
	if err := Write(&file, []Deadline{{ID: "x", Summary: "a;b,c\\\r\nEND:VEVENT\r" + long, Due: due, Remind: true}}, due); err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(file.String(), "\r\n") {
		if len(line) > 75 || !utf8.ValidString(line) || strings.ContainsAny(line, "\r\n") {
			t.Errorf("bad line %q", line)
		}
	}
	want := "\r\nDTSTART:20260304T090000Z\r\n" + `SUMMARY:a\;b\,c\\\nEND:VEVENT ` + long + "\r\n"
	if unfolded := strings.ReplaceAll(file.String(), "\r\n ", ""); !strings.Contains(unfolded, want) {
		t.Errorf("got\n%s", unfolded)
	}
}
