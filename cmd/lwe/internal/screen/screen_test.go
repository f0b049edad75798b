package screen

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func written(write func(*Screen)) string {
	var text strings.Builder
	write(New(&text))
	return text.String()
}

func TestOtherPeoplesTextCannotDriveTheTerminal(t *testing.T) {
	const sly = "Pay\x1b[2J\r\u009b\u202e 100\a\nDone"
	if got := written(func(s *Screen) { s.Line("Title: %s", sly) }); got != "Title: Pay[2J 100 Done\n" {
		t.Errorf("a line is %q", got)
	}
	if got := written(func(s *Screen) { s.Text("> ", sly) }); got != "> Pay[2J 100\n> Done\n" {
		t.Errorf("a text is %q", got)
	}
}

func TestColumnsAlignWhateverTheScript(t *testing.T) {
	table := Table{Header: []string{"WHO", "DUE", "WHAT"}}
	table.Row("田中", "", "Budget")
	table.Below("two\nlines")
	table.Row("Zoe\u0308", "", "Chairs\n")
	want := "WHO   WHAT\n田中  Budget\n    two\n    lines\nZoe\u0308   Chairs\n"
	if got := written(func(s *Screen) { s.Table(&table) }); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := Short("予算の承認", 6); got != "予算…" {
		t.Errorf("the short form is %q", got)
	}
}

func TestNoListIsNull(t *testing.T) {
	type Inner struct{ Names []string }
	value := struct {
		*Inner
		Absent *Inner `json:",omitempty"`
		Items  []Inner
	}{Inner: &Inner{}, Items: []Inner{{}}}
	got := strings.Join(strings.Fields(written(func(s *Screen) { s.JSON(value); s.JSON([]int(nil)) })), "")
	if want := `{"Names":[],"Items":[{"Names":[]}]}[]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTimesAreSaidAsPeopleSayThem(t *testing.T) {
	now := time.Date(2026, 3, 31, 23, 30, 0, 0, time.FixedZone("", 3600))
	for want, at := range map[string]time.Time{
		"":                            {},
		"today 22:30 (overdue)":       now.Add(-time.Hour),
		"tomorrow 00:30":              now.Add(time.Hour).UTC(),
		"Fri 3 Apr 23:30":             now.AddDate(0, 0, 3),
		"31 Mar 2025 23:30 (overdue)": now.AddDate(-1, 0, 0),
	} {
		if got := Due(at, now); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzNothingWrittenIsACommand(f *testing.F) {
	f.Add("a\x1b]0;title\a\u0085\u2066\x7f\x9b")
	f.Fuzz(func(t *testing.T, text string) {
		encoded := written(func(s *Screen) { s.JSON(text) })
		all := encoded + written(func(s *Screen) { s.Text("", text) })
		if !utf8.ValidString(all) || strings.ContainsFunc(all, func(r rune) bool { return r != '\n' && commands(r) }) {
			t.Errorf("wrote %q", all)
		}
		var back string
		if err := json.Unmarshal([]byte(encoded), &back); err != nil || utf8.ValidString(text) && back != text {
			t.Errorf("%q came back as %q (%v)", text, back, err)
		}
	})
}
