package ui

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// tray is what the icon in the tray and its menu show.
type tray struct {
	// summary is the menu's first line, and tasks are the first few.
	summary string
	count   int
	trouble bool
	tasks   []trayTask
}

type trayTask struct{ id, label string }

func (a *App) trayNow() tray {
	const mostTasks = 5
	d := a.desk
	if d == nil {
		return tray{summary: lang.L("Open LWE")}
	}
	now := d.engine.Now()
	t := tray{summary: lang.L("Nothing to do"), count: len(d.tasks) + len(d.replies)}
	if t.count > 0 {
		t.summary = fmt.Sprintf(lang.L("To do: %d"), t.count)
	}
	if overdue := len(filter(d.tasks, func(task lwe.Task) bool { return isOverdue(task, now) })); overdue > 0 {
		t.summary, t.trouble = joined(t.summary, fmt.Sprintf(lang.L("overdue: %d"), overdue)), true
	}
	if d.mailIsStuck() {
		t.summary, t.trouble = joined(t.summary, lang.L("Mail is not getting through")), true
	}
	for _, task := range d.tasks[:min(len(d.tasks), mostTasks)] {
		t.tasks = append(t.tasks, trayTask{task.ID, menuText(taskName(task))})
	}
	return t
}

// menuText doubles the character that the system's menus take for the mark of a shortcut.
func menuText(text string) string {
	text = kit.Clipped(text, 60)
	switch runtime.GOOS {
	case "darwin":
		return text
	case "windows":
		return strings.ReplaceAll(text, "&", "&&")
	}
	return strings.ReplaceAll(text, "_", "__")
}

func (a *App) updateTray() {
	t := a.trayNow()
	if reflect.DeepEqual(t, a.tray) {
		return
	}
	a.tray = t
	item := func(label string, where func(*desk)) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() { a.visit(where) })
	}
	items := []*fyne.MenuItem{item(lang.L("Open LWE"), nil)}
	if a.desk != nil {
		items = append(items, fyne.NewMenuItemSeparator(), item(t.summary, func(d *desk) { d.show(todoPage) }))
		for _, task := range t.tasks {
			items = append(items, item(task.label, func(d *desk) { d.showTask(task.id) }))
		}
		items = append(items, fyne.NewMenuItemSeparator(),
			item(lang.L("Send a document"), func(d *desk) { d.show(quickRoutePage) }),
			fyne.NewMenuItem(lang.L("Sync now"), func() {
				if a.desk != nil {
					a.desk.engine.Wake()
				}
			}))
	}
	items = append(items, fyne.NewMenuItemSeparator(), &fyne.MenuItem{Label: lang.L("Quit"), IsQuit: true, Action: a.quit})
	a.desktop.SetTray(look.TrayIcon(a.fyne.Icon(), t.count, t.trouble), fyne.NewMenu("LWE", items...))
}
