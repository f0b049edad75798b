package main

import "image"

func rectangle(x, y, width, height int) image.Rectangle { return image.Rect(x, y, x+width, y+height) }

// onScreen moves and shrinks a window to fit the screen that holds most of it, or else the first: the one that it was
// on may since have been unplugged.
func onScreen(window image.Rectangle, screens []image.Rectangle) image.Rectangle {
	if len(screens) == 0 {
		return window
	}
	shared := func(screen image.Rectangle) int { return screen.Intersect(window).Dx() * screen.Intersect(window).Dy() }
	best := screens[0]
	for _, screen := range screens {
		if shared(screen) > shared(best) {
			best = screen
		}
	}
	if window.In(best) {
		return window
	}
	const titleBar = 32
	best.Min.Y += titleBar
	width, height := min(window.Dx(), best.Dx()), min(window.Dy(), best.Dy())
	return rectangle(max(best.Min.X, min(window.Min.X, best.Max.X-width)),
		max(best.Min.Y, min(window.Min.Y, best.Max.Y-height)), width, height)
}
