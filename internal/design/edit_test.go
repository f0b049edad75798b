package design

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/examples"
	"example.org/lwe/internal/yamledit"
	"example.org/lwe/patterns"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write makes files in a folder, from names and contents in turn.
func write(t *testing.T, folder string, files ...string) string {
	t.Helper()
	for pair := range slices.Chunk(files, 2) {
		name := filepath.Join(folder, pair[0])
		ok(t, os.MkdirAll(filepath.Dir(name), 0o700))
		ok(t, os.WriteFile(name, []byte(pair[1]), 0o600))
	}
	return folder
}

func open(t *testing.T, yaml string, files ...string) *Design {
	t.Helper()
	folder := write(t, filepath.Join(t.TempDir(), "own"), append(files, pathFile, yaml)...)
	return must(ShelfIn(t.TempDir()).Open(folder))
}

func edit(t *testing.T, d *Design, change func(*Path)) {
	t.Helper()
	ok(t, d.Edit("", func(p *Path) error { change(p); return nil }))
}

func (d *Design) text() string { return string(d.now.Text) }

func (d *Design) findings() []Finding {
	return d.Locate(func(fsys fs.FS, folder string) []patterns.Finding {
		_, findings := patterns.LoadAt(fsys, folder)
		return findings
	})
}

func sound(t *testing.T, d *Design) {
	t.Helper()
	if path, findings := patterns.LoadAt(d.Source()); path == nil || len(findings) > 0 {
		t.Fatalf("%v in\n%s", findings, d.text())
	}
}

func reads(t *testing.T, d *Design, want string) {
	t.Helper()
	if d.text() != want {
		t.Errorf("got\n%s\nwant\n%s", d.text(), want)
	}
}

func activity(name string, more ...string) Place { return Place{Activities, name}.To(more...) }

func TestAPathIsMadeFromNothing(t *testing.T) {
	shelf := ShelfIn(t.TempDir())
	d := must(shelf.Open(must(shelf.Create(Blank(), "Contract approval"))))
	edit(t, d, func(p *Path) { must(p.AddField(Place{Fields}, "Value (EUR)", Money)) })
	edit(t, d, func(p *Path) {
		must(p.Add(Addition{Route: activity("request", "next"), Shape: Review, Title: "Review",
			Roles: []string{"Legal", " HR office"}, If: "value_eur > 5000", Merger: "Collect"}))
	})
	sound(t, d)
	reads(t, d, `name: Contract approval

roles:
  requester: starter
  legal: {}
  HR_office: {}

fields:
  value_eur: {type: money, label: Value (EUR)}

activities:
  request:
    by: requester
    next:
      first:
        - {if: value_eur > 5000, to: {all: [review_legal, review_hr_office]}}
        - {to: end}
  review_legal:
    by: legal
    title: Review (Legal)
    outcomes:
      approve: collect
      reject: {stop: rejected}
  review_hr_office:
    by: HR_office
    title: Review (HR office)
    outcomes:
      approve: collect
      reject: {stop: rejected}
  collect:
    by: requester
    join: all
    next: end
`)
}

const purchase = `# Buying things.
name: Purchase
title: "{item} for {trip.city}"
owner: clerk
roles:
  clerk: starter
  boss: {not: clerk}   # never oneself
fields:
  item: text
  trip: {city: text, back: date}
  lines:
    type: list
    of: {price: money, item: text, cost: {value: price * 2}}
  total: {value: 'sum(lines.price) + (lines[1]["price"] or 0)'}
activities:
  ask: {by: clerk, next: {all: [check, decide]}}
  # A second pair of eyes.
  check: {by: boss, read: [item, trip], due: trip.back, next: file}
  decide:
    by: boss
    rules: {when: done, if: item == "item", do: {notify: clerk, message: "Got {item}."}}
    outcomes: {yes: file, no: {all: [{cancel: [check]}, file]}}
  file: {by: clerk, join: all, next: end}
`

func TestRenamesCarryThroughAndTouchNothingElse(t *testing.T) {
	for _, c := range []struct {
		at       Place
		label    string
		replaced []string
	}{
		{Place{Roles, "clerk"}, "Office clerk", []string{"clerk", "office_clerk"}},
		{activity("check"), "Verify", []string{"check", "verify"}},
		{activity("decide", "outcomes", "no"), "Send back", []string{"no:", "send back:"}},
		{Place{Fields, "trip"}, "journey", []string{"trip", "journey"}},
		{Place{Fields, "trip", Fields, "city"}, "town", []string{"city", "town"}},
		{Place{Fields, "lines", "of", Fields, "price"}, "rate", []string{"price", "rate"}},
		{Place{Fields, "item"}, "thing", []string{"{item}", "{thing}", "\n  item:", "\n  thing:", "[item", "[thing",
			`item == "item"`, `'thing == "item"'`}},
	} {
		d := open(t, purchase)
		sound(t, d)
		edit(t, d, func(p *Path) { must(p.Rename(c.at, c.label)) })
		reads(t, d, strings.NewReplacer(c.replaced...).Replace(purchase))
		sound(t, d)
	}
}

