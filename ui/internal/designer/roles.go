package designer

import (
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// listHead says what a tab is for, beside its button for something new.
func listHead(text, label string, add func()) kit.Object {
	return kit.Row(12, hint(text), kit.NewButton(kit.Plain, look.Plus, label, add))
}

func fillingLabels() []string {
	return []string{
		design.Named: lang.L("Someone named for each thread"), design.Starter: lang.L("Whoever starts the thread"),
		design.Fixed: lang.L("Always the same people"), design.Related: lang.L("From the staff list: such as someone's manager"),
		design.Skilled: lang.L("From the staff list: such as by skill"),
	}
}

func (f *Forms) roles() kit.Object {
	return kit.Column(8,
		listHead(lang.L("A role is a part that someone plays, such as Manager."), lang.L("Add a role…"), func() {
			f.addRole(func(_ *design.Path, role place) { f.open = role })
		}), f.problems(place{design.Roles}),
		kit.Each(8, f.entries(design.Roles), func(role option) kit.Object {
			at := place{design.Roles, role.key}
			return f.fold(at, look.Person, func() (string, string) {
				if people := f.path().Words(at.To("is")); f.path().Filling(at) == design.Fixed && people != nil {
					return role.label, strings.Join(people, ", ")
				}
				return role.label, fillingLabels()[f.path().Filling(at)]
			}, func() kit.Object { return f.roleForm(at) })
		}))
}

func (f *Forms) addRole(then func(*design.Path, place)) {
	f.askName(lang.L("Add a role"), lang.L("Add"), "", lang.L("Such as Manager, or Accounts."),
		func(p *design.Path, name string) error {
			role, err := p.AddRole(name)
			if err == nil {
				then(p, role)
			}
			return err
		})
}

func (f *Forms) roleForm(at place) kit.Object {
	p := f.path()
	filling, label := p.Filling(at), p.Label(at)
	var options []option
	for i, label := range fillingLabels() {
		options = append(options, option{strconv.Itoa(i), label})
	}
	return kit.Column(10,
		kit.Field(lang.L("Who it is"), chooser(strconv.Itoa(int(filling)), options, func(key string) {
			i, _ := strconv.Atoi(key) // it is one of the numbers above
			f.change(func(p *design.Path) { p.SetFilling(at, design.Filling(i)) })
		})),
		f.filling(at, filling),
		shown(filling != design.Starter, func() kit.Object {
			return kit.Column(0,
				shown(filling != design.Fixed, func() kit.Object { return f.flag(lang.L("Several people"), at.To("many")) }),
				f.flag(lang.L("May answer by plain mail, without LWE"), at.To("guest")),
				shown(p.Flag(at.To("guest")) && p.Flag(place{"confidential"}) || p.Has(at.To("unencrypted")), func() kit.Object {
					return f.flag(lang.L("May get that mail unencrypted"), at.To("unencrypted"))
				}))
		}),
		f.ticks(lang.L("Must not be the same person as"), at.To("not"), f.entries(design.Roles, at.Name())),
		kit.Flow(0, link("", lang.L("Rename…"), func() { f.rename(at, label, "") }),
			link(look.Bin, lang.L("Delete"), func() { f.removeRole(at.Name(), label) })))
}

func (f *Forms) filling(at place, filling design.Filling) kit.Object {
	p := f.path()
	switch filling {
	case design.Fixed:
		return kit.Field(lang.L("Addresses"), filled(form.NewPeople(true, f.host.Contacts),
			strings.Join(p.Words(at.To("is")), ", "), func(text string) {
				f.typed(at, func(p *design.Path) { p.SetPeople(at, form.Addresses(text)) })
			}))
	case design.Related:
		return kit.Grid(150, 8, kit.Field(lang.L("Column of the list"), f.word(at.To("as"), kit.NewEntry(""))),
			f.choice(lang.L("For whoever is"), at.To("of"), f.entries(design.Roles, at.Name())...))
	case design.Skilled:
		rows := kit.Column(8)
		for _, column := range p.Names(at.To("with")) {
			value := at.To("with", column)
			rows.Add(kit.Column(2, kit.Row(4, kit.Line(fmt.Sprintf(lang.L("The column “%s” has"), column), kit.Tag),
				link("", lang.L("Another column…"), func() {
					f.askName(lang.L("Column of the list"), lang.L("OK"), column, "",
						func(p *design.Path, name string) error { return p.SetColumn(value, name) })
				})), filled(kit.NewEntry(""), strings.Join(p.Words(value), ", "), func(text string) {
				f.typed(value, func(p *design.Path) { p.SetValues(value, text) })
			})))
		}
		rows.Add(f.text(lang.L("How many people"), at.To("count"), kit.NewEntry("1")))
		return rows
	}
	return nil
}

func (f *Forms) removeRole(role, label string) {
	heirs, heir := f.entries(design.Roles, role), ""
	remove := func(p *design.Path) error { return p.RemoveRole(role, heir) }
	if !f.path().Busy(role) || heirs == nil {
		if err := f.try(remove); err != nil {
			f.host.Fail(err)
		}
		return
	}
	heir = heirs[0].key
	f.ask(fmt.Sprintf(lang.L("Delete %s?"), label), kit.Danger, lang.L("Delete"), remove, nil,
		kit.Field(lang.L("Its activities and letters go to"), chooser(heir, heirs, func(key string) { heir = key })))
}
