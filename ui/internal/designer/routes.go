package designer

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func kindOption(kind design.Kind, label string) option { return option{special + string(kind), label} }

// route is the drop-down list that says where a route leads, with something beside it, and all that its kind needs.
func (f *Forms) route(at place, beside kit.Object) kit.Object {
	p := f.path()
	kind, chosen := p.Kind(at), p.Text(at)
	if kind != design.To {
		chosen = special + string(kind)
	}
	options := append(f.entries(design.Activities), option{newEntry, lang.L("A new activity…")},
		kindOption(design.End, lang.L("The end")),
		kindOption(design.First, lang.L("It depends on a condition")),
		kindOption(design.All, lang.L("Several ways at once")),
		kindOption(design.Any, lang.L("Every way whose condition holds")),
		kindOption(design.Stop, lang.L("Stop the whole thread")),
		kindOption(design.Notify, lang.L("Send a letter")),
		kindOption(design.Await, lang.L("Wait for a signal or a time")),
		kindOption(design.Signal, lang.L("Raise a signal")),
		kindOption(design.Cancel, lang.L("Cancel other activities")),
		kindOption(design.Fail, lang.L("Report a failure")))
	if at[0] == "recovery" {
		options = append(options, option{"retry", lang.L("Try the failed task again")},
			option{"resume", lang.L("Go on after the failed task")})
	}
	list := chooser(chosen, options, func(key string) {
		switch kind, is := strings.CutPrefix(key, special); {
		case key == newEntry:
			f.Renew()
			f.addActivity(at)
		case is:
			f.change(func(p *design.Path) { p.SetKind(at, design.Kind(kind), suggestion(p, at)) })
		default:
			f.change(func(p *design.Path) { p.Lead(at, key) })
		}
	})
	return kit.Column(6, kit.Row(4, kit.Grow(list), beside), f.problems(at), f.particulars(at, kind))
}

// particulars are the inputs of a route or an action of some kind.
func (f *Forms) particulars(at place, kind design.Kind) kit.Object {
	own := at.To(string(kind))
	switch kind {
	case design.End:
		return filled(kit.NewEntry(lang.L("Result, such as approved (optional)")), f.path().Text(own), func(text string) {
			f.typed(at, func(p *design.Path) { p.SetResult(at, text) })
		})
	case design.Stop:
		return f.word(own, kit.NewEntry(lang.L("Result, such as rejected")))
	case design.Fail:
		return f.word(own, kit.NewEntry(lang.L("Name of the failure")))
	case design.Signal:
		return f.word(own, f.signalBox())
	case design.Cancel:
		return f.ticks("", own, f.entries(design.Activities, f.activity))
	case design.Notify:
		return f.letter(at)
	case design.Reassign:
		return f.role("", own)
	case design.Service:
		return f.choice("", own, f.services()...)
	case design.Divert:
		return f.route(own, nil)
	case design.All, design.First, design.Any, design.Await:
		return f.branches(at, kind)
	}
	return nil
}

func (f *Forms) services() []option {
	var all []option
	for _, name := range f.path().Services() {
		all = append(all, option{name, design.Spoken(name)})
	}
	return all
}

func (f *Forms) signalBox() *kit.Entry {
	box := kit.NewEntry(lang.L("Name of the signal, in one word"))
	box.Offer(look.Down, func() { offer(box, f.entries(design.Signals), func(o option) { box.SetText(o.key) }) })
	return box
}

func (f *Forms) letter(at place) kit.Object {
	message := f.word(at.To("message"), paragraphs("", 3))
	body := kit.Field(lang.L("Text"), message, f.withFields(message))
	if template := f.path().Text(at.To("template")); template != "" {
		body = hint(fmt.Sprintf(lang.L("Its text is in the file %s."), template))
	}
	return kit.Column(8, f.role(lang.L("To"), at.To("notify")),
		f.text(lang.L("Subject"), at.To("subject"), kit.NewEntry("")), body)
}

// indented sets objects off with a line at their left.
func indented(objects ...kit.Object) kit.Object {
	return kit.Inset(2, 0, 2, 2, kit.Panes(10, kit.Block(look.Accent.Edge(), 2, 0), kit.Grow(kit.Column(8, objects...))))
}