func TestARenameThatWouldBreakSomethingIsRefused(t *testing.T) {
	d := open(t, purchase, "services/tell.lua", "doc.total = 1")
	for want, rename := range map[string][2]string{
		"services/tell.lua": {"total", "sum"}, "taken": {"item", "Trip"}, "needs a name": {"item", " ? "}, `"end"`: {"item", "end"},
	} {
		err := d.Edit("", func(p *Path) error { _, err := p.Rename(Place{Fields, rename[0]}, rename[1]); return err })
		if err == nil || !strings.Contains(err.Error(), want) || d.Unsaved() {
			t.Errorf("%v: %v", rename, err)
		}
	}
}

func TestDeletingMendsWhatIsLeft(t *testing.T) {
	d := open(t, purchase)
	edit(t, d, func(p *Path) { p.RemoveField(Place{Fields, "trip"}) })
	if sound(t, d); !strings.Contains(d.text(), "check: {by: boss, read: [item], next: file}") {
		t.Error(d.text())
	}
	edit(t, d, func(p *Path) { ok(t, p.RemoveActivity("check")) })
	edit(t, d, func(p *Path) { ok(t, p.RemoveRole("boss", "clerk")) })
	sound(t, d)
	for _, want := range []string{"ask: {by: clerk, next: decide}", "{yes: file, no: file}", "file: {by: clerk, next: end}"} {
		if !strings.Contains(d.text(), want) || strings.Contains(d.text(), "boss") {
			t.Errorf("no %q in\n%s", want, d.text())
		}
	}
	edit(t, d, func(p *Path) { ok(t, p.RemoveActivity("ask")) })
	if sound(t, d); d.Path().First() != "decide" {
		t.Error(d.text())
	}
	for d.CanUndo() {
		ok(t, d.Undo())
	}
	reads(t, d, purchase)
}

func TestAViewChangesForOnePartOnly(t *testing.T) {
	r, d := rand.New(rand.NewPCG(1, 2)), open(t, purchase)
	parts, names := []string{"item", "trip.city", "trip.back", "lines", Files}, []string{"ask", "check"}
	for range 60 {
		name, part, wanted, before := names[r.IntN(2)], parts[r.IntN(len(parts))], Access(r.IntN(3)), d.Path()
		edit(t, d, func(p *Path) { ok(t, p.SetAccess(name, part, wanted)) })
		for _, other := range parts {
			want := before.Access(name, other)
			if other == part {
				want = wanted
			}
			if got := d.Path().Access(name, other); got != want {
				t.Fatalf("%s of %s is %d, not %d, after %s became %d:\n%s", other, name, got, want, part, wanted, d.text())
			}
		}
	}
}

func TestAChildSavesOnlyItsDifferences(t *testing.T) {
	d := open(t, "extends: ../base\n# Ours.\nname: Equipment\n", "../base/path.yaml", purchase)
	edit(t, d, func(p *Path) {
		p.SetFlag(Place{Fields, "trip", Fields, "city", "required"}, true)
		p.Remove(activity("check", "due"))
		ok(t, p.AddOutcome(activity("file"), "Filed"))
	})
	sound(t, d)
	reads(t, d, `extends: ../base
# Ours.
name: Equipment
fields:
  trip:
    city: {required: true}
activities:
  check: {due: ~}
  file:
    outcomes:
      filed: end
`)
	edit(t, d, func(p *Path) { must(p.Rename(activity("ask"), "Request")) })
	if sound(t, d); d.Path().First() != "request" {
		t.Error(d.text())
	}
}

func TestEachFindingHasItsPlace(t *testing.T) {
	base := strings.Replace(purchase, "due: trip.back", "due: soon", 1)
	d := open(t, "{extends: ../base, roles: {a: {}, b: {not: nobody}}, fields: {g: {c: {type: choice}}}}",
		"../base/path.yaml", base)
	var got []string
	for _, f := range d.findings() {
		got = append(got, strings.Join(f.At, " "))
	}
	if want := []string{"activities check due", "roles b not", "fields g fields c"}; !slices.Equal(got, want) {
		t.Errorf("got %q of %v", got, d.findings())
	}
}

