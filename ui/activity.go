package ui

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// activity is the page on which a task is read, started, worked on and completed.
type activity struct {
	plain
	desk   *desk
	ctx    context.Context
	stop   context.CancelFunc
	id     string
	task   lwe.TaskPage
	reload func()
	// starting lasts from the press of Start until the form is there; finishing, from an outcome's until its dialog.
	starting, finishing bool

	head, alerts, brief, components, news *kit.Slot
	fields, files, closing, routes        *kit.Slot
	standing, timers, footer              *kit.Slot
	services, contract                    *kit.Slot
	start, more                           *kit.Button
	outcomes                              []*kit.Button

	// draft is nil until the task has started.
	draft    *draft
	preview  func()
	glimpses glimpses
	// unsettled shows the first file that keeps the task from being completed.
	unsettled kit.Object
}

func newActivity(d *desk, task lwe.Task) *activity {
	a := &activity{desk: d, id: task.ID, task: lwe.TaskPage{Task: task}, glimpses: glimpses{}}
	a.ctx, a.stop = context.WithCancel(d.ctx)
	var boxes []kit.Object
	for _, slot := range []**kit.Slot{
		&a.head, &a.alerts, &a.standing, &a.services, &a.brief, &a.components, &a.news, &a.fields, &a.files, &a.closing, &a.timers,
		&a.routes, &a.contract,
	} {
		*slot = kit.NewSlot()
		boxes = append(boxes, (*slot).Box)
	}
	boxes = slices.Insert(boxes, 1, d.effortNote(a.ctx, task.ID))
	a.footer, a.start = kit.NewSlot(), kit.NewButton(kit.Primary, look.Play, lang.L("Start"), func() { a.askPermission(a.begin) })
	a.more = link(look.Down, lang.L("More"), a.showMore)
	a.object = withFooter(sheet(boxes...), a.footer.Box)
	a.reload = reloader(a.ctx, d.app, always(func() (lwe.TaskPage, error) { return d.engine.Task(a.id) }), a.loaded)
	a.preview = reloader(a.ctx, d.app, a.previewAll, a.showRoutes)
	a.showHead()
	return a
}

func (a *activity) refresh() { a.reload() }

func (a *activity) close() {
	if a.draft != nil {
		a.draft.flush()
	}
	a.stop()
}

func (a *activity) loaded(task lwe.TaskPage, err error) {
	if err != nil {
		a.alerts.Set(kit.Banner(look.Bad, explain(err)))
		return
	}
	a.task, a.name = task, fmt.Sprintf("%s (%s)", task.Title, taskStatus(task.Task).Text)
	a.showHead()
	a.alerts.Show(task.Warnings, func() kit.Object { return warnings(task.Warnings) })
	a.brief.Show(task.Instructions, func() kit.Object { return kit.Prose(task.Instructions, kit.Body) })
	a.showComponents()
	a.showNews()
	a.showStanding()
	a.showServices()
	a.timers.Show(task.Timers, func() kit.Object { return timers(task.Timers) })
	if a.draft != nil && task.State == lwe.Ready {
		a.dropDraft()
	}
	switch {
	case a.draft != nil:
	case task.State == lwe.Started:
		a.draft = newDraft(a)
	default:
		filled := filter(task.Entries, func(e patterns.Entry) bool { return !e.Value.IsEmpty() })
		a.fields.Show(filled, func() kit.Object { return kit.Section(lang.L("Details"), nil, form.Show(filled)) })
	}
	if a.draft != nil {
		a.draft.watch(task.Folder)
	}
	a.showFiles()
	a.showFooter()
	a.preview()
	if a.starting && a.draft != nil {
		a.starting = false
		a.edit()
	}
}

// dropDraft takes the inputs away from a task that is no longer started, as after a release.
func (a *activity) dropDraft() {
	a.draft.stop()
	a.draft = nil
	a.fields.Set(nil)
	a.closing.Set(nil)
}

func (a *activity) showHead() {
	t, d := a.task, a.desk
	states := taskStates(t.Task, d.engine.Now())
	a.head.Show([]any{t.Task, t.Origin, states}, func() kit.Object {
		from := ""
		if t.From != "" {
			from = fmt.Sprintf(lang.L("From %s"), d.who(t.From))
		}
		return kit.Column(8,
			kit.TopRow(8, kit.Grow(heading(t.ThreadTitle, titled(t.Title, t.Item))),
				link(look.Threads, lang.L("History"), func() { d.showThread(t.Thread) }), a.more),
			kit.Flow(8, append(kit.Chips(states...),
				kit.Label(joined(from, moment(t.Arrived)), kit.Small))...),
			originNote(t.Origin))
	})
}

