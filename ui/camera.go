package ui

import (
	"context"
	"image"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// sitting is a dialog in which the camera is on for as long as some work takes.
type sitting struct {
	title, hint string
	work        func(ctx context.Context, show func(image.Image)) error
	done        func()
	// wayOut, if it is set, is offered once the work has failed.
	wayOutName string
	wayOut     func()
}

func (d *desk) sit(s sitting) {
	a := d.app
	ctx, stop := context.WithCancel(d.ctx)
	picture, others := &canvas.Image{FillMode: canvas.ImageFillContain, ScaleMode: canvas.ImageScaleFastest}, kit.NewSlot()
	picture.SetMinSize(fyne.NewSize(320, 240))
	show := func(frame image.Image) {
		mirror := mirrored(frame)
		a.post(ctx, func() {
			picture.Image = mirror
			picture.Refresh()
		})
	}
	var dialog *kit.Dialog
	var again *kit.Button
	again = kit.NewButton(kit.Primary, "", lang.L("Try again"), func() {
		again.Disable()
		dialog.Complain("")
		fetch(ctx, a, func() (struct{}, error) { return struct{}{}, s.work(ctx, show) }, func(_ struct{}, err error) {
			if err == nil {
				dialog.Close()
				s.done()
				return
			}
			again.Enable()
			// The button says what the engine's last sentence does.
			why, _, _ := strings.Cut(explain(err), " If the camera or the check fails you, ask the thread")
			dialog.Complain(why)
			others.Set(when(s.wayOut != nil, kit.Flow(0, link("", s.wayOutName, func() {
				dialog.Close()
				s.wayOut()
			}))))
		})
	})
	dialog = a.dialog(s.title, again, kit.Para(s.hint, kit.Body),
		kit.Pad(0, 0, kit.NewPanel(look.Neutral.Wash(), look.Clear, 10), kit.Pad(8, 8, picture)), others.Box)
	dialog.OnClosed = func() {
		stop()
		d.refresh()
		a.settle()
	}
	again.Tapped(nil)
}

// mirrored returns a picture as people are used to seeing themselves.
func mirrored(frame image.Image) image.Image {
	b := frame.Bounds()
	mirror := image.NewRGBA(b)
	for y := b.Min.Y; y < b.Max.Y; y++ {
		for x := b.Min.X; x < b.Max.X; x++ {
			mirror.Set(b.Min.X+b.Max.X-1-x, y, frame.At(x, y))
		}
	}
	return mirror
}