func (f *Forms) branches(at place, kind design.Kind) kit.Object {
	list, otherwise := kit.Column(8), false
	for i, b := range f.path().Branches(at) {
		remove := tool(look.Cross, lang.L("Remove this way"), func() {
			f.change(func(p *design.Path) { p.RemoveBranch(at, b) })
		})
		switch {
		case kind == design.All:
			list.Add(indented(f.route(b.Route, remove)))
		case kind == design.Await:
			list.Add(indented(kit.Row(4, kit.Line(waitLabel(b.At.Name()), kit.Tag),
				link("", lang.L("Change…"), func() { f.askWait(at, b.At.Name()) }), remove), f.route(b.Route, nil)))
		case b.Guard == nil:
			otherwise = true
			list.Add(indented(kit.Row(4, kit.Line(lang.L("Otherwise"), kit.Tag), remove), f.route(b.Route, nil)))
		default:
			up := shown(i > 0, func() kit.Object {
				return tool(look.Up, lang.L("Test this earlier"), func() { f.change(func(p *design.Path) { p.Move(b.At, -1) }) })
			})
			list.Add(indented(kit.Row(4, kit.Line(lang.L("If"), kit.Tag), up, remove), f.condition(b.Guard, false),
				kit.Field(lang.L("Then"), f.route(b.Route, nil))))
		}
	}
	add := func(label, guard string) kit.Object {
		return link(look.Plus, label, func() { f.change(func(p *design.Path) { p.AddBranch(at, guard) }) })
	}
	switch kind {
	case design.All:
		list.Add(kit.Flow(0, add(lang.L("Add a way"), "")))
	case design.Await:
		list.Add(kit.Flow(0, link(look.Plus, lang.L("Add a signal or a time…"), func() { f.askWait(at, "") })))
	default:
		list.Add(kit.Flow(0, add(lang.L("Add a condition"), suggestion(f.path(), at)),
			shown(!otherwise, func() kit.Object { return add(lang.L("Add an otherwise"), "") })))
	}
	return list
}

func waitLabel(name string) string {
	if isSpan(name) {
		return fmt.Sprintf(lang.L("If nothing comes within %s"), name)
	}
	return fmt.Sprintf(lang.L("On the signal “%s”"), name)
}

func (f *Forms) askWait(route place, old string) {
	name, input, chosen := old, kit.NewSlot(), 0
	show := func(time int) {
		if time == 1 {
			input.Set(span(name, func(text string) { name = text }))
		} else {
			input.Set(filled(f.signalBox(), name, func(text string) { name = design.Slug(text) }))
		}
	}
	if isSpan(old) {
		chosen = 1
	}
	show(chosen)
	f.ask(lang.L("Wait for"), kit.Primary, lang.L("OK"), func(p *design.Path) error { return p.AddWait(route, old, name) },
		nil, kit.Row(0, kit.NewSwitch(chosen, func(i int) { name = ""; show(i) }, lang.L("A signal"), lang.L("A time"))),
		input.Box)
}

// exits is an activity's one route, or its outcomes.
func (f *Forms) exits(a place) kit.Object {
	var parts []kit.Object
	for i, at := range f.path().Exits(a) {
		if len(at) == len(a)+1 {
			parts = append(parts, f.route(at, nil))
			continue
		}
		name := design.Spoken(at.Name())
		parts = append(parts, kit.Column(4, kit.Row(2,
			kit.Line(fmt.Sprintf(lang.L("On “%s”"), name), kit.Tag),
			link("", lang.L("Rename…"), func() { f.rename(at, name, "") }),
			shown(i > 0, func() kit.Object {
				return tool(look.Up, fmt.Sprintf(lang.L("Move %s up"), name), func() {
					f.change(func(p *design.Path) { p.Move(at, -1) })
				})
			}),
			tool(look.Cross, fmt.Sprintf(lang.L("Remove %s"), name), func() {
				f.change(func(p *design.Path) { p.RemoveOutcome(at) })
			})), f.route(at, nil)))
	}
	return kit.Section(lang.L("What happens next"), link(look.Plus, lang.L("Add an outcome…"), func() {
		f.askName(lang.L("Add an outcome"), lang.L("Add"), "",
			lang.L("An outcome is a button that ends the task, such as Approve or Send back. Each leads its own way."),
			func(p *design.Path, name string) error { return p.AddOutcome(a, name) })
	}), append(parts, f.problems(a.To("outcomes")))...)
}
