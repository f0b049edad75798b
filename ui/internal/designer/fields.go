package designer

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func typeLabel(t design.Type) string {
	if label, known := map[design.Type]string{
		design.Text: lang.L("Text"), design.Number: lang.L("Number"), design.Money: lang.L("Money"),
		design.Date: lang.L("Date"), design.Bool: lang.L("Yes or no"), design.Choice: lang.L("Choice"),
		design.File: lang.L("File"), design.List: lang.L("List"), design.Group: lang.L("Group of fields"),
		design.Serial: lang.L("Serial number"),
	}[t]; known {
		return label
	}
	return string(t)
}

// typeOptions returns the types that a field or an item at a place can have.
func typeOptions(at place) []option {
	var all []option
	for _, t := range design.Types() {
		if t != design.Serial || !slices.Contains(at, "of") {
			all = append(all, option{string(t), typeLabel(t)})
		}
	}
	return all
}

func (f *Forms) fields() kit.Object {
	top := place{design.Fields}
	return kit.Column(8,
		listHead(lang.L("Fields make up the form that travels with the document."), lang.L("Add a field…"), func() {
			f.addField(top, false, nil)
		}), f.problems(top), f.fieldList(top),
		shown(f.path().Names(top) == nil, func() kit.Object {
			return kit.Well(hint(lang.L("There are none yet. Add what the first person fills in, such as an amount or a date.")))
		}))
}

// addField asks for a new field. One that a condition is to test starts as required, or leaving it empty would be a
// way round the condition.
func (f *Forms) addField(in place, required bool, done func(field place)) {
	name, t := kit.NewEntry(lang.L("Such as: Amount")), design.Text
	f.ask(lang.L("Add a field"), kit.Primary, lang.L("Add"), func(p *design.Path) (err error) {
		if f.open, err = p.AddField(in, name.Text, t); err == nil && t != design.Group && t != design.Serial {
			p.SetFlag(f.open.To("required"), required)
		}
		return err
	}, func() {
		if done != nil {
			done(f.open)
		}
	}, kit.Field(lang.L("Label"), name),
		kit.Field(lang.L("Type"), chooser(string(t), typeOptions(in), func(key string) { t = design.Type(key) })),
		tick(lang.L("Must be filled in"), required, func(set bool) { required = set }))
}

func (f *Forms) fieldList(in place) kit.Object {
	return kit.Each(8, f.path().Names(in), func(name string) kit.Object {
		at := in.To(name)
		row := f.fold(at, look.Threads, func() (string, string) { return f.path().Label(at), f.summary(at) },
			func() kit.Object { return f.fieldForm(at) })
		members := f.path().Members(at)
		if members == nil {
			return row
		}
		return kit.Column(6, row, kit.Inset(0, 0, 0, 12, indented(f.fieldList(members),
			kit.Flow(0, link(look.Plus, fmt.Sprintf(lang.L("Add a field to %s…"), f.path().Label(at)), func() {
				f.addField(members, false, nil)
			})))))
	})
}

func (f *Forms) summary(at place) string {
	p := f.path()
	facts := []string{typeLabel(p.Type(at))}
	if p.Flag(at.To("required")) {
		facts = append(facts, lang.L("required"))
	}
	if p.Has(at.To("value")) {
		facts = append(facts, lang.L("worked out"))
	}
	if p.Has(at.To("check")) {
		facts = append(facts, lang.L("checked"))
	}
	return strings.Join(facts, " · ")
}

func (f *Forms) fieldForm(at place) kit.Object {
	p := f.path()
	t, computed := p.Type(at), p.Has(at.To("value"))
	move := func(glyph look.Glyph, label string, by int) kit.Object {
		return link(glyph, label, func() { f.change(func(p *design.Path) { p.Move(at, by) }) })
	}
	simple := !slices.Contains([]design.Type{design.Group, design.List, design.File, design.Serial}, t)
	return kit.Column(10,
		f.text(lang.L("Label"), at.To("label"), kit.NewEntry(design.Spoken(at.Name()))),
		f.shape(lang.L("Type"), at),
		f.text(lang.L("Help"), at.To("help"), kit.NewEntry(lang.L("Shown below the field"))),
		kit.Column(0,
			shown(t != design.Group && t != design.Serial && !computed || p.Has(at.To("required")), func() kit.Object {
				return f.flag(lang.L("Must be filled in"), at.To("required"))
			}),
			shown(t == design.Text, func() kit.Object { return f.flag(lang.L("Several lines"), at.To("multiline")) }),
			shown(t != design.Group && t != design.Serial || p.Has(at.To("check")), func() kit.Object {
				return f.optional(lang.L("Must pass a check"), at.To("check"))
			}),
			shown(simple || computed, func() kit.Object {
				return tick(lang.L("Worked out from other fields"), computed, func(set bool) {
					f.change(func(p *design.Path) { p.SetComputed(at, set) })
				})
			}),
			shown(computed, func() kit.Object { return f.condition(at.To("value"), true) })),
		kit.Flow(0, move(look.Up, lang.L("Up"), -1), move(look.Down, lang.L("Down"), 1), f.internalName(at),
			link(look.Bin, lang.L("Delete"), func() { f.change(func(p *design.Path) { p.RemoveField(at) }) })))
}

// shape is the type of a field or of a list's item, with what that type needs.
func (f *Forms) shape(label string, at place) kit.Object {
	t := f.path().Type(at)
	var more kit.Object
	switch t {
	case design.Choice:
		more = f.lines(lang.L("Choices"), at.To("of"), lang.L("One on each line"))
	case design.List:
		more = f.shape(lang.L("Each item is"), at.To("of"))
	case design.Serial:
		more = kit.Column(4, f.text(lang.L("Format"), at.To("format"), kit.NewEntry("{n}")),
			hint(lang.L("{n} is the count, {n:4} the count with four digits, and {year} the year.")))
	}
	return kit.Column(10, kit.Field(label, chooser(string(t), typeOptions(at), func(key string) {
		f.change(func(p *design.Path) { p.SetType(at, design.Type(key)) })
	})), more)
}
