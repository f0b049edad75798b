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

func (f *Forms) activities() kit.Object {
	p, a := f.path(), place{design.Activities, f.activity}
	add := kit.NewButton(kit.Plain, look.Plus, lang.L("Add an activity…"), func() { f.addActivity(nil) })
	if f.activity == "" {
		return kit.Empty(look.Route, lang.L("No activities yet"), lang.L("An activity is one task for one role."), add)
	}
	which := kit.NewSlot()
	list := func() {
		options := f.entries(design.Activities)
		which.Show(options, func() kit.Object {
			return chooser(f.activity, options, func(name string) { f.Show(place{design.Activities, name}) })
		})
	}
	list()
	f.captions = append(f.captions, list)
	return kit.Column(12, kit.Row(8, kit.Grow(which.Box), add), f.problems(a),
		kit.Card(
			f.text(lang.L("Title"), a.To("title"), kit.NewEntry(design.Spoken(f.activity))),
			f.role(lang.L("Who does it"), a.To("by")),
			shown(f.fansOut(a), func() kit.Object { return f.each(a) }),
			shown(f.gathers(a), func() kit.Object { return f.merger(a) }),
			f.text(lang.L("Instructions"), a.To("instructions"), paragraphs(lang.L("What the holder should do"), 2)),
			shown(p.Has(a.To("subflow")), func() kit.Object {
				return hint(fmt.Sprintf(lang.L("This activity runs the path in the folder %s."), p.Text(a.To("subflow"))))
			})),
		f.exits(a), f.deadline(a), f.view(a), f.further(a),
		kit.Flow(8, kit.NewButton(kit.Danger, look.Bin, lang.L("Delete this activity"), func() {
			if err := f.try(func(p *design.Path) error { return p.RemoveActivity(a.Name()) }); err != nil {
				f.host.Fail(err)
			}
			f.turn()
		})))
}

// fansOut and gathers report whether it is likely that an activity has several tasks, or that ways meet in it. If not,
// the questions about that wait under "More settings".
func (f *Forms) fansOut(a place) bool {
	return f.path().Has(a.To("each")) || f.path().Several(place{design.Roles, f.path().Text(a.To("by"))})
}

func (f *Forms) gathers(a place) bool {
	return f.path().Has(a.To("join")) || a.Name() != f.path().First() && f.path().MayMerge(a.Name())
}

func (f *Forms) each(a place) kit.Object {
	p := f.path()
	options := []option{{"", lang.L("One task")}}
	if p.Several(place{design.Roles, p.Text(a.To("by"))}) {
		options = []option{{"", lang.L("One task, for whoever takes it first")}, {"true", lang.L("A task for each person")}}
	}
	for _, list := range f.fieldOptions([]design.Type{design.List}) {
		options = append(options, option{list.key, fmt.Sprintf(lang.L("A task for each item of %s"), list.label)})
	}
	options = append(options, option{"files/*", lang.L("A task for each file")})
	return f.choice(lang.L("How many tasks"), a.To("each"), options...)
}

func (f *Forms) merger(a place) kit.Object {
	const some = special + "some"
	p, join := f.path(), a.To("join")
	chosen := strings.ToLower(p.Text(join))
	if p.Has(join) && chosen != "all" && chosen != "any" {
		chosen = some
	}
	list := chooser(chosen, []option{
		{"", lang.L("Open a task for each that arrives")}, {"all", lang.L("Wait for all of them")},
		{"any", lang.L("Go on with the first")}, {some, lang.L("Wait for a number of them")},
	}, func(key string) {
		f.change(func(p *design.Path) { p.SetJoin(a, strings.Replace(key, some, "2", 1)) })
	})
	return kit.Field(lang.L("When parallel ways meet here"),
		kit.Row(8, kit.Grow(list), shown(chosen == some, func() kit.Object { return kit.Wide(64, f.word(join, kit.NewEntry(""))) })),
		f.problems(join),
		shown(chosen != "", func() kit.Object {
			otherwise := a.To("else")
			return kit.Column(4, tick(lang.L("Go another way if too few can still come"), p.Has(otherwise), func(set bool) {
				f.change(func(p *design.Path) {
					if p.Remove(otherwise); set {
						p.Lead(otherwise, string(design.End))
					}
				})
			}), shown(p.Has(otherwise), func() kit.Object { return indented(f.route(otherwise, nil)) }))
		}))
}

