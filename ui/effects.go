package ui

import (
	"fmt"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// proposal is an action on one thread or many, whose effects are shown before the person confirms it.
type proposal struct {
	title string
	body  []kit.Object
	// question and verb are for the dialog with the preview, and said counts the threads afterwards.
	question, verb, said string
	// prepare reads the inputs, on the main goroutine, and returns the work.
	prepare func(reason string) func(preview bool) ([]lwe.Effect, error)
}

// propose keeps the inputs beneath the preview, so that whoever cancels that can correct them.
func (d *desk) propose(p proposal) {
	reason, field := reasonBox()
	var inputs *kit.Dialog
	var next *kit.Button
	next = kit.NewButton(kit.Primary, "", lang.L("Preview…"), func() {
		work := p.prepare(reason.Text)
		next.Disable()
		inOrder(d.ctx, d.app, func() ([]lwe.Effect, error) { return work(true) }, func(planned []lwe.Effect, err error) {
			next.Enable()
			switch {
			case kit.TopDialog(d.app.canvas()) != inputs:
			case err != nil:
				inputs.Complain(explain(err))
			default:
				inputs.Complain("")
				d.confirmEffects(p, planned, work, inputs)
			}
		})
	})
	inputs = d.app.dialog(p.title, next, append(p.body, field)...)
	submits(reason, inputs)
}

func (d *desk) confirmEffects(p proposal, planned []lwe.Effect, work func(bool) ([]lwe.Effect, error), inputs *kit.Dialog) {
	var done []lwe.Effect
	d.app.ask(question{
		title: p.question, verb: p.verb, danger: true, body: []kit.Object{effectList(planned)},
		prepare: just(func() (err error) {
			done, err = work(false)
			return err
		}),
		done: func() {
			inputs.Close()
			left := filter(done, refused)
			d.saying(fmt.Sprintf(p.said, len(done)-len(left)))()
			if len(left) > len(filter(planned, refused)) { // a thread has moved on since the preview
				d.app.dialog(lang.L("These threads are left as they were"), nil, effectList(left))
			}
		},
	})
}

func refused(e lwe.Effect) bool { return e.Refused != "" }

// effectList puts the threads that are left out first, where they cannot be overlooked.
func effectList(effects []lwe.Effect) kit.Object {
	ordered := append(filter(effects, refused), filter(effects, func(e lwe.Effect) bool { return !refused(e) })...)
	return kit.Each(10, ordered, func(e lwe.Effect) kit.Object {
		title := kit.Row(8, kit.Line(e.Title, kit.Strong), kit.Label(e.Thread, kit.Small))
		if refused(e) {
			return kit.Well(title, kit.Banner(look.Bad, fmt.Sprintf(lang.L("Left as it is. %s"), advice(e.Refused))))
		}
		return kit.Well(title, bullets(e.Changes), warnings(e.Warnings))
	})
}

func bullets(lines []string) kit.Object {
	return kit.Each(3, lines, func(line string) kit.Object {
		return kit.TopRow(8, kit.Label("•", kit.Muted), kit.Grow(kit.Prose(sentence(line), kit.Body)))
	})
}
