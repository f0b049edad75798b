package ui

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
)

// Desktop is the system around the window.
type Desktop interface {
	// Show brings the window to the front. The first time, it goes where it was when the app last ran.
	Show(fyne.Window)
	// SetTray puts an icon with a menu into the tray, now or whenever there is one. It is first called before the app runs.
	SetTray(icon fyne.Resource, menu *fyne.Menu)
	// HasTray reports whether the icon can be seen now. It may block.
	HasTray() bool
	// Notify shows a notification, and calls clicked, on any goroutine, if the system reports a click on it. It may block.
	Notify(title, text string, clicked func())
}

// bare is a desktop with nothing but the window.
type bare struct{}

func (bare) Show(w fyne.Window)                { w.Show() }
func (bare) SetTray(fyne.Resource, *fyne.Menu) {}
func (bare) HasTray() bool                     { return false }
func (bare) Notify(string, string, func())     {}

const (
	quitOnCloseKey = "quit on close"
	trayToldKey    = "told of the tray"
)

// Start shows the window or, if hidden is set and there is a tray, only the icon there.
func (a *App) Start(hidden bool) {
	if !hidden {
		a.raise()
		return
	}
	a.hidden = true
	a.jobs.Go(func() {
		// At login, the tray may start after the app.
		tick := time.NewTicker(500 * time.Millisecond)
		defer tick.Stop()
		for range 20 {
			if a.desktop.HasTray() {
				return
			}
			select {
			case <-tick.C:
			case <-a.ctx.Done():
				return
			}
		}
		a.post(a.ctx, a.raise)
	})
}

// Open brings the window to the front, and opens a .lwe or .eml file unless that is "". It is for any goroutine.
func (a *App) Open(file string) {
	a.post(a.ctx, func() {
		switch a.raise(); {
		case file == "":
		case a.desk == nil:
			a.waiting = append(a.waiting, file)
		default:
			a.desk.receive(file)
		}
	})
}

func (a *App) raise() {
	a.hidden = false
	a.desktop.Show(a.window)
}

// visit brings the window to the front, and goes somewhere in it unless a dialog waits for an answer.
func (a *App) visit(where func(*desk)) {
	if a.raise(); where != nil && a.desk != nil && a.canvas().Overlays().Top() == nil {
		where(a.desk)
	}
	a.settle()
}

// closeWindow leaves the app running in the tray, if there is one to bring it back from. Otherwise it quits, as do
// the demo and an app that nobody has logged in to.
func (a *App) closeWindow() {
	preferences := a.fyne.Preferences()
	if a.desk == nil || len(a.people) > 1 || preferences.Bool(quitOnCloseKey) {
		a.quit()
		return
	}
	fetch(a.ctx, a, func() (bool, error) { return a.desktop.HasTray(), nil }, func(tray bool, _ error) {
		if !tray {
			a.quit()
			return
		}
		a.hidden = true
		a.window.Hide()
		if !preferences.Bool(trayToldKey) {
			preferences.SetBool(trayToldKey, true)
			a.notify(lang.L("LWE is still running"),
				lang.L("It goes on fetching and sending. To open or quit it, use its icon in the tray."), nil)
		}
	})
}

// quit goes to the driver, because Fyne's app would first close a window that may never have been made.
func (a *App) quit() { a.fyne.Driver().Quit() }

func (a *App) notify(title, text string, where func(*desk)) {
	a.jobs.Go(func() {
		a.desktop.Notify(title, text, func() { a.post(a.ctx, func() { a.visit(where) }) })
	})
}
