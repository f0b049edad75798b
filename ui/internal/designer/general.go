package designer

import (
	"fmt"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func (f *Forms) files() kit.Object {
	return kit.Column(8,
		listHead(lang.L("Every thread starts with these files, such as a blank form."), lang.L("Add a file…"), f.host.AddFile),
		f.problems(place{design.Files}),
		kit.Each(8, f.design.Files(), func(name string) kit.Object {
			return kit.Pad(8, 10, kit.NewPanel(look.Surface, look.Rule, 10), kit.Row(10,
				kit.Badge(look.File, look.Neutral, 30), kit.Para(name, kit.Body),
				tool(look.Cross, fmt.Sprintf(lang.L("Remove %s"), name), func() { f.host.RemoveFile(name) })))
		}),
		kit.Well(hint(lang.L("Drop files on this window to add them."))))
}

func (f *Forms) general() kit.Object {
	p, title := f.path(), kit.NewEntry(lang.L("The path's name"))
	roles := func(none string) []option { return append([]option{{"", none}}, f.entries(design.Roles)...) }
	return kit.Column(12, f.problems(place{"extends"}, place{"start"}),
		kit.Card(
			kit.Field(lang.L("Name"), f.word(place{"name"}, kit.NewEntry("")), f.problems(place{"name"})),
			f.text(lang.L("What it is for"), place{"description"}, paragraphs("", 2)),
			kit.Column(2, f.text(lang.L("Title of each thread"), place{"title"}, title), f.withFields(title)),
			shown(p.Has(place{"extends"}), func() kit.Object {
				return hint(fmt.Sprintf(lang.L("This path builds on the one in %s. Only the differences are saved here."),
					p.Text(place{"extends"})))
			})),
		kit.Section(lang.L("Supervision"), nil,
			kit.Grid(150, 8, f.choice(lang.L("Owner"), place{"owner"}, roles(lang.L("Whoever starts it"))...),
				f.choice(lang.L("Deputy"), place{"deputy"}, roles(lang.L("Nobody"))...)),
			f.flag(lang.L("Confidential: never sent unencrypted"), place{"confidential"}),
			f.duration(lang.L("Purge the content this long after the end (optional)"), place{"retain"})),
		kit.Section(lang.L("Calendar"), nil,
			f.text(lang.L("Time zone"), place{"timezone"}, kit.NewEntry(lang.L("Such as Europe/Warsaw"))),
			f.lines(lang.L("Holidays"), place{"holidays"}, lang.L("One on each line, such as 2027-01-01")),
			f.problems(place{"holidays"})),
		f.declared(lang.L("Signals that people raise"), lang.L("News from outside, such as “won” or “paid”, for which a thread can wait."),
			lang.L("Add a signal"), design.Signals, (*design.Path).AddSignal, func(at place) kit.Object {
				return f.ticks(lang.L("Who may raise it"), at.To("by"), f.entries(design.Roles))
			}),
		f.declared(lang.L("If something fails"), lang.L("Where the document goes when someone reports a failure, such as “withdrawn”."),
			lang.L("Add a failure"), "recovery", (*design.Path).AddRecovery, f.recovery))
}

// declared is a section that lists the signals or the failures, each with its form.
func (f *Forms) declared(heading, about, title, section string, add func(*design.Path, string) (place, error),
	form func(place) kit.Object) kit.Object {
	return kit.Section(heading, link(look.Plus, lang.L("Add…"), func() {
		f.askName(title, lang.L("Add"), "", about, func(p *design.Path, name string) error {
			_, err := add(p, name)
			return err
		})
	}), hint(about), kit.Each(8, f.path().Names(place{section}), func(name string) kit.Object {
		at := place{section, name}
		return indented(kit.Row(4, kit.Line(name, kit.Strong),
			tool(look.Cross, fmt.Sprintf(lang.L("Remove %s"), name), func() { f.change(func(p *design.Path) { p.Remove(at) }) })),
			f.problems(at), form(at))
	}))
}

func (f *Forms) recovery(failure place) kit.Object {
	list := kit.Column(8)
	routes, after := f.path().Recoveries(failure)
	for i, route := range routes {
		label := lang.L("Then")
		if after[i] != "" {
			label = fmt.Sprintf(lang.L("Once “%s” is done"), f.path().Label(place{design.Activities, after[i]}))
		}
		list.Add(kit.Field(label, f.route(route, nil)))
	}
	return list
}
