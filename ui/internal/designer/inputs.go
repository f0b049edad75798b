package designer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func link(glyph look.Glyph, name string, action func()) kit.Object {
	return kit.NewButton(kit.Link, glyph, name, action)
}

func tool(glyph look.Glyph, name string, action func()) kit.Object {
	return kit.NewButton(kit.Tool, glyph, name, action)
}

func hint(text string) kit.Object { return kit.Para(text, kit.Small) }

// shown returns what build makes if the condition holds, and otherwise nothing.
func shown(condition bool, build func() kit.Object) kit.Object {
	if !condition {
		return nil
	}
	return build()
}

func filled(box *kit.Entry, text string, changed func(string)) *kit.Entry {
	if box.Text, box.OnChanged = text, changed; box.MultiLine {
		box.Refresh() // setting its rows has drawn it empty
	}
	return box
}

// text is a box for a key that goes when it is empty.
func (f *Forms) text(label string, at place, box *kit.Entry) kit.Object {
	return kit.Field(label, filled(box, f.path().Text(at), func(text string) {
		f.typed(at, func(p *design.Path) { p.SetText(at, text) })
	}), f.problems(at))
}

// word is a box for a key that stays when it is empty.
func (f *Forms) word(at place, box *kit.Entry) *kit.Entry {
	return filled(box, f.path().Text(at), func(text string) {
		f.typed(at, func(p *design.Path) { p.Fill(at, text) })
	})
}

func paragraphs(placeholder string, rows int) *kit.Entry {
	box := kit.NewTextArea(placeholder)
	box.SetMinRowsVisible(rows)
	return box
}

// lines is a box for a list, with an entry on each line.
func (f *Forms) lines(label string, at place, placeholder string) kit.Object {
	return kit.Field(label, filled(paragraphs(placeholder, 3), strings.Join(f.path().Words(at), "\n"), func(text string) {
		var all []string
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" {
				all = append(all, line)
			}
		}
		f.typed(at, func(p *design.Path) { p.SetWords(at, all) })
	}))
}

// offer opens a menu below an object.
func offer(below kit.Object, options []option, chosen func(option)) {
	items := []*fyne.MenuItem{}
	for _, o := range options {
		items = append(items, fyne.NewMenuItem(o.label, func() { chosen(o) }))
	}
	if len(items) == 0 {
		items = append(items, &fyne.MenuItem{Label: lang.L("There is nothing to choose from yet"), Disabled: true})
	}
	kit.Menu(below, items...)
}

// withFields gives a box a link that adds a {field} to its text.
func (f *Forms) withFields(box *kit.Entry) kit.Object {
	var insert kit.Object
	insert = link(look.Plus, lang.L("Insert a field…"), func() {
		offer(insert, f.fieldOptions(nil), func(o option) {
			f.host.Canvas.Focus(box)
			for _, r := range "{" + o.key + "}" {
				box.TypedRune(r)
			}
		})
	})
	if !box.MultiLine {
		box.CursorColumn = len([]rune(box.Text))
	}
	return kit.Flow(0, insert)
}

// option is a line of a drop-down list.
type option struct{ key, label string }

// chooser is a drop-down list. A chosen key that is none of the options shows as it is.
func chooser(chosen string, options []option, changed func(key string)) kit.Object {
	return prompting(lang.L("Choose…"), chosen, options, changed)
}

// prompting is a [chooser] with its own words for while nothing is chosen.
func prompting(prompt, chosen string, options []option, changed func(key string)) kit.Object {
	if chosen != "" && !slices.ContainsFunc(options, func(o option) bool { return o.key == chosen }) {
		options = append(slices.Clip(options), option{chosen, chosen})
	}
	c := kit.NewChooser(prompt, nil, nil)
	for _, o := range options {
		label := o.label
		for n := 2; slices.Contains(c.Options, label); n++ {
			label = fmt.Sprintf("%s (%d)", o.label, n)
		}
		if c.Options = append(c.Options, label); o.key == chosen {
			c.Selected = label
		}
	}
	c.OnChanged = func(string) {
		if key := options[c.SelectedIndex()].key; key != chosen {
			chosen = key
			changed(key)
		}
	}
	return c.Outlined()
}

// choice is a drop-down list for a key, which goes with the option "".
func (f *Forms) choice(label string, at place, options ...option) kit.Object {
	return kit.Field(label, chooser(f.path().Text(at), options, func(key string) {
		f.change(func(p *design.Path) { p.SetText(at, key) })
	}), f.problems(at))
}

// entries returns the roles or the activities as options.
func (f *Forms) entries(section string, except ...string) []option {
	var all []option
	for _, name := range f.path().Names(place{section}) {
		if !slices.Contains(except, name) {
			all = append(all, option{name, f.path().Label(place{section, name})})
		}
	}
	return all
}

