//go:build windows || darwin

package main

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
)

// session is a desktop that always has a tray, and whose notifications Fyne shows.
type session struct{ app fyne.App }

func newSession(app fyne.App) *session { return &session{app} }

func (*session) mayHaveTray() bool { return true }
func (*session) HasTray() bool     { return true }

// inert replaces what means something inside a string of PowerShell, where Fyne puts a notification's text on Windows.
// Fyne escapes only the backtick and the straight quotation mark.
var inert = strings.NewReplacer("$", "＄", "“", "'", "”", "'", "„", "'", "\n", " · ")

func (s *session) Notify(title, text string, _ func()) {
	if runtime.GOOS == "windows" {
		title, text = inert.Replace(title), inert.Replace(text)
	}
	s.app.SendNotification(fyne.NewNotification(title, text))
}
