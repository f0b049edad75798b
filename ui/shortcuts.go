package ui

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/release"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// keyUse is what some keys do.
type keyUse struct{ keys, does string }

// showShortcuts lists those of the menus, so that none is forgotten, and then the keys that are in no menu.
func (a *App) showShortcuts() {
	if a.canvas().Overlays().Top() != nil {
		return
	}
	group := func(name string, uses []keyUse) kit.Object {
		return when(len(uses) > 0, kit.Column(6, kit.Para(name, kit.Heading), kit.Each(5, uses, func(use keyUse) kit.Object {
			return kit.Row(10, kit.Para(use.does, kit.Body),
				kit.Pad(2, 7, kit.NewPanel(look.Page, look.Outline, 5), kit.Label(use.keys, kit.Small.In(look.Ink))))
		})))
	}
	groups := []kit.Object{group(lang.L("Everywhere"), []keyUse{
		{"Tab, Shift+Tab", lang.L("Next or previous control")},
		{"Enter, Space", lang.L("Press a button, open a choice")},
		{"Esc", lang.L("Close a dialog or a menu")},
		{"Up, Down, Home, End", lang.L("Move through a list")},
		{"Left, Right", lang.L("Move a switch")},
		{"Down", lang.L("In a box: contacts, the calendar or the file chooser")},
		{"Page Up, Page Down", lang.L("Scroll")},
		{"Alt", lang.L("Open the menus")},
		{"F1", lang.L("This list")},
	})}
	for _, menu := range a.window.MainMenu().Items {
		var uses []keyUse
		for _, item := range menu.Items {
			if shortcut, ok := item.Shortcut.(fyne.KeyboardShortcut); ok {
				uses = append(uses, keyUse{keysOf(shortcut), strings.TrimSuffix(item.Label, "…")})
			}
		}
		groups = append(groups, group(menu.Label, uses))
	}
	// The first two groups are about as long as all the others.
	a.dialog(lang.L("Keyboard shortcuts"), nil,
		kit.Grid(340, 32, kit.Column(16, groups[:2]...), kit.Column(16, groups[2:]...))).Widen(860)
}

func keysOf(shortcut fyne.KeyboardShortcut) string {
	keys := "Ctrl+"
	if runtime.GOOS == "darwin" {
		keys = "Cmd+"
	}
	if shortcut.Mod()&fyne.KeyModifierShift != 0 {
		keys += "Shift+"
	}
	names := map[fyne.KeyName]string{fyne.KeyReturn: "Enter", fyne.KeyPageUp: "Page Up", fyne.KeyPageDown: "Page Down"}
	return keys + cmp.Or(names[shortcut.Key()], string(shortcut.Key()))
}

// typedKey gets the keys that no widget wants.
func (a *App) typedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyF1 {
		a.showShortcuts()
	} else {
		kit.WindowKey(a.canvas(), key)
	}
}

func (a *App) copyText() {
	page := kit.Object(a.screen.Box)
	if a.desk != nil {
		page = a.desk.body.Box
	}
	a.fyne.Clipboard().SetContent(kit.Words(a.canvas(), page))
	a.toast.say(lang.L("The text has been copied"))
}

func (a *App) showAbout() {
	person := a.people[0]
	if a.desk != nil {
		person = a.desk.person
	}
	a.dialog(lang.L("About LWE"), nil, a.brand(40),
		kit.Para(lang.L("LWE passes documents from person to person, through the mailboxes that they already have."), kit.Body),
		kit.Prose(fmt.Sprintf(lang.L("Version %s"), release.Version()), kit.Muted),
		kit.Field(lang.L("Your data is kept in"), kit.Well(kit.Prose(person.Engine.Home(), kit.Code))))
}
