package ui

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func (f *faces) files() kit.Object {
	return kit.Section(lang.L("Single files"), nil,
		setting(lang.L("Protect a file"), lang.L("Makes an encrypted PDF or ZIP for one person, to send in any way."), button(lang.L("Protect…"), f.protect)),
		setting(lang.L("Open a protected file"), lang.L("For a file that you protected yourself, it shows the password."), button(lang.L("Open…"), f.unprotect)))
}

func (f *faces) protect() {
	d := f.desk
	file, out := d.app.fileBox(), ""
	reader := form.NewPeople(false, func() (known []string) {
		for _, face := range f.list.Others {
			known = append(known, face.Address)
		}
		return known
	})
	keep := kit.NewSwitch(0, func(int) {}, lang.L("Keep a PDF a PDF"), lang.L("Always put it in a ZIP"))
	d.app.ask(question{
		title: lang.L("Protect a file"), verb: lang.L("Protect"), slow: true,
		body: []kit.Object{kit.Field(lang.L("File"), file), kit.Field(lang.L("For"), reader), kit.Flow(0, keep)},
		prepare: func() func() error {
			name, address, options := strings.Trim(file.Text, ` "`), reader.Text, lwe.ProtectOptions{Wrap: keep.Chosen() == 1}
			return func() (err error) {
				out, err = d.engine.Protect(d.ctx, name, address, options)
				return err
			}
		},
		done: func() {
			d.app.dialog(lang.L("The file is protected"), nil, f.madeFile(out),
				kit.Para(lang.L("Send this copy. The original beside it is still unprotected."), kit.Body))
		},
	})
}

func (f *faces) madeFile(name string, beside ...kit.Object) kit.Object {
	folder := filepath.Dir(name)
	return badgeLine(look.File, look.Good, filepath.Base(name), folder,
		append(beside, link(look.Folder, lang.L("Show folder"), func() { f.desk.app.showFolder(folder) }))...)
}

func (f *faces) unprotect() {
	d := f.desk
	file, password := d.app.fileBox(), kit.NewEntry(lang.L("Only if its sender has told you one"))
	var name, typed string
	submits(file, d.app.ask(question{
		title: lang.L("Open a protected file"), verb: lang.L("Open"),
		body: []kit.Object{kit.Field(lang.L("File"), file), kit.Field(lang.L("Password, in place of a photo"), password)},
		prepare: func() func() error {
			name, typed = strings.Trim(file.Text, ` "`), password.Text
			return func() error { return nil }
		},
		done: func() {
			var result lwe.Unprotected
			d.sit(sitting{
				title: lang.L("Face check"), hint: lang.L("Look at the camera."),
				work: func(ctx context.Context, show func(image.Image)) (err error) {
					result, err = d.engine.Unprotect(ctx, name, lwe.UnprotectOptions{Password: typed, Show: show})
					return err
				},
				done: func() { f.opened(result) },
			})
		},
	}))
}

func (f *faces) opened(r lwe.Unprotected) {
	a := f.desk.app
	a.dialog(lang.L("The file is open"), nil, warnings(r.Warnings),
		kit.Para(fmt.Sprintf(lang.L("%s protected it for %s. This copy is unprotected."), r.By, r.For), kit.Body),
		f.madeFile(r.File, link("", lang.L("Open"), func() { a.openFile(r.File) })),
		kit.Field(lang.L("The protected file's password, for any other program"), kit.Well(kit.Prose(r.Password, kit.Code))))
}
