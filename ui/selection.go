package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// selection is the page on which one ticks tasks, and decides them together.
type selection struct {
	plain
	desk *desk
	// tasks are those that can be worked on, and shown those of them that have the chosen title.
	tasks, shown []lwe.TaskPage
	only         string
	ticked       map[string]bool

	list                *kit.Rows
	kinds, body, footer *kit.Slot
	reload              func()
}

// selectTasks opens the page afresh.
func (d *desk) selectTasks() {
	s := &selection{desk: d, ticked: map[string]bool{}, kinds: kit.NewSlot(), body: kit.NewSlot(), footer: kit.NewSlot()}
	s.list = kit.NewRows(58, func() int { return len(s.shown) }, s.line, tickedLine.object, func(i int) {
		s.ticked[s.shown[i].ID] = !s.ticked[s.shown[i].ID]
		s.showFooter()
	})
	s.reload = reloader(d.ctx, d.app, func() func() ([]lwe.TaskPage, error) {
		ids := taskIDs(filter(d.tasks, func(t lwe.Task) bool { return t.State == lwe.Ready || t.State == lwe.Started }))
		return func() ([]lwe.TaskPage, error) { return d.engine.Glance(ids) }
	}, func(tasks []lwe.TaskPage, err error) {
		if err != nil {
			s.body.Set(sheet(kit.Banner(look.Bad, explain(err))))
			return
		}
		s.tasks = tasks
		s.show()
	})
	s.name = lang.L("Select tasks")
	s.object = listPage(kit.Column(8,
		kit.Row(0, link(look.Back, lang.L("Back to the to-do list"), func() { d.show(todoPage) })),
		kit.Row(8, kit.Line(s.name, kit.Title), s.kinds.Box,
			button(lang.L("Select all"), func() { s.tickAll(true) }), button(lang.L("Select none"), func() { s.tickAll(false) }))),
		s.body.Box, s.footer.Box)
	s.showFooter()
	d.pages[selectionPage] = s
	d.show(selectionPage)
}

// listPage is a page that a list fills, between a head and a bar with the main buttons.
func listPage(head, body, footer kit.Object) kit.Object {
	return kit.Column(0, kit.Inset(12, 24, 12, 24, head), kit.Rule(), kit.Grow(kit.Fill(look.Surface), body), kit.Rule(),
		kit.Pad(12, 24, kit.Fill(look.Surface), footer))
}

func taskIDs(tasks []lwe.Task) []string {
	ids := make([]string, len(tasks))
	for i, task := range tasks {
		ids[i] = task.ID
	}
	return ids
}

func (s *selection) refresh() { s.reload() }
func (s *selection) focus()   { kit.FocusFirst(s.body.Box) }
func (s *selection) proceed() { kit.FocusFirst(s.footer.Box) }

func (s *selection) show() {
	titles := []string{""}
	for _, task := range s.tasks {
		if !slices.Contains(titles, task.Title) {
			titles = append(titles, task.Title)
		}
	}
	if !slices.Contains(titles, s.only) {
		s.only = ""
	}
	s.kinds.Show(titles, func() kit.Object { return when(len(titles) > 2, s.chooser(titles)) })
	first := s.shown == nil
	s.shown = filter(s.tasks, func(t lwe.TaskPage) bool { return s.only == "" || t.Title == s.only })
	s.body.Show(len(s.shown) > 0, func() kit.Object {
		if len(s.shown) > 0 {
			return kit.Pad(2, 12, s.list)
		}
		return kit.Empty(look.Done, lang.L("No task is ready"), lang.L("Tasks that wait or are blocked stay on the to-do list."),
			button(lang.L("To do"), func() { s.desk.show(todoPage) }))
	})
	s.list.Refresh()
	s.showFooter()
	if first && s.desk.page() == page(s) && kit.TopDialog(s.desk.app.canvas()) == nil {
		s.focus()
	}
}

func (s *selection) chooser(titles []string) kit.Object {
	kinds := newPicker(titles, slices.Index(titles, s.only), func(title string) string {
		if title == "" {
			return lang.L("Every kind of task")
		}
		return title
	})
	kinds.OnChanged = func(string) {
		s.only = kinds.picked()
		s.show()
		s.desk.app.settle()
	}
	return kit.Wide(220, kinds.Outlined())
}

func (s *selection) tickAll(ticked bool) {
	for _, task := range s.shown {
		s.ticked[task.ID] = ticked
	}
	s.list.Refresh()
	s.showFooter()
}

