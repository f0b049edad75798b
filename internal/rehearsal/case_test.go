package rehearsal

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const sample = `- name: Café
  activity: price
  fields: {count: 010, tags: [a, b], note: no}
  files:
    a.txt: |
      one
`

func TestCasesAreReadAsTheyAreTypedHoweverTheyAreSaved(t *testing.T) {
	want := []Case{{Name: "Café", Activity: "price", Copy: Copy{
		Fields: map[string]Typed{"count": "010", "tags": `["a","b"]`, "note": "no"}, Files: map[string]Typed{"a.txt": "one\n"},
	}}}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for _, text := range []string{sample, "\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), wide} {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%.30q: got %+v, %v", text, got, err)
		}
	}
}

func TestAMistakeInACaseIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		sample + "  expct: {}":       `line 7: unknown field "expct"`,
		"- name: a\n\tactivity: b":   "has a tab",
		"name: one":                  "a list of cases",
		"":                           "no cases",
		"- name: Caf\xe9":            "not saved as UTF-8",
		"- &a {name: a}\n- *a":       "alias",
		strings.Repeat("[", 100_000): "nested more than",
		strings.Repeat("- ", 1000):   "nested more than",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzCasesAreReadOrRefused(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		if cases, err := Parse(data); (err == nil) == (len(cases) == 0) {
			t.Errorf("got %d cases and %v", len(cases), err)
		}
	})
}
