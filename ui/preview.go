package ui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
	"example.org/lwe/ui/internal/preview"
)

// previewLink opens the preview of a file, which write gives it. It is nil for what is neither text nor a picture.
func (a *App) previewLink(name string, write func(io.Writer) error) kit.Object {
	return when(preview.Offered(name), link("", lang.L("Preview"), func() { a.showPreview(name, write) }))
}

func (a *App) showPreview(name string, write func(io.Writer) error) {
	const longestSide = 1600
	body := kit.NewSlot()
	body.Set(kit.Para(lang.L("Reading the file…"), kit.Muted))
	dialog := a.dialog(name, nil, body.Box)
	dialog.Widen(900)
	fetch(a.ctx, a, func() (preview.Content, error) { return preview.Read(name, longestSide, write) },
		func(c preview.Content, err error) {
			switch {
			case err != nil:
				body.Set(kit.Banner(look.Warn, explain(err)))
			case c.Picture != nil:
				body.Set(kit.Column(6, kit.Picture(c.Picture, a.canvas().Size().Height-240, true),
					kit.Para(fmt.Sprintf(lang.L("%d × %d pixels"), c.Size.X, c.Size.Y), kit.Small.Centred())))
			case strings.TrimSpace(c.Text) == "":
				body.Set(kit.Para(lang.L("This file is empty."), kit.Muted))
			default:
				body.Set(kit.Column(8,
					when(c.Cut, kit.Note(look.Info, look.Muted, lang.L("This is the start of the file. Open it in its own program for the rest."))),
					kit.Well(kit.Prose(c.Text, kit.Code))))
			}
		})
}

// fromDisk gives a file to a preview. It follows no link, and waits for no device.
func fromDisk(path string) func(io.Writer) error {
	return func(to io.Writer) error {
		if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
			return errors.New(lang.L("This is not an ordinary file, so it has no preview."))
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(to, file)
		return err
	}
}

// glimpses shows a little of each of a started task's first few files under its name, and follows their edits.
type glimpses map[string]*glimpse

type glimpse struct {
	slot *kit.Slot
	// seen is the state of the file that the slot shows. again says that it may have changed while it was being read.
	seen        fileState
	busy, again bool
}

type fileState struct {
	size    int64
	changed time.Time
}

const mostGlimpses = 6

// of returns the place of a file's glimpse, or nil.
func (all glimpses) of(f lwe.File) kit.Object {
	if g := all[f.Path]; g != nil && f.Change != "removed" && len(f.Clash) == 0 {
		return indented(g.slot.Box)
	}
	return nil
}

func (all glimpses) refresh(ctx context.Context, a *App, files []lwe.File) {
	files = filter(files, func(f lwe.File) bool { return f.Path != "" && f.Change != "removed" && preview.Offered(f.Name) })
	for _, f := range files[:min(len(files), mostGlimpses)] {
		if all[f.Path] == nil {
			all[f.Path] = &glimpse{slot: kit.NewSlot()}
		}
		all[f.Path].refresh(ctx, a, f)
	}
}

func (g *glimpse) refresh(ctx context.Context, a *App, f lwe.File) {
	const longestSide = 480
	if g.again = g.busy; g.busy {
		return
	}
	g.busy = true
	seen, now := g.seen, fileState{}
	fetch(ctx, a, func() (preview.Content, error) {
		info, err := os.Lstat(f.Path)
		if err != nil {
			return preview.Content{}, err
		}
		if now = (fileState{info.Size(), info.ModTime()}); now == seen {
			return preview.Content{}, nil
		}
		return preview.Read(f.Name, longestSide, fromDisk(f.Path))
	}, func(c preview.Content, _ error) { // Preview says why a file has no glimpse.
		if g.busy = false; now != g.seen {
			g.seen = now
			g.slot.Set(glimpseOf(c))
		}
		if g.again {
			g.refresh(ctx, a, f)
		}
	})
}

func glimpseOf(c preview.Content) kit.Object {
	if c.Picture != nil {
		return kit.Picture(c.Picture, 140, false)
	}
	const lines, letters = 4, 1000
	start := []rune(strings.TrimSpace(c.Text))
	written := filter(strings.Split(string(start[:min(len(start), letters)]), "\n"),
		func(line string) bool { return strings.TrimSpace(line) != "" })
	return when(len(written) > 0, kit.Well(kit.Excerpt(strings.Join(written, "\n"), kit.Code.In(look.Muted), lines)))
}