func (f *Forms) view(a place) kit.Object {
	p := f.path()
	parts := append(f.fieldOptions(nil), option{design.Files, lang.L("Files")})
	for _, pattern := range p.FileParts() {
		parts = append(parts, option{pattern, fmt.Sprintf(lang.L("Files named %s"), strings.TrimPrefix(pattern, "files/"))})
	}
	parts = append(parts, option{design.Comments, lang.L("Comments")})
	rows := kit.Each(4, parts, func(part option) kit.Object {
		options := []string{lang.L("Hidden"), lang.L("Sees"), lang.L("Edits")}
		if !p.Editable(part.key) {
			options = options[:design.Edits]
		}
		access := kit.NewSwitch(int(p.Access(a.Name(), part.key)), func(i int) {
			f.setAccess(a, part.key, design.Access(i))
		}, options...)
		return kit.Row(8, kit.Para(part.label, kit.Body), kit.Wide(200, kit.Flow(0, access)))
	})
	return kit.Section(lang.L("What they see and edit"), link(look.Plus, lang.L("Some files…"), func() {
		f.askName(lang.L("Let them edit some files"), lang.L("Add"), "",
			lang.L("A file's name, in which * stands for anything: order.pdf, or *.xlsx"),
			func(p *design.Path, name string) error {
				if name = strings.TrimPrefix(strings.TrimSpace(name), "files/"); name == "" {
					return design.ErrNoName
				}
				p.ListForEdit(a.Name(), "files/"+name)
				return nil
			})
	}), f.problems(a.To("read"), a.To("hide"), a.To("edit")), rows)
}

func (f *Forms) setAccess(a place, part string, wanted design.Access) {
	if err := f.try(func(p *design.Path) error { return p.SetAccess(a.Name(), part, wanted) }); err != nil {
		f.host.Fail(err)
	}
}

// further holds what few activities need.
func (f *Forms) further(a place) kit.Object {
	toggle := func(glyph look.Glyph, label string) kit.Object {
		return link(glyph, label, func() { f.more = !f.more; f.Renew() })
	}
	if !f.more {
		return kit.Flow(0, toggle(look.Down, lang.L("More settings")))
	}
	p := f.path()
	var later []option
	for _, role := range f.entries(design.Roles, p.Text(a.To("by"))) {
		if filling := p.Filling(place{design.Roles, role.key}); filling != design.Starter && filling != design.Fixed {
			later = append(later, role)
		}
	}
	return kit.Section(lang.L("More settings"), toggle(look.Up, lang.L("Hide")),
		shown(!f.fansOut(a), func() kit.Object { return f.each(a) }),
		shown(!f.gathers(a) && a.Name() != p.First(), func() kit.Object { return f.merger(a) }),
		f.ticks(lang.L("The holder names who is"), a.To("names"), later),
		f.flag(lang.L("The holder may ask others first"), a.To("ask")),
		f.flag(lang.L("Its files open only after a face check"), a.To("protect")),
		f.moment(lang.L("May start"), lang.L("At once"), a.To("not_before")),
		f.text(lang.L("Waits for the signal"), a.To("after"), f.signalBox()),
		f.text(lang.L("When done, raises the signal"), a.To("signal"), f.signalBox()),
		f.ticks(lang.L("When done, cancels"), a.To("cancel"), f.entries(design.Activities, a.Name())),
		f.text(lang.L("Takes turns with activities that have the lock"), a.To("lock"), kit.NewEntry("")),
		shown(f.services() != nil, func() kit.Object {
			return f.choice(lang.L("Service"), a.To("service"), append([]option{{"", lang.L("None")}}, f.services()...)...)
		}),
		f.flag(lang.L("Automatic: nobody has to do anything"), a.To("auto")),
		shown(slices.ContainsFunc(p.Names(a), func(key string) bool { return slices.Contains(keptKeys, key) }),
			func() kit.Object {
				return hint(lang.L("This activity has further settings that were written by hand. They stay as they are."))
			}),
		kit.Flow(0, f.internalName(a), shown(a.Name() != p.First(), func() kit.Object {
			return link(look.Flag, lang.L("Start the thread here"), func() {
				f.change(func(p *design.Path) { p.SetFirst(a.Name()) })
			})
		})))
}

// keptKeys are those of an activity for which there is no form.
var keptKeys = strings.Fields("merge external uses profile with depth recovery split gather concatenate keys")

func (f *Forms) internalName(at place) kit.Object {
	return link("", lang.L("Change the short name…"), func() {
		f.rename(at, at.Name(), lang.L("Conditions, tables and the command line use the short name. "+
			"It changes everywhere in this path."))
	})
}