// chosen leaves out what is ticked but out of sight.
func (s *selection) chosen() []lwe.TaskPage {
	return filter(s.shown, func(t lwe.TaskPage) bool { return s.ticked[t.ID] })
}

type tickedLine struct {
	ticked        bool
	title, detail string
	states        []kit.Status
}

func (s *selection) line(i int) tickedLine {
	task := s.shown[i]
	details := []string{task.From}
	for _, entry := range task.Entries {
		if !entry.Value.IsEmpty() {
			details = append(details, entry.Label+": "+form.Brief(entry))
		}
	}
	for _, file := range task.Files {
		details = append(details, file.Name)
	}
	line := tickedLine{s.ticked[task.ID], joined(task.ThreadTitle, titled(task.Title, task.Item)), joined(details...),
		[]kit.Status{dueStatus(task.Due, s.desk.engine.Now())}}
	if n := len(task.Warnings); n > 0 {
		line.states = append(line.states, kit.Status{Text: fmt.Sprintf(lang.L("Warnings: %d"), n), Tone: look.Warn})
	}
	return line
}

func (l tickedLine) object() kit.Object {
	return kit.Pad(8, 12, kit.Row(12, append([]kit.Object{kit.TickBox(l.ticked),
		kit.Grow(kit.Column(1, kit.Line(l.title, kit.Strong), kit.Line(l.detail, kit.Small)))}, kit.Chips(l.states...)...)...))
}

// showFooter offers the outcomes that all the ticked tasks have.
func (s *selection) showFooter() {
	chosen := s.chosen()
	var shared []string
	for i, task := range chosen {
		outcomes := task.Outcomes
		if len(outcomes) == 0 {
			outcomes = []string{""}
		}
		if i == 0 {
			shared = outcomes
		}
		shared = filter(shared, func(outcome string) bool { return slices.Contains(outcomes, outcome) })
	}
	text := fmt.Sprintf(lang.L("Selected: %d of %d"), len(chosen), len(s.shown))
	switch {
	case len(chosen) == 0:
		text = lang.L("Tick the tasks to decide together, with a click or Space.")
	case len(shared) == 0:
		text = lang.L("These tasks have no outcome in common. Select tasks of one kind.")
	}
	s.footer.Show([]any{text, shared}, func() kit.Object {
		var buttons []kit.Object
		for i, outcome := range shared {
			kind := kit.Plain
			if i == 0 {
				kind = kit.Primary
			}
			buttons = append(buttons, kit.NewButton(kind, "", outcomeName(outcome), func() { s.decide(outcome) }))
		}
		return kit.Row(12, kit.Block(look.Clear, 0, 36), kit.Label(text, kit.Muted), kit.Grow(kit.EndFlow(8, buttons...)))
	})
}

func (s *selection) decide(outcome string) {
	d, chosen := s.desk, s.chosen()
	var ids []string
	for _, task := range chosen {
		ids = append(ids, task.ID)
	}
	var results []lwe.Result
	comment := kit.NewEntry(lang.L("Optional"))
	submits(comment, d.askCounted(question{
		title: fmt.Sprintf(lang.L("Selected tasks (%d): %s?"), len(ids), outcomeName(outcome)), verb: lang.L("Send"),
		body: []kit.Object{
			kit.Para(lang.L("Each is completed as it stands, and goes on its way. One that cannot be stays on your list."), kit.Body),
			sharedWarnings(chosen), kit.Field(lang.L("Your comment, on each of them"), comment),
		},
		done: func() { d.showResults(lang.L("Done: %d of %d"), results) },
	}, func() counted {
		text := comment.Text
		return func(ctx context.Context, report func(int, int)) error {
			results = d.engine.DoneAll(ctx, ids, outcome, text, report)
			return nil
		}
	}))
}

// sharedWarnings shows each warning once, with the threads that have it.
func sharedWarnings(tasks []lwe.TaskPage) kit.Object {
	var texts []string
	titles := map[string][]string{}
	for _, task := range tasks {
		all := slices.Clone(task.Warnings)
		if !task.Origin.Known && !task.Origin.Own {
			all = append(all, task.Origin.Text)
		}
		for _, text := range all {
			if titles[text] = append(titles[text], task.ThreadTitle); len(titles[text]) == 1 {
				texts = append(texts, text)
			}
		}
	}
	return kit.Each(8, texts, func(text string) kit.Object {
		return kit.Banner(look.Warn, advice(text),
			kit.Excerpt(fmt.Sprintf(lang.L("In %d of them: %s"), len(titles[text]), strings.Join(titles[text], ", ")), kit.Small, 2))
	})
}
