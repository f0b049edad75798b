package ui

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func (d *desk) dropped(paths []string) {
	if d.page().drop(paths) {
		return
	}
	packages := filter(paths, isPackage)
	for _, path := range packages {
		d.receive(path)
	}
	if len(packages) < len(paths) {
		d.show(quickRoutePage)
		d.page().drop(filter(paths, func(path string) bool { return !isPackage(path) }))
	}
}

// receive takes a package from a file. A record has the same ending, and is verified instead.
func (d *desk) receive(path string) {
	var record *lwe.Verification
	inOrder(d.ctx, d.app, func() ([]string, error) {
		threads, err := d.engine.Receive(path)
		if err != nil {
			if v, notRecord := lwe.Verify(path); notRecord == nil {
				record = &v
			}
		}
		return threads, err
	}, func(threads []string, err error) {
		switch {
		case record != nil:
			d.app.showVerification(*record)
		case err != nil:
			d.app.fail(err)
		default:
			if len(threads) > 0 {
				d.showThread(threads[0])
			}
			d.saying(fmt.Sprintf(lang.L("Opened %s"), filepath.Base(path)))()
		}
	})
}

func (a *App) verify(path string) {
	fetch(a.ctx, a, func() (lwe.Verification, error) { return lwe.Verify(path) }, func(v lwe.Verification, err error) {
		if err != nil {
			a.fail(err)
			return
		}
		a.showVerification(v)
	})
}

func (a *App) showVerification(v lwe.Verification) {
	verdict := kit.Banner(look.Good,
		lang.L("This record is sound: every signature holds, and every step followed the path."))
	if !v.Sound {
		verdict = kit.Banner(look.Bad, lang.L("This record is not sound."))
	}
	notes := func(texts []string, tone look.Tone) kit.Object {
		return kit.Each(6, texts, func(text string) kit.Object {
			return kit.Note(look.Alert, tone.Ink(), sentence(text))
		})
	}
	signers := kit.Each(8, v.Signers, func(s lwe.Signer) kit.Object {
		return personLine(s.Address, s.Address, s.Fingerprint, kit.Chip(keyStatus(s.Confirmed)))
	})
	// Whoever reads a record is nobody in it, so it is shown as by a desk without accounts.
	reader := &desk{app: a}
	a.dialog(fmt.Sprintf(lang.L("Record of %s"), v.Status.Title), nil, verdict,
		notes(v.Problems, look.Bad), notes(v.Remarks, look.Warn),
		kit.Flow(8, kit.Chip(threadStatus(v.Status.Thread)),
			kit.Label(fmt.Sprintf(lang.L("Exported by %s, %s"), v.ExportedBy, moment(v.Exported)), kit.Small)),
		kit.Section(lang.L("Signed by"), nil, signers,
			kit.Para(lang.L("That a key is confirmed is the exporter's word. Compare fingerprints to be sure."),
				kit.Small)),
		kit.Section(lang.L("History"), nil, reader.timeline("", v.Status.Steps, nil)))
}

func (d *desk) exportButton(t lwe.Thread) kit.Object {
	var b *kit.Button
	b = link(look.Save, lang.L("Export"), func() {
		as := func(label, ending string) *fyne.MenuItem {
			return fyne.NewMenuItem(label, func() {
				d.app.saveAs(t.Title+ending, func(w io.Writer) error { return d.export(t.ID, ending, w) })
			})
		}
		kit.Menu(b, as(lang.L("Signed record…"), ".lwe"), as(lang.L("PDF for an auditor…"), ".pdf"),
			as(lang.L("Fields as JSON…"), ".json"), as(lang.L("Fields as XML…"), ".xml"))
	})
	return b
}

// export goes through a file of its own, so that the format is the one chosen whatever the person calls their file.
func (d *desk) export(thread, ending string, w io.Writer) error {
	folder, err := os.MkdirTemp(d.engine.Home(), "export-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "export"+ending)
	if err := d.engine.Export(thread, path); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
