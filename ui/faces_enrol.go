package ui

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/biometric"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// enrolment guides someone through consent, three photos and registering.
type enrolment struct {
	page *faces
	// person is "" for the one whose desk it is.
	person  string
	agreed  bool
	shots   [3]shot
	problem string
	// onward is the button that has the keyboard.
	onward kit.Object
}

// shot is one photo's face. It has been taken if it has a source.
type shot struct {
	face   biometric.Face
	source string
}

func poses() [3]string {
	return [3]string{lang.L("Look straight at the camera"), lang.L("Turn your head a little to one side"), lang.L("Turn it a little to the other side")}
}

func (f *faces) enrol(person string) {
	f.guide = &enrolment{page: f, person: person}
	f.guide.show()
}

func (f *faces) enrolOther() {
	d := f.desk
	box, address := form.NewPeople(false, d.addresses), ""
	d.app.ask(question{
		title: lang.L("Register someone else"), verb: lang.L("Continue"), body: []kit.Object{kit.Field(lang.L("Their mail address"), box)},
		prepare: func() func() error {
			typed := box.Text
			return func() (err error) {
				address, err = patterns.Address(typed)
				return err
			}
		},
		done: func() { f.enrol(address) },
	})
}

func (e *enrolment) leave() {
	e.page.guide = nil
	e.page.body.Set(nil)
	e.page.loaded(e.page.list, nil)
	e.page.desk.refresh()
}

func (e *enrolment) show() {
	if e.page.guide != e {
		return
	}
	title, step, body := lang.L("Register your face"), lang.L("Step 1 of 2: consent"), e.consent
	if e.person != "" {
		title = fmt.Sprintf(lang.L("Register %s"), e.person)
	}
	if e.agreed {
		step, body = lang.L("Step 2 of 2: three photos"), e.photos
	}
	e.page.body.Set(kit.Column(14, heading(step, title), body()))
	e.page.desk.app.settle()
	kit.FocusFirst(e.onward)
}

func (e *enrolment) consent() kit.Object {
	ask, verb := lang.L("Registering is your choice. Without it, a thread's owner can let you open a protected task."), lang.L("I agree")
	if e.person != "" {
		ask, verb = lang.L("Let them read this. You sign that they have agreed."), lang.L("They agree")
	}
	e.onward = button(lang.L("Cancel"), e.leave) // so that no key held down gives consent
	return kit.Column(14, kit.Card(kit.Para(ask, kit.Body), kit.Well(kit.Para(lwe.FaceConsent, kit.Body))),
		kit.EndFlow(8, e.onward, kit.NewButton(kit.Primary, "", verb, func() {
			e.agreed = true
			e.show()
		})))
}

// next returns the first photo that is still to be taken, or -1.
func (e *enrolment) next() int {
	return slices.IndexFunc(e.shots[:], func(s shot) bool { return s.source == "" })
}

func (e *enrolment) photos() kit.Object {
	var lines []kit.Object
	for i, pose := range poses() {
		if source := e.shots[i].source; source != "" {
			lines = append(lines, badgeLine(look.Tick, look.Good, pose, source, link(look.Undo, lang.L("Again"), func() {
				e.shots[i], e.problem = shot{}, ""
				e.show()
			})))
		} else if i == e.next() {
			e.onward = kit.NewButton(kit.Primary, "", lang.L("Take the photo"), func() { e.take(i) })
			lines = append(lines, badgeLine(look.Person, look.Accent, pose, lang.L("Alone, and in good light"), e.onward,
				button(lang.L("Use a file…"), func() { e.page.desk.app.chooseFile(func(name string) { e.addFiles(name) }) })))
		} else {
			lines = append(lines, badgeLine(look.Person, look.Neutral, pose, lang.L("Still to come")))
		}
	}
	finish := kit.NewButton(kit.Primary, "", lang.L("Register"), e.finish)
	if finish.SetEnabled(e.next() < 0); e.next() < 0 {
		e.onward = finish
	}
	return kit.Column(14, kit.Card(kit.Column(12, lines...)), kit.Banner(look.Bad, e.problem),
		kit.Para(lang.L("You can also drop photos on this window. LWE keeps 128 numbers of each, and no picture."), kit.Small),
		kit.EndFlow(8, button(lang.L("Cancel"), e.leave), finish))
}

func (e *enrolment) take(i int) {
	// framesToPose gives people two seconds to see themselves before the photo is taken.
	const framesToPose = 20
	d := e.page.desk
	var face biometric.Face
	d.sit(sitting{
		title: fmt.Sprintf(lang.L("Photo %d of 3"), i+1), hint: poses()[i] + ". " + lang.L("The photo is taken by itself."),
		work: func(ctx context.Context, show func(image.Image)) error {
			camera, err := d.engine.Camera()
			if err != nil {
				return err
			}
			defer camera.Close()
			for range framesToPose {
				frame, err := camera.Frame(ctx)
				if err != nil {
					return err
				}
				show(frame)
			}
			face, err = biometric.Capture(ctx, camera, show)
			return err
		},
		done: func() {
			e.shots[i], e.problem = shot{face, lang.L("Taken with the camera")}, ""
			e.show()
		},
	})
}

func (e *enrolment) addFiles(names ...string) {
	d := e.page.desk
	inOrder(d.ctx, d.app, func() (shots []shot, failures error) {
		for _, name := range names[:min(len(names), len(e.shots))] {
			face, err := lwe.ReadFace(name)
			if failures = errors.Join(failures, err); err == nil {
				shots = append(shots, shot{face, filepath.Base(name)})
			}
		}
		return shots, failures
	}, func(shots []shot, err error) {
		for _, s := range shots {
			if i := e.next(); i >= 0 {
				e.shots[i] = s
			}
		}
		if e.problem = ""; err != nil {
			e.problem = explain(err)
		}
		e.show()
	})
}

func (e *enrolment) finish() {
	d := e.page.desk
	data, err := biometric.Enrol(e.shots[0].face, e.shots[1].face, e.shots[2].face)
	if stranger, ok := errors.AsType[*biometric.StrangerError](err); ok {
		e.shots[stranger.Index] = shot{}
		e.problem = fmt.Sprintf(lang.L("Photo %d cannot be used: %v."), stranger.Index+1, err)
		e.show()
		return
	}
	inOrder(d.ctx, d.app, func() (lwe.Face, error) {
		if err == nil && e.person != "" {
			err = d.engine.SignFace(data, e.person)
		}
		if err != nil {
			return lwe.Face{}, err
		}
		return d.engine.AddFace(data)
	}, func(_ lwe.Face, err error) {
		if err != nil {
			d.app.fail(err)
			return
		}
		e.leave()
		if d.app.toast.say(lang.L("Registered")); e.person != "" {
			e.offerFile(data)
		}
	})
}

// offerFile lets a registration point save the file that it has signed.
func (e *enrolment) offerFile(data *biometric.Data) {
	a := e.page.desk.app
	var dialog *kit.Dialog
	dialog = a.dialog(lang.L("Save the signed file"), kit.NewButton(kit.Primary, look.Save, lang.L("Save…"), func() {
		dialog.Close()
		name, _, _ := strings.Cut(e.person, "@")
		a.saveAs(name+".face", func(w io.Writer) error {
			_, err := w.Write(data.Bytes())
			return err
		})
	}), kit.Para(fmt.Sprintf(lang.L("Give it to %s, and to those who protect documents for them. It is personal data, "+
		"so do not send it by ordinary mail."), e.person), kit.Body))
}