// fieldOptions returns the fields outside lists, or those of some types.
func (f *Forms) fieldOptions(types []design.Type) []option {
	var all []option
	for _, leaf := range f.path().Leaves(place{design.Fields}) {
		if types == nil || slices.Contains(types, f.path().Type(leaf)) {
			all = append(all, option{design.Part(leaf), f.path().FullLabel(leaf)})
		}
	}
	return all
}

// The keys of options that stand for no name start with a sign that no name has.
const (
	special  = "\x00"
	newEntry = special + "new"
)

// role is a drop-down list of the roles, which can also make one.
func (f *Forms) role(label string, at place) kit.Object {
	options := append(f.entries(design.Roles), option{newEntry, lang.L("A new role…")})
	return kit.Field(label, chooser(f.path().Text(at), options, func(key string) {
		if key != newEntry {
			f.change(func(p *design.Path) { p.SetText(at, key) })
			return
		}
		f.Renew()
		f.addRole(func(p *design.Path, role place) { p.SetText(at, role.Name()) })
	}), f.problems(at))
}

// tick is a check box.
func tick(label string, set bool, changed func(bool)) kit.Object {
	box := kit.NewSlot()
	box.Set(kit.TickBox(set))
	return kit.NewTile(label, kit.Row(8, box.Box, kit.Label(label, kit.Body)), func() {
		set = !set
		box.Set(kit.TickBox(set))
		changed(set)
	})
}

// flag is a check box for a key.
func (f *Forms) flag(label string, at place) kit.Object {
	return kit.Column(4, tick(label, f.path().Flag(at), func(set bool) {
		f.change(func(p *design.Path) { p.SetFlag(at, set) })
	}), f.problems(at))
}

// ticks is a check box for each name that a list can have.
func (f *Forms) ticks(label string, at place, options []option) kit.Object {
	listed := f.path().Words(at)
	for _, name := range listed {
		if !slices.ContainsFunc(options, func(o option) bool { return o.key == name }) {
			options = append(options, option{name, name})
		}
	}
	var boxes []kit.Object
	for _, o := range options {
		boxes = append(boxes, tick(o.label, slices.Contains(listed, o.key), func(set bool) {
			now := slices.DeleteFunc(slices.Clone(listed), func(name string) bool { return name == o.key })
			if set {
				now = append(now, o.key)
			}
			f.change(func(p *design.Path) { p.SetWords(at, now) })
		}))
	}
	return shown(boxes != nil, func() kit.Object { return kit.Field(label, kit.Flow(2, boxes...), f.problems(at)) })
}

var spanText = regexp.MustCompile(`^(\d*) ?(mo|bd|bus|work|[smhdwy])[a-z ]*$`)

func isSpan(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

// span is a number and a unit of time. It tells changed of both, as a path writes them.
func span(text string, changed func(string)) kit.Object {
	count, unit := text, "d"
	if match := spanText.FindStringSubmatch(strings.ToLower(text)); match != nil {
		if count, unit = match[1], match[2]; unit == "bus" || unit == "work" {
			unit = "bd"
		}
	}
	tell := func() {
		if count = strings.TrimSpace(count); count == "" {
			changed("")
		} else {
			changed(count + unit)
		}
	}
	units := []option{{"m", lang.L("minutes")}, {"h", lang.L("hours")}, {"d", lang.L("days")},
		{"bd", lang.L("working days")}, {"w", lang.L("weeks")}, {"mo", lang.L("months")}, {"y", lang.L("years")}}
	if unit == "s" {
		units = append(units, option{"s", lang.L("seconds")})
	}
	return kit.Row(8,
		kit.Wide(72, filled(kit.NewEntry(""), count, func(typed string) { count = typed; tell() })),
		kit.Grow(chooser(unit, units, func(key string) { unit = key; tell() })))
}

// duration is a [span] for a key that goes when it is empty.
func (f *Forms) duration(label string, at place) kit.Object {
	return kit.Field(label, span(f.path().Text(at), func(text string) {
		f.typed(at, func(p *design.Path) { p.SetText(at, text) })
	}), f.problems(at))
}

// moment chooses between no time, a time from the task's arrival, and a date field.
func (f *Forms) moment(label, none string, at place) kit.Object {
	const afterArrival = special + "span"
	options := []option{{"", none}, {afterArrival, lang.L("Some time after the task arrives")}}
	for _, o := range f.fieldOptions([]design.Type{design.Date}) {
		options = append(options, option{o.key, fmt.Sprintf(lang.L("The date in %s"), o.label)})
	}
	chosen := f.path().Text(at)
	if isSpan(chosen) {
		chosen = afterArrival
	}
	return kit.Field(label, chooser(chosen, options, func(key string) {
		f.change(func(p *design.Path) { p.SetText(at, strings.Replace(key, afterArrival, "2d", 1)) })
	}), shown(chosen == afterArrival, func() kit.Object { return f.duration("", at) }),
		shown(chosen != afterArrival, func() kit.Object { return f.problems(at) }))
}
