package negotiation

import (
	"reflect"
	"strings"
	"testing"
)

const written = `weights: {network: 2, memory: 1}
values:
  network: {wired: 1, off: 0.25}
  memory: {256: 1, 1.50: 0}
never:
  - {network: off, memory: 256}
`

func TestProfileIsReadAsWritten(t *testing.T) {
	want := Profile{
		Weights: map[string]float64{"network": 2, "memory": 1},
		Values:  map[string]map[string]float64{"network": {"wired": 1, "off": 0.25}, "memory": {"256": 1, "1.50": 0}},
		Never:   []Terms{{"network": "off", "memory": "256"}},
	}
	for _, text := range []string{written, "\uFEFF" + strings.ReplaceAll(written, "\n", "\r\n"), "# Mine\n---\n" + written} {
		if got, err := ParseProfile([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestMistakesInAProfileAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                        "empty",
		"wieghts: {a: 1}":                         `line 1: "wieghts" is not a key`,
		"values:\n  a: [x, y]":                    "line 2: names with colons",
		"values:\n  a:\n    x: 0,5":               `line 3: "x" needs a number`,
		"values:\n\ta: {x: 1}":                    "line 2: it is indented with a tab",
		"values: {a: {x: -1}}":                    "leave out a value",
		"values: {a: {x: nan}}":                   "give a number",
		"values: {a: {x: 1, x: 2}}":               "already defined",
		"weights: {b: 1}\nvalues: {a: {x: 1}}":    `"b" has a weight but no values`,
		"values: {a: {x: 1}}\nnever: [{a: y}]":    "check its spelling",
		"values: {a: {x: 1}}\nnever: [{}]":        "is empty",
		"values: {a: {x: 1}}\n---\nvalues: {}":    "second YAML document",
		"values: " + strings.Repeat("[", 5000):    "nested",
		strings.Repeat("#", MaxProfileSize+1):     "larger",
		"weights: {a: 1}\nvalues: {a: {}, b: {}}": `"b" has no weight`,
	} {
		if _, err := ParseProfile([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v; want %q", text, err, want)
		}
	}
}

func FuzzParseProfile(f *testing.F) {
	f.Add([]byte(written))
	f.Add([]byte(`{"values": {"a": {"x": 0}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := ParseProfile(data)
		if err != nil {
			return
		}
		if outcome, err := Bargain(p, p, nil); err == nil && outcome.Contract != nil && !p.Allows(outcome.Contract) {
			t.Errorf("%v is beyond the limits", outcome.Contract)
		}
	})
}
