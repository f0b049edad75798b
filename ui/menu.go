package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/ui/internal/kit"
)

// menu holds every shortcut, since only a menu's work while a text box has the keyboard.
func (a *App) menu() *fyne.MainMenu {
	item := func(label string, key fyne.KeyName, action func()) *fyne.MenuItem {
		entry := fyne.NewMenuItem(label, func() {
			action()
			a.settle()
		})
		if key != "" {
			entry.Shortcut = &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
		}
		return entry
	}
	free := func() bool { return a.canvas().Overlays().Top() == nil }
	atDesk := func(action func(*desk)) func() {
		return func() {
			switch {
			case !free():
			case a.desk != nil:
				action(a.desk)
			case a.login != nil:
				a.toast.say(lang.L("Sign in first."))
			}
		}
	}
	var places []*fyne.MenuItem
	for _, place := range destinations() {
		places = append(places, item(place.name, place.key, atDesk(func(d *desk) { d.show(place.id) })))
	}
	places = append(places, fyne.NewMenuItemSeparator(),
		item(lang.L("Search"), fyne.KeyF, atDesk((*desk).search)),
		item(lang.L("Back to the list"), fyne.KeyL, atDesk(func(d *desk) { d.page().focus() })),
		item(lang.L("Scroll the page down"), fyne.KeyPageDown, func() { kit.Page(a.canvas(), 1) }),
		item(lang.L("Scroll the page up"), fyne.KeyPageUp, func() { kit.Page(a.canvas(), -1) }))
	copyText, quit := item(lang.L("Copy the page's text"), "", a.copyText), item(lang.L("Quit"), fyne.KeyQ, a.quit)
	copyText.Shortcut = &desktop.CustomShortcut{KeyName: fyne.KeyC, Modifier: fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift}
	quit.IsQuit = true
	return fyne.NewMainMenu(
		fyne.NewMenu(lang.L("File"),
			item(lang.L("Send a document"), fyne.KeyD, atDesk(func(d *desk) { d.show(quickRoutePage) })),
			item(lang.L("New thread"), fyne.KeyN, atDesk(func(d *desk) { d.show(newThreadPage) })),
			item(lang.L("Open a .lwe or .eml file…"), fyne.KeyO, atDesk(func(d *desk) {
				a.chooseFile(d.receive, ".lwe", ".eml")
			})),
			item(lang.L("Faces and protected files"), "", atDesk(func(d *desk) { d.show(facesPage) })),
			item(lang.L("Verify a record…"), "", func() { a.chooseFile(a.verify) }),
			fyne.NewMenuItemSeparator(),
			item(lang.L("Sync now"), fyne.KeyR, atDesk(func(d *desk) { d.engine.Wake() })),
			copyText,
			fyne.NewMenuItemSeparator(),
			item(lang.L("Close the window"), fyne.KeyW, a.closeWindow),
			quit),
		a.editMenu(),
		fyne.NewMenu(lang.L("Go"), places...),
		fyne.NewMenu(lang.L("Task"),
			item(lang.L("Start or finish"), fyne.KeyReturn, a.proceed),
			item(lang.L("Go to the form"), fyne.KeyE, atDesk(func(d *desk) { d.page().edit() })),
			item(lang.L("Select several…"), "", atDesk((*desk).selectTasks)),
			item(lang.L("More…"), fyne.KeyK, atDesk(func(d *desk) { kit.Press(d.body.Box, lang.L("More")) }))),
		fyne.NewMenu(lang.L("Help"),
			item(lang.L("Keyboard shortcuts"), fyne.KeySlash, a.showShortcuts),
			item(lang.L("About LWE"), "", a.showAbout)))
}

// proceed presses the main button of the page. It confirms no dialog, or a key held down would send unseen.
func (a *App) proceed() {
	switch {
	case a.canvas().Overlays().Top() != nil:
	case a.desk != nil:
		a.desk.page().proceed()
	case a.login != nil:
		a.login.main.Tapped(nil)
	}
}
