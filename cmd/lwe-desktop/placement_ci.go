//go:build ci

package main

import "fyne.io/fyne/v2"

// placement has nothing to remember under Fyne's software driver.
type placement struct{}

func (placement) show(w fyne.Window, _ fyne.Preferences) { w.Show() }
