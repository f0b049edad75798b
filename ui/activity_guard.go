package ui

import (
	"context"
	"fmt"
	"image"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// guard says what a protected task needs of its holder, and offers that.
func (a *activity) guard() kit.Object {
	d, g := a.desk, a.task.Guard
	if g == nil || g.Open {
		return nil
	}
	wayOut := link("", lang.L("Ask for a waiver…"), a.askWaiver)
	card := func(text string, actions ...kit.Object) kit.Object {
		return kit.Card(kit.TopRow(10, kit.Badge(look.Lock, look.Accent, 32), kit.Grow(kit.Column(8, kit.Prose(text, kit.Body),
			when(len(actions) > 0, kit.Flow(8, actions...))))))
	}
	senders := strings.Join(g.ShareWith, ", ")
	switch {
	case g.Asked:
		return card(fmt.Sprintf(lang.L("You have asked %s to waive the face check. A notice tells you when they have."), g.Owner))
	case g.AttemptsLeft == 0:
		return card(lang.L("The face check has failed too often. The task now opens only if the thread's owner waives it."), wayOut)
	case senders != "" && !g.Registered:
		return card(fmt.Sprintf(lang.L("The files are protected. To send them, %s needs your facial data."), senders),
			button(lang.L("Register my face"), func() {
				d.show(facesPage)
				d.pages[facesPage].(*faces).enrol("")
			}), wayOut)
	case senders != "":
		return card(fmt.Sprintf(lang.L("The files are protected. To send them, %s needs your facial data."), senders),
			button(lang.L("Share my facial data"), func() {
				d.do(lang.L("Your facial data is on its way"), func() error { return d.engine.ShareFace(g.ShareWith...) })
			}), wayOut)
	}
	return card(fmt.Sprintf(lang.L("The files are protected: when you start, the camera checks your face. No photo is kept. "+
		"Attempts left: %d."), g.AttemptsLeft), wayOut)
}

// checksFace starts the face check, and the task after it, if the task has one to come.
func (a *activity) checksFace() bool {
	d, g := a.desk, a.task.Guard
	if g == nil || g.Open {
		return false
	}
	d.sit(sitting{
		title: lang.L("Face check"), hint: lang.L("Look at the camera."),
		work: func(ctx context.Context, show func(image.Image)) error { return d.engine.CheckFace(ctx, a.id, show) },
		done: func() {
			a.task.Guard = nil
			a.begin()
		},
		wayOutName: lang.L("Ask the owner to waive the check…"), wayOut: a.askWaiver,
	})
	return true
}

func (a *activity) askWaiver() {
	d := a.desk
	reason := kit.NewEntry(lang.L("Such as “My camera is broken”"))
	submits(reason, d.app.ask(question{
		title: lang.L("Ask to have the face check waived"), verb: lang.L("Ask"),
		body: []kit.Object{
			kit.Para(lang.L("The thread's owner decides. Your request and their answer are signed, and stay in its history."), kit.Body),
			kit.Field(lang.L("Your reason, for everyone to see"), reason)},
		prepare: func() func() error {
			text := reason.Text
			return func() error { return d.engine.AskWaiver(a.id, text) }
		},
		done: d.saying(lang.L("The owner is asked")),
	}))
}

// protection shows a thread's locked files, and the requests for a waiver.
func (v *threadView) protection(s lwe.Status) kit.Object {
	d := v.desk
	var locked kit.Object
	if len(s.Locked) > 0 {
		locked = offerCard(look.Lock, fmt.Sprintf(lang.L("Locked until a face check: %s"), strings.Join(s.Locked, ", ")),
			button(lang.L("Unlock"), v.unlock))
	}
	return kit.Column(8, locked, kit.Each(8, s.Pleas, func(p lwe.Plea) kit.Object {
		waive := button(lang.L("Waive…"), func() {
			v.intervene(lang.L("Waive the face check?"), lang.L("Waive"), true,
				func(thread, reason string) error { return d.engine.Waive(thread, p.Holder, reason) },
				fmt.Sprintf(lang.L("Anyone at the computer of %s can have asked, so make sure, other than by mail, that it was they. "+
					"Your word is signed, and stands out in the history."), p.Holder))
		})
		return kit.Banner(look.Warn, fmt.Sprintf(lang.L("%s asks to open “%s” without a face check."), p.Holder, p.Title),
			kit.Prose(p.Reason, kit.Body), when(s.Owned, kit.Flow(0, waive)))
	}))
}

func (v *threadView) unlock() {
	d := v.desk
	d.sit(sitting{
		title: lang.L("Face check"), hint: lang.L("Look at the camera."), done: d.saying(lang.L("Unlocked")),
		work: func(ctx context.Context, show func(image.Image)) error { return d.engine.UnlockFiles(ctx, v.id, show) },
	})
}

// facePlace returns where the app does what a command of "lwe face" does to a task or a thread, or "".
func facePlace(command string) string {
	switch verb, _, _ := strings.Cut(strings.TrimPrefix(command, "lwe face "), " "); verb {
	case "ask":
		return lang.L("“Ask for a waiver” on the task's page")
	case "share":
		return lang.L("share it on the task's page")
	case "waive":
		return lang.L("“Waive” on the thread's page")
	case "unlock":
		return lang.L("“Unlock” on the thread's page")
	}
	return ""
}
