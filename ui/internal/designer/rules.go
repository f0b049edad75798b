package designer

import (
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func (f *Forms) deadline(a place) kit.Object {
	parts := []kit.Object{f.moment(lang.L("Deadline"), lang.L("None"), a.To("due"))}
	for _, rule := range f.path().Items(a.To("rules")) {
		parts = append(parts, f.rule(rule))
	}
	return kit.Section(lang.L("Deadline and rules"), link(look.Plus, lang.L("Add a rule"), func() {
		f.change(func(p *design.Path) { p.AddRule(a) })
	}), parts...)
}

func (f *Forms) rule(at place) kit.Object {
	p := f.path()
	parts := []kit.Object{
		kit.Row(4, kit.Line(lang.L("When"), kit.Tag),
			tool(look.Cross, lang.L("Remove this rule"), func() { f.change(func(p *design.Path) { p.Remove(at) }) })),
		f.event(at), f.problems(at), kit.Line(lang.L("Do this"), kit.Tag),
	}
	for _, action := range p.Items(at.To("do")) {
		parts = append(parts, f.action(action))
	}
	if strings.HasPrefix(p.Event(at).Kind, "due") || p.Has(at.To("every")) {
		parts = append(parts, f.duration(lang.L("Repeat every (optional)"), at.To("every")))
	}
	return indented(append(parts, f.optional(lang.L("Only if a condition holds"), at.To("if")))...)
}

// optional is a check box, and while it is ticked a condition.
func (f *Forms) optional(label string, at place) kit.Object {
	has := f.path().Has(at)
	return kit.Column(4, tick(label, has, func(set bool) {
		f.change(func(p *design.Path) {
			if p.Remove(at); set {
				p.Fill(at, suggestion(p, at))
			}
		})
	}), shown(has, func() kit.Object { return f.condition(at, false) }))
}

func (f *Forms) event(rule place) kit.Object {
	e := f.path().Event(rule)
	list := chooser(e.Kind, []option{
		{"due-", lang.L("Some time before the deadline")}, {"due", lang.L("The deadline comes")},
		{"due+", lang.L("Some time after the deadline")}, {"arrived", lang.L("The task arrives")},
		{"started", lang.L("The task is started")}, {"done", lang.L("The task is done")},
		{"signal", lang.L("A signal is raised")}, {"changed", lang.L("Another branch changes a field")},
	}, func(kind string) {
		next := design.Event{Kind: kind}
		if kind == "due-" || kind == "due+" {
			next.Of = "1d"
		}
		f.change(func(p *design.Path) { p.SetEvent(rule, next) })
	})
	of := func(text string) {
		f.typed(rule.To("when"), func(p *design.Path) { p.SetEvent(rule, design.Event{Kind: e.Kind, Of: text}) })
	}
	var detail kit.Object
	switch e.Kind {
	case "due-", "due+":
		detail = span(e.Of, of)
	case "signal":
		detail = filled(f.signalBox(), e.Of, of)
	case "changed":
		detail = chooser(e.Of, append(f.fieldOptions(nil), option{design.Files, lang.L("Files")}), of)
	}
	return kit.Column(6, list, detail)
}

func (f *Forms) action(at place) kit.Object {
	kind := f.path().Action(at)
	options := []option{
		{string(design.Remind), lang.L("Remind the holder")}, {string(design.Notify), lang.L("Send a letter")},
		{string(design.Reassign), lang.L("Give the task to another role")},
		{string(design.Divert), lang.L("Close the task and go on")}, {string(design.Signal), lang.L("Raise a signal")},
		{string(design.Fail), lang.L("Report a failure")},
	}
	if f.services() != nil {
		options = append(options, option{string(design.Service), lang.L("Run a service")})
	}
	return kit.Column(6, chooser(string(kind), options, func(key string) {
		f.change(func(p *design.Path) { p.SetAction(at, design.Kind(key)) })
	}), f.particulars(at, kind))
}
