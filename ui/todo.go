package ui

import (
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// todo is the to-do list, with the chosen task's activity page beside it.
type todo struct {
	browser[lwe.Task]
	order lwe.Order
	// startOnSight is the first task of a thread that the person has just started, which needs no second Start.
	startOnSight string
}

func newTodo(d *desk) *todo {
	t := &todo{order: lwe.ByUrgency}
	t.key = func(task lwe.Task) string { return task.ID }
	t.open = func(task lwe.Task) page {
		a := newActivity(d, task)
		if task.ID == t.startOnSight && task.State == lwe.Ready {
			t.startOnSight = ""
			a.begin()
		}
		return a
	}
	t.line = func(task lwe.Task) kit.Item {
		now := d.engine.Now()
		return kit.Item{
			Person: task.From, Glyph: look.Route, Title: titled(task.Title, task.Item), Detail: task.ThreadTitle,
			When: brief(task.Arrived, now), States: []kit.Status{taskStatus(task), dueStatus(task.Due, now)},
		}
	}
	t.nothing = func() kit.Object {
		return kit.Empty(look.Done, lang.L("Nothing to do"),
			lang.L("When someone sends you a document, its task appears here by itself. You can also start a thread."),
			button(lang.L("Start a thread"), func() { d.show(newThreadPage) }))
	}
	orders := []lwe.Order{lwe.ByUrgency, lwe.ByArrival, lwe.ByThread}
	sorter := kit.NewSwitch(0, func(i int) {
		t.order = orders[i]
		d.refresh()
	}, lang.L("Urgency"), lang.L("Arrival"), lang.L("Thread"))
	t.build(d, lang.L("To do"), nil, kit.Flow(0, sorter))
	return t
}

func (t *todo) refresh() { t.set(t.desk.tasks) }
