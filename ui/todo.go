package ui

import (
	"fmt"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// todo is the to-do list, with the chosen task's activity page beside it.
type todo struct {
	browser[lwe.Task]
	order lwe.Order
	// replies leads to the guests' replies that wait, and idle fills the page while no task is chosen.
	replies, idle *kit.Slot
	whenIdle      func() kit.Object
	// selector leads to deciding several tasks at once, if there are several.
	selector *kit.Slot
	// startOnSight is the first task of a thread that the person has just started, which needs no second Start.
	startOnSight string
}

func newTodo(d *desk) *todo {
	t := &todo{order: lwe.ByUrgency, replies: kit.NewSlot(), idle: kit.NewSlot(), selector: kit.NewSlot()}
	// To show a task is to open its document, and a stranger's must do nothing by itself. The demo has no strangers.
	t.byHand = len(d.app.people) == 1
	t.key = func(task lwe.Task) string { return task.ID }
	t.open = func(task lwe.Task) page {
		a := newActivity(d, task)
		if task.ID == t.startOnSight && task.State == lwe.Ready && task.Intermediary == "" {
			t.startOnSight = ""
			a.begin()
		}
		return a
	}
	t.line = func(task lwe.Task) kit.Item {
		now := d.engine.Now()
		item := kit.Item{
			Person: task.From, Glyph: look.Route, Title: titled(task.Title, task.Item), Detail: task.ThreadTitle,
			When:   brief(task.Arrived, now),
			States: taskStates(task, now),
		}
		if task.State == lwe.Blocked {
			item.Note = waits(task.Note)
		}
		return item
	}
	t.nothing = func() kit.Object { return t.idle.Box }
	t.whenIdle = func() kit.Object {
		if len(d.replies) > 0 {
			return sheet(d.replyCards(d.replies))
		}
		if len(t.items) > 0 {
			return kit.Empty(look.Tray, lang.L("Choose a task"),
				lang.L("Click one in the list, or use the arrow keys. Nothing is opened until you do."),
				button(lang.L("Open the first"), t.proceed))
		}
		return kit.Empty(look.Done, lang.L("Nothing to do"),
			lang.L("When someone sends you a document, its task appears here by itself. "+
				"To send one yourself, drop it on this window."),
			button(lang.L("Send a document"), func() { d.show(quickRoutePage) }),
			button(lang.L("Start a thread"), func() { d.show(newThreadPage) }))
	}
	orders := []lwe.Order{lwe.ByUrgency, lwe.ByArrival, lwe.ByThread}
	sorter := kit.NewSwitch(0, func(i int) {
		t.order = orders[i]
		d.refresh()
	}, lang.L("Urgency"), lang.L("Arrival"), lang.L("Thread"))
	t.build(d, lang.L("To do"), t.selector.Box, kit.Column(10, kit.Flow(0, sorter), t.replies.Box))
	t.list.Noted = func(i int) bool { return t.items[i].State == lwe.Blocked && t.items[i].Note != "" }
	return t
}

func (t *todo) refresh() {
	if t.name = lang.L("To do"); len(t.desk.tasks) > 0 {
		t.name += fmt.Sprintf(" (%d)", len(t.desk.tasks))
	}
	t.replies.Show(t.desk.replies, t.desk.replyBanner)
	several := len(t.desk.tasks) > 1
	t.selector.Show(several, func() kit.Object { return when(several, link(look.Done, lang.L("Select…"), t.desk.selectTasks)) })
	t.set(t.desk.tasks)
	t.idle.Show([]any{len(t.desk.tasks) > 0, t.desk.replies}, t.whenIdle)
}

func (t *todo) proceed() {
	if t.chosen == "" && len(t.items) > 0 {
		t.list.Choose(0)
		t.focus()
	} else {
		t.detail.proceed()
	}
}
