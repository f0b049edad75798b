//go:build !ci

package main

import (
	"image"

	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

const (
	// placeKey holds left, top, width and height in the screen's coordinates, as they are when not maximised.
	placeKey     = "window place"
	maximisedKey = "window maximised"
)

// placement remembers where the window is. Fyne tells neither that nor the size of the screen, so it asks GLFW.
type placement struct{ native *glfw.Window }

func (p *placement) show(w fyne.Window, preferences fyne.Preferences) {
	if p.native != nil {
		if p.native.GetAttrib(glfw.Iconified) == glfw.True {
			p.native.Restore()
		}
		if p.native.GetAttrib(glfw.Visible) == glfw.False {
			w.Show()
		}
		w.RequestFocus()
		return
	}
	w.Show()
	if drawn, ok := w.(interface{ RunWithContext(func()) }); ok {
		drawn.RunWithContext(func() { p.native = glfw.GetCurrentContext() })
	}
	if p.native != nil {
		p.restore(w, preferences)
		p.follow(preferences)
	}
}

func (p *placement) restore(w fyne.Window, preferences fyne.Preferences) {
	var screens []image.Rectangle
	for _, monitor := range glfw.GetMonitors() {
		screens = append(screens, rectangle(monitor.GetWorkarea()))
	}
	wanted, saved := p.bounds(), preferences.IntList(placeKey)
	if len(saved) == 4 {
		wanted = rectangle(saved[0], saved[1], saved[2], saved[3])
	}
	if at := onScreen(wanted, screens); at != p.bounds() {
		scale := w.Canvas().Scale()
		w.Resize(fyne.NewSize(float32(at.Dx())/scale, float32(at.Dy())/scale))
		p.native.SetPos(at.Min.X, at.Min.Y)
	}
	if preferences.Bool(maximisedKey) {
		p.native.Maximize()
	}
}

func (p *placement) bounds() image.Rectangle {
	x, y := p.native.GetPos()
	width, height := p.native.GetSize()
	return rectangle(x, y, width, height)
}

// follow notes every move and change of size, after Fyne has heard of it.
func (p *placement) follow(preferences fyne.Preferences) {
	note := func() {
		if p.native.GetAttrib(glfw.Iconified) == glfw.True || p.native.GetAttrib(glfw.Visible) == glfw.False {
			return
		}
		maximised := p.native.GetAttrib(glfw.Maximized) == glfw.True
		if preferences.SetBool(maximisedKey, maximised); !maximised {
			at := p.bounds()
			preferences.SetIntList(placeKey, []int{at.Min.X, at.Min.Y, at.Dx(), at.Dy()})
		}
	}
	var moved glfw.PosCallback
	var resized glfw.SizeCallback
	moved = p.native.SetPosCallback(func(w *glfw.Window, x, y int) { moved(w, x, y); note() })
	resized = p.native.SetSizeCallback(func(w *glfw.Window, width, height int) { resized(w, width, height); note() })
	p.native.SetMaximizeCallback(func(*glfw.Window, bool) { note() })
}