// TestEditsMeanTheSameWithAndWithoutInheritance makes the same random edits to each template and to a path that
// extends it. The loader must then make the same of both, and renames and additions must keep them sound.
func TestEditsMeanTheSameWithAndWithoutInheritance(t *testing.T) {
	shelf := ShelfIn(t.TempDir())
	for i, template := range examples.Templates() {
		folder := filepath.Join(t.TempDir(), "base")
		ok(t, template.CopyTo(folder))
		own := must(shelf.Open(folder))
		child := must(shelf.Open(write(t, filepath.Join(folder, "..", "child"), pathFile, "extends: ../base\n")))
		r := rand.New(rand.NewPCG(uint64(i), 0))
		pick := func(in Place) Place {
			names := own.Path().Names(in)
			return in.To(names[r.IntN(len(names))])
		}
		for step := range 8 {
			at, label := pick(Place{[]string{Roles, Fields, Activities}[step%3]}), "Name "+string(rune('a'+step))
			change := func(p *Path) (err error) {
				switch {
				case step < 6:
					_, err = p.Rename(at, label)
				case at[0] == Roles:
					_, err = p.Add(Addition{Route: p.Exits(activity(p.First()))[0], Title: label, Roles: []string{label}})
				default:
					_, err = p.AddField(Place{Fields}, label, Date)
				}
				return err
			}
			if err := own.Edit("", change); err != nil && strings.Contains(err.Error(), "would no longer work") {
				continue
			}
			ok(t, child.Edit("", change))
		}
		for _, d := range []*Design{own, child} {
			if path, findings := patterns.LoadAt(d.Source()); path == nil {
				t.Fatalf("%s: %v in\n%s", template.Name, findings, d.text())
			}
		}
		for _, section := range []string{Roles, Fields, Activities} {
			for _, n := range own.Path().root.Get(section).Entries() {
				if other := child.Path().root.Get(section).Get(n.Key); !yamledit.Equal(sorted(n), sorted(other)) {
					t.Errorf("%s: %s differs in\n%s", template.Name, n.Key, child.text())
				}
			}
		}
	}
}

func sorted(n *node) *node {
	if n = withEntries(n, sorted); n.Is(yamledit.Map) {
		slices.SortFunc(n.Children, func(a, b *node) int { return strings.Compare(a.Key, b.Key) })
	}
	return n
}

func TestConditionsAreTakenApartWhereTheFormsCanShowThem(t *testing.T) {
	p := open(t, purchase).Path()
	operands := p.Operands(activity("ask"))
	for source, want := range map[string]string{
		`total>5000`: `total > 5000`, `total >= -1.5 and item == 'a and b'`: `total >= -1.5 and item == 'a and b'`,
		`empty( item ) or not empty(trip.back)`: `empty(item) or not empty(trip.back)`, `total <`: `total <`,
		`sum (lines.price) <= total`: `sum(lines.price) <= total`, `contains(item,"x, y")`: `contains(item, "x, y")`,
		`total > 1 and total < 2 or total > 3`: "", `total > 1 + 1`: "", `(total > 1)`: "", `totals > 1`: "",
		`total > 5 000`: "",
	} {
		if c, simple := ReadCondition(source, operands, Operand.Comparisons); simple != (want != "") || simple && c.String() != want {
			t.Errorf("%s: %q, %v", source, c, simple)
		}
	}
	for typed, want := range map[string]string{"€ 5 000,50": "5000.5", "1,000": "", "": ""} {
		if got, _ := (Operand{Type: Money}).Literal(typed); got != want {
			t.Errorf("%q became %q", typed, got)
		}
	}
	if inItem := p.Operands(Place{Fields, "lines", "of", Fields, "cost", "value"}); inItem[0].Source != "price" {
		t.Error(inItem)
	}
}

// FuzzCondition holds that what is taken apart is put together with the same meaning, and that any text survives
// being a value.
func FuzzCondition(f *testing.F) {
	f.Add(`a >= -5 and contains(b, "x\"")`)
	operands := []Operand{{Source: "a", Type: Number}, {Source: "b", Type: Text}, {Source: "c", Type: Bool}}
	f.Fuzz(func(t *testing.T, source string) {
		if c, simple := ReadCondition(source, operands, Operand.Comparisons); simple &&
			!slices.Equal(tokens(c.String()), tokens(source)) {
			t.Errorf("%q became %q", source, c)
		}
		if back := Typed(must(operands[1].Literal(source))); back != source {
			t.Errorf("%q became %q", source, back)
		}
		if same := renameIn(source, nil, []string{"a", "b"}, "b"); same != source {
			t.Errorf("%q became %q", source, same)
		}
	})
}
