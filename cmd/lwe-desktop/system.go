package main

import (
	"fyne.io/fyne/v2"
	tray "fyne.io/fyne/v2/driver/desktop"
)

// system is the desktop around the window.
type system struct {
	*session
	app   fyne.App
	place placement
}

func (s *system) Show(w fyne.Window) { s.place.show(w, s.app.Preferences()) }

func (s *system) SetTray(icon fyne.Resource, menu *fyne.Menu) {
	// The tray's library panics once its connection to the session bus has closed, as on quitting or logging out.
	// That must not keep the app from saving what is being typed.
	defer func() { _ = recover() }()
	if app, ok := s.app.(tray.App); ok && s.mayHaveTray() {
		app.SetSystemTrayMenu(menu)
		app.SetSystemTrayIcon(icon)
	}
}