func (a *activity) showComponents() {
	t, d := a.task, a.desk
	a.components.Show([]any{t.Components, t.Have, t.Need, t.State == lwe.Started}, func() kit.Object {
		if t.State != lwe.Waiting && len(t.Components) < 2 {
			return nil
		}
		count := kit.Label(fmt.Sprintf(lang.L("%d of %d have arrived"), t.Have, t.Need), kit.Small)
		return kit.Section(lang.L("Components"), count, kit.Meter(t.Have, t.Need),
			kit.Each(8, t.Components, func(c lwe.Component) kit.Object {
				state := kit.Status{Text: lang.L("Still owed"), Tone: look.Warn}
				if c.Here {
					state = kit.Status{Text: lang.L("Arrived"), Tone: look.Good}
				} else if !c.At.IsZero() {
					state = kit.Status{Text: lang.L("On its way"), Tone: look.Accent}
				}
				return personLine(c.From, joined(c.What, spoken(c.Outcome)), joined(d.who(c.From), moment(c.At)),
					kit.Chip(state))
			}))
	})
}

func (a *activity) showNews() {
	t, d := a.task, a.desk
	a.news.Show([]any{t.Changes, t.Comments}, func() kit.Object {
		comments := kit.Each(12, t.Comments, func(c lwe.Comment) kit.Object {
			return kit.TopRow(10, kit.Avatar(c.By, 32), kit.Grow(kit.Column(0,
				kit.Line(joined(sentence(d.who(c.By)), moment(c.At)), kit.Small), kit.Prose(c.Text, kit.Body))))
		})
		return kit.Column(14, kit.Section(lang.L("Changed by others since you got it"), nil, d.changes(t.Changes)),
			kit.Section(lang.L("Comments"), nil, comments))
	})
}

func (a *activity) showFooter() {
	t := a.task
	if t.State == lwe.Started {
		a.footer.Show([]any{t.Outcomes, t.Suggested, t.MayAsk}, a.outcomeBar)
		return
	}
	hint := advice(t.Note)
	switch {
	case t.Job != "":
		hint = lang.L("The task comes back by itself when a contractor has returned it.")
	case t.State == lwe.Blocked:
		hint = lang.L("Start wakes by itself when the task is no longer blocked.")
	case hint != "":
	case t.State == lwe.Ready:
		hint = lang.L("Everything is here. Start to open the files and the form.")
	case t.State == lwe.Waiting:
		hint = lang.L("Start wakes when every component has arrived.")
	}
	a.start.SetEnabled(t.State == lwe.Ready && !a.starting)
	a.footer.Show(hint, func() kit.Object { return kit.Row(16, kit.Para(hint, kit.Small), a.start) })
}

func (a *activity) begin() {
	if a.checksFace() {
		return
	}
	a.starting = true
	a.start.Disable()
	d, ctx := a.desk, a.attended(a.desk.ctx)
	fetch(d.ctx, d.app, func() (lwe.TaskPage, error) {
		defer d.app.progress(lang.L("Getting the task ready…")).end()
		return d.engine.Start(ctx, a.id)
	},
		func(started lwe.TaskPage, err error) {
			if err != nil || started.Job != "" { // A task that has gone to a contractor gets no form.
				a.starting = false
			}
			if err != nil {
				d.app.fail(err)
			}
			d.refresh()
		})
}

// edit goes to the first input, or to the buttons if the form has none.
func (a *activity) edit() {
	switch {
	case a.draft != nil && a.draft.form.Editable():
		kit.FocusFirst(a.fields.Box)
	case a.draft != nil && len(a.task.Roles) > 0:
		kit.FocusFirst(a.closing.Box)
	default:
		kit.FocusFirst(a.footer.Box)
	}
}

func (a *activity) proceed() {
	switch {
	case a.task.State != lwe.Started:
		if a.name != "" {
			a.start.Tapped(nil)
		}
	case len(a.outcomes) == 1:
		a.outcomes[0].Tapped(nil)
	default:
		kit.FocusFirst(a.footer.Box)
	}
}
