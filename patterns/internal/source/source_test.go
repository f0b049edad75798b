package source_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"example.org/lwe/patterns/internal/model"
	"example.org/lwe/patterns/internal/source"
)

func read(yaml string) (*model.Path, []model.Finding) {
	return source.Read(fstest.MapFS{"path.yaml": {Data: []byte(yaml)}}, ".")
}

func compile(t *testing.T, yaml, script string) string {
	t.Helper()
	p, findings := source.Read(fstest.MapFS{"path.yaml": {Data: []byte(yaml)},
		"services/s.lua": {Data: []byte(script)}}, ".")
	data, err := json.Marshal(p)
	if err != nil || len(findings) > 0 {
		t.Fatal(yaml, findings, err)
	}
	return string(data)
}

func TestAPathCompilesTheSameHoweverItWasSaved(t *testing.T) {
	const yaml = "name: Café €\nactivities:\n  a:\n    instructions: |\n      One\n      two\n" +
		"    service: s\n    next: end\n"
	const script = "-- café\nreturn\n"
	encoded := func(e encoding.Encoding) func(string) string {
		return func(text string) string {
			saved, _ := e.NewEncoder().String(text)
			return saved
		}
	}
	want := compile(t, yaml, script)
	for name, save := range map[string]func(string) string{
		"BOM":          encoded(unicode.UTF8BOM),
		"UTF-16LE":     encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":     encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"Windows-1252": encoded(charmap.Windows1252),
		"CRLF":         strings.NewReplacer("\n", "\r\n").Replace,
		"CR":           strings.NewReplacer("\n", "\r").Replace,
	} {
		if got := compile(t, save(yaml), save(script)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if got := compile(t, "```yaml\n"+yaml+"```\n", script); got != want {
		t.Errorf("in a Markdown fence: got %s, want %s", got, want)
	}
	if got := compile(t, "---\n"+norm.NFD.String(strings.ReplaceAll(yaml, "  ", "\u00a0 ")), script); got != want {
		t.Errorf("pasted from a web page: got %s, want %s", got, want)
	}
}

func TestSpellings(t *testing.T) {
	const group = `{"name":"f","type":"group","fields":[{"name":"value","type":"number"}]}`
	for _, c := range [][2]string{
		{"roles: {r: Starter}", `{"name":"r","starter":true}`},
		{"roles: {r: [A@x.org, b@x.org]}", `"fixed":["a@x.org","b@x.org"],"many":true`},
		{"roles: {r: {is: a@x.org, not: [p, q], guest: yes}}", `"fixed":["a@x.org"],"not":["p","q"],"guest":true`},
		{"fields: {f: {value: number}}", group},
		{"fields: {f: {type: group, of: {value: number}}}", group},
		{"fields: {f: {type: group, fields: {value: number}}}", group},
		{"fields: {f: {value: a + b}}", `"type":"number","value":"a + b"`},
		{"fields: {f: {type: date, label: Date}}", `"type":"date","label":"Date"`},
		{"fields: {f: list}", `"item":{"type":"text"}`},
		{"fields: {f: {type: list, of: {n: money}}}", `"item":{"type":"group","fields":[{"name":"n","type":"money"}]}`},
		{"fields: {f: {type: choice, of: [no, 1.50, 007, on]}}", `"choices":["no","1.50","007","on"]`},
		{"activities: {a: {outcomes: {yes: end, 1: a, null: a}}}",
			`"name":"1","route":{"kind":"to","name":"a"}},{"name":"null"`},
		{"activities: {a: {next: {end: paid}, read: [], edit: x}}",
			`{"kind":"end","name":"paid"}}],"read":[],"edit":["x"]`},
		{"activities: {a: {next: end, each: true, join: any}}", `"each":"*","join":1`},
		{"holidays: [26.12.2026, 25 Dec 2026, 2026-12-25]", `"holidays":["2026-12-25","2026-12-26"]`},
		{"activities: {a: {next: end, rules: {when: Due − 2d, do: [remind, {fail: late}]}}}",
			`[{"when":"due","of":"-2d","do":"remind"},{"when":"due","of":"-2d","do":"route","route":{"kind":"fail"`},
		{"activities:\n  a: &r {by: x, next: end}\n  b: {<<: *r, by: y}",
			`"name":"b","by":"y","outcomes":[{"route":{"kind":"end"}}]`},
	} {
		if got := compile(t, c[0], ""); !strings.Contains(got, c[1]) {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
	}
}

func TestWhatIsNotAPathIsRefusedWithTheCause(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	for _, c := range [][2]string{
		{"# nothing\n", "path.yaml:1: the file is empty"},
		{"Dear Ann", "this is not a path"},
		{"PK\x03\x04\x00\x00", "not plain text"},
		{"roles:\n\ta: starter", "path.yaml:2: this line is indented with a tab"},
		{"roles:\n  a: starter\n  \tb: {}", "path.yaml:3: this line is indented with a tab"},
		{"roles:\n  a: starter\n  b:{}\n  c: {}", "path.yaml:3: a space is missing"},
		{"name: x\nroles: {a: starter\n", "cannot be read as YAML"},
		{strings.Repeat("#", 1<<20+1), "larger than 1 MB"},
		{"a: " + strings.Repeat("[", 900_000), "nested more than 64 deep"},
		{strings.Repeat("- ", 40_000), "nested more than 64 deep"},
		{"a: [" + strings.Repeat("x,", 60_000) + "]", "more than 100000 names"},
		{strings.Repeat("a:\n  b: 1\n", 2001), "path.yaml:4001: there are more than 2000 keys"},
		{laughs, "with its aliases written out"},
	} {
		if p, findings := read(c[0]); p != nil || !strings.Contains(fmt.Sprint(findings), c[1]) {
			t.Errorf("%.40q: got %v, want %q", c[0], findings, c[1])
		}
	}
}

func TestAnInheritedPathIsMergedKeyByKey(t *testing.T) {
	const base = `
name: Base
retain: 1y
roles: {a: starter, b: {not: a}, c: {}}
signals: {won: [a]}
fields: {n: money, kind: {type: choice, of: [x, y]}, place: {street: text, city: text}}
activities:
  one: {by: a, due: 2d, outcomes: {yes: two, no: end, later: one}}
  two: {by: b, next: {notify: a, template: done}}
`
	for _, c := range [][2]string{
		{"retain: ~", `{"name":"Base","signals"`},
		{"roles: {b: b@x.org, c: ~, d: }", `{"name":"b","fixed":["b@x.org"],"not":["a"]},{"name":"d"}]`},
		{"signals: {won: {transient: true}}", `{"name":"won","by":["a"],"transient":true}`},
		{"fields: {n: {required: true}}", `{"name":"n","type":"money","required":true}`},
		{"fields: {kind: text}", `{"name":"kind","type":"text"}`},
		{"fields: {place: {city: ~, zip: number}}", `[{"name":"street","type":"text"},{"name":"zip","type":"number"}]`},
		{"fields: {place: {label: Where}}", `"type":"group","label":"Where","fields":[{"name":"street"`},
		{"activities: {one: {due: ~, outcomes: {no: ~, yes: end}}}",
			`"by":"a","outcomes":[{"name":"yes","route":{"kind":"end"}},{"name":"later"`},
		{"activities: {one: {next: two}}", `"due":"2d","outcomes":[{"route":{"kind":"to","name":"two"}}]`},
		{"activities: {zero: {by: a, next: one}}", `"activities":[{"name":"one"`},
		{"start: zero\nactivities: {zero: {by: a, next: one}}", `"activities":[{"name":"zero"`},
		{"", `"subject":"Done","message":"From the child."`},
	} {
		p, findings := source.Read(fstest.MapFS{
			"base/path.yaml":         {Data: []byte(base)},
			"base/letters/done.txt":  {Data: []byte("From the base.")},
			"child/path.yaml":        {Data: []byte("extends: ..\\base\\\n" + c[0])},
			"child/letters/done.txt": {Data: []byte("\uFEFFsubject: Done\r\n\r\nFrom the child.\r\n")},
		}, "child")
		if got, _ := json.Marshal(p); len(findings) > 0 || !strings.Contains(string(got), c[1]) {
			t.Errorf("%s: got %s %v, want %s", c[0], got, findings, c[1])
		}
	}
}

func TestAMisnamedFileIsPointedOut(t *testing.T) {
	_, findings := source.Read(fstest.MapFS{"path.yaml.txt": {}}, ".")
	if !strings.Contains(fmt.Sprint(findings), `rename "path.yaml.txt" to path.yaml`) {
		t.Errorf("got %v", findings)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("name: !!str x\nroles: &r {a: starter, ? b : [c@d.e]}\n" +
		"fields:\n  <<: *r\nactivities:\n  a:\n    title: >\n      x\n")
	f.Fuzz(func(t *testing.T, yaml string) {
		if p, findings := read(yaml); p == nil && !model.HasErrors(findings) {
			t.Error("no path, and no reason")
		}
	})
}
