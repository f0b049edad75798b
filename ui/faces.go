package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/biometric"
	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// faces is the page on which faces are registered and shared, and single files protected.
type faces struct {
	plain
	desk   *desk
	body   *kit.Slot
	list   lwe.FaceList
	reload func()
	// guide takes the page over during an enrolment.
	guide *enrolment
}

func newFaces(d *desk) *faces {
	f := &faces{desk: d, body: kit.NewSlot()}
	f.name = lang.L("Faces and protected files")
	f.object = sheet(f.body.Box)
	f.reload = reloader(d.ctx, d.app, always(d.engine.Faces), f.loaded)
	return f
}

func (f *faces) refresh() { f.reload() }

func (f *faces) drop(paths []string) bool {
	if f.guide == nil || !f.guide.agreed {
		return false
	}
	f.guide.addFiles(paths...)
	return true
}

func (f *faces) loaded(list lwe.FaceList, err error) {
	if f.list = list; f.guide != nil {
		return
	} else if err != nil {
		f.body.Set(kit.Banner(look.Bad, explain(err)))
		return
	}
	f.body.Show(list, func() kit.Object {
		return kit.Column(14, kit.Para(f.name, kit.Title),
			kit.Para(lang.L("A protected task or file opens only with its reader's key, and after the camera has seen their face. "+
				"The check cannot tell a face from a photograph of it, so keep locking your computer."), kit.Muted),
			f.mine(), f.others(), f.files(), f.log())
	})
}

func aboutFace(face lwe.Face) string {
	signed := ""
	if face.SignedBy != "" {
		signed = fmt.Sprintf(lang.L("signed by %s"), face.SignedBy)
	}
	return joined(fmt.Sprintf(lang.L("Photos: %d"), face.Photos), moment(face.Since), signed)
}

func (f *faces) mine() kit.Object {
	mine, title := f.list.Mine, lang.L("Your face")
	if mine == nil {
		return kit.Section(title, nil, badgeLine(look.Person, look.Neutral, lang.L("Not registered"), lang.L("It takes three photos, and none is kept."),
			kit.NewButton(kit.Primary, "", lang.L("Register my face"), func() { f.enrol("") })))
	}
	holders := lang.L("Nobody yet. Whoever protects files for you needs it.")
	if len(f.list.SharedWith) > 0 {
		holders = strings.Join(f.list.SharedWith, ", ")
	}
	return kit.Section(title, nil,
		badgeLine(look.Shield, look.Good, lang.L("Registered"), aboutFace(*mine),
			button(lang.L("Replace"), func() { f.enrol("") }), button(lang.L("Delete…"), func() { f.delete("") })),
		setting(lang.L("Who has your facial data"), holders, button(lang.L("Share…"), f.share)))
}

func (f *faces) others() kit.Object {
	return kit.Section(lang.L("Colleagues"), nil,
		kit.Each(10, f.list.Others, func(face lwe.Face) kit.Object {
			return personLine(face.Address, face.Address, aboutFace(face), link(look.Bin, lang.L("Remove…"), func() { f.delete(face.Address) }))
		}),
		setting(lang.L("A file from a registration point"), lang.L("Add a colleague's signed facial data, or your own."), button(lang.L("Add…"), f.add)),
		setting(lang.L("Be the registration point"), lang.L("Photograph a colleague who is with you, and sign their file."),
			button(lang.L("Register someone…"), f.enrolOther)))
}

func (f *faces) log() kit.Object {
	const shown = 20
	return kit.Section(lang.L("Latest checks on this computer"), nil,
		kit.Each(8, f.list.Log[:min(shown, len(f.list.Log))], func(c lwe.FaceCheck) kit.Object {
			tone := map[string]look.Tone{"passed": look.Good, "failed": look.Bad}
			state := kit.Status{Text: spoken(c.Result), Tone: look.Warn}
			if known, found := tone[c.Result]; found {
				state.Tone = known
			}
			return badgeLine(look.Lock, look.Neutral, c.What, moment(c.At), kit.Chip(state))
		}))
}

func (f *faces) share() {
	d := f.desk
	people := form.NewPeople(true, d.addresses)
	d.app.ask(question{
		title: lang.L("Share your facial data"), verb: lang.L("Share"),
		body: []kit.Object{kit.Para(lang.L("It goes to them encrypted, and they can then protect files for you."), kit.Body),
			kit.Field(lang.L("With"), people)},
		prepare: func() func() error {
			addresses := form.Addresses(people.Text)
			if len(addresses) == 0 {
				addresses = []string{""} // for the engine to say what is wrong
			}
			return func() error { return d.engine.ShareFace(addresses...) }
		},
		done: d.saying(lang.L("Your facial data is on its way")),
	})
}

func (f *faces) delete(address string) {
	d := f.desk
	title, effect := lang.L("Delete your facial data?"), lang.L("Everyone who is known to have it is told, and their LWE deletes it too. "+
		"Files that are protected already still open for your face.")
	if address != "" {
		title, effect = fmt.Sprintf(lang.L("Delete the facial data of %s?"), address), lang.L("You can then no longer protect files for them.")
	}
	d.app.ask(question{
		title: title, verb: lang.L("Delete"), danger: true, body: []kit.Object{kit.Para(effect, kit.Body)},
		prepare: just(func() error { return d.engine.DeleteFace(address) }), done: d.saying(lang.L("Deleted")),
	})
}

func (f *faces) add() {
	d := f.desk
	file := d.app.fileBox()
	submits(file, d.app.ask(question{
		title: lang.L("Add a facial data file"), verb: lang.L("Add"),
		body: []kit.Object{kit.Field(lang.L("File"), file),
			kit.Para(lang.L("It replaces any that its person has here. By adding your own you say:"), kit.Body), kit.Well(kit.Para(lwe.FaceConsent, kit.Body))},
		prepare: func() func() error {
			name := strings.Trim(file.Text, ` "`)
			return func() (err error) {
				var data *biometric.Data
				if data, err = lwe.ReadFaceFile(name); err == nil {
					_, err = d.engine.AddFace(data)
				}
				return err
			}
		},
		done: d.saying(lang.L("Added")),
	}))
}
