package ui

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
	"example.org/lwe/ui/web"
)

// webSettings is the section of the settings that serves the to-do list to browsers.
type webSettings struct {
	desk            *desk
	object          kit.Object
	whom            *kit.Switch
	state, browsers *kit.Slot
	paired          []web.Browser
	reload          func()
}

func newWebSettings(d *desk) *webSettings {
	w := &webSettings{desk: d, state: kit.NewSlot(), browsers: kit.NewSlot()}
	w.whom = kit.NewSwitch(d.app.servingOf(d.engine).mode, w.choose,
		lang.L("Off"), lang.L("This computer"), lang.L("Phones too"))
	w.object = kit.Section(lang.L("In a browser"), nil,
		setting(lang.L("Serve the to-do list"), lang.L("Do your tasks on a phone or tablet while this app is running."), w.whom),
		w.state.Box, w.browsers.Box)
	w.reload = reloader(d.ctx, d.app, always(func() ([]web.Browser, error) { return web.Browsers(d.engine) }), w.show)
	return w
}

func (w *webSettings) choose(mode int) {
	d := w.desk
	d.app.serve(d.engine, mode, func(err error) {
		if w.reload(); err != nil {
			d.app.fail(err)
		}
	})
}

func (w *webSettings) show(paired []web.Browser, err error) {
	d := w.desk
	s := d.app.servingOf(d.engine)
	w.whom.Choose(s.mode)
	w.state.Show(s.url, func() kit.Object {
		about := lang.L("Only browsers on this computer can reach it.")
		if s.mode == servesNetwork {
			about = lang.L("Devices on your network reach it, encrypted. Only those that you pair get in.")
		}
		return when(s.url != "", setting(s.url, about, button(lang.L("Pair a browser…"), w.pair)))
	})
	if w.paired = paired; err != nil {
		w.browsers.Set(kit.Banner(look.Bad, explain(err)))
		return
	}
	w.browsers.Show(paired, func() kit.Object {
		return kit.Each(10, paired, func(b web.Browser) kit.Object {
			return badgeLine(look.Lock, look.Good, b.Name,
				fmt.Sprintf(lang.L("Paired %s · last seen %s"), moment(b.Paired), moment(b.Seen)),
				link("", lang.L("Sign out"), func() {
					d.do(fmt.Sprintf(lang.L("Signed out: %s"), b.Name), func() error {
						_, err := web.Unpair(d.engine, b.ID)
						return err
					})
				}))
		})
	})
}

func (w *webSettings) pair() {
	d := w.desk
	var rows [][]bool
	fetch(d.ctx, d.app, func() (link web.Link, err error) {
		if link, err = web.Pair(d.engine); err == nil {
			rows, err = link.QR()
		}
		return link, err
	}, func(link web.Link, err error) {
		if err != nil {
			d.app.fail(err)
			return
		}
		w.showLink(link, rows)
	})
}

func (w *webSettings) showLink(pairing web.Link, rows [][]bool) {
	app := w.desk.app
	how := lang.L("Scan this with the camera of a phone on the same network.")
	if app.servingOf(w.desk.engine).mode != servesNetwork {
		how = lang.L("This link is for a browser on this computer. For a phone, choose “Phones too” first.")
	}
	var warning kit.Object
	if pairing.Fingerprint != "" {
		warning = kit.Banner(look.Neutral,
			lang.L("The browser will warn of the certificate, which LWE made. Go on only if its SHA-256 fingerprint is:"),
			kit.Prose(pairing.Fingerprint, kit.Code))
	}
	dialog := app.dialog(lang.L("Pair a browser"), nil,
		kit.TopRow(16, qrPicture(rows), kit.Grow(kit.Column(10, kit.Para(how, kit.Body),
			kit.Para(fmt.Sprintf(lang.L("It works once, until %s. Whoever uses it can complete tasks in your name."),
				pairing.Expires.Local().Format(lang.L("15:04"))), kit.Muted),
			kit.Flow(8, button(lang.L("Open it here"), func() { app.openWeb(pairing.URL) }),
				link(look.Copy, lang.L("Copy the link"), func() { app.fyne.Clipboard().SetContent(pairing.URL) }))))),
		kit.Well(kit.Prose(pairing.URL, kit.Code)), warning)
	ctx, stop := context.WithCancel(w.desk.ctx)
	dialog.OnClosed = func() {
		stop()
		app.settle()
	}
	w.awaitBrowser(ctx, dialog, w.paired)
}

// awaitBrowser closes the dialog when a browser has used its link.
func (w *webSettings) awaitBrowser(ctx context.Context, dialog *kit.Dialog, before []web.Browser) {
	app := w.desk.app
	app.after(ctx, 300*time.Millisecond, func() {
		for _, b := range w.paired {
			if !slices.ContainsFunc(before, func(old web.Browser) bool { return old.ID == b.ID }) {
				dialog.Close()
				app.toast.say(fmt.Sprintf(lang.L("Paired: %s"), b.Name))
				return
			}
		}
		w.reload()
		w.awaitBrowser(ctx, dialog, before)
	})
}

// qrPicture is black on white in either theme, as cameras expect.
func qrPicture(rows [][]bool) kit.Object {
	const scale = 5
	picture := image.NewGray(image.Rect(0, 0, len(rows)*scale, len(rows)*scale))
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if !rows[y/scale][x/scale] {
				picture.SetGray(x, y, color.Gray{Y: 255})
			}
		}
	}
	shown := canvas.NewImageFromImage(picture)
	shown.ScaleMode, shown.FillMode = canvas.ImageScalePixels, canvas.ImageFillContain
	shown.SetMinSize(fyne.NewSquareSize(float32(picture.Rect.Dx())))
	return shown
}
