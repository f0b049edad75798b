package ui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// showMore offers the ways to part with a task without completing it.
func (a *activity) showMore() {
	d := a.desk
	if a.draft != nil {
		a.draft.flush()
	}
	inOrder(a.ctx, d.app, func() (lwe.TaskControls, error) { return d.engine.TaskControls(a.id) }, func(c lwe.TaskControls, err error) {
		if err != nil {
			d.app.fail(err)
			return
		}
		kit.Menu(a.more, menuOf([]action{
			{true, lang.L("Delegate…"), a.delegate},
			{len(c.Earlier) > 0, lang.L("Send back…"), func() { a.sendBack(c.Earlier) }},
			{true, lang.L("Report a failure…"), func() {
				d.reportFailure(a.id, c.Catalogue, kit.Para(lang.L("Your task is closed without being done."), kit.Body), a.editsStay())
			}},
		})...)
	})
}

func (a *activity) editsStay() kit.Object {
	return when(a.draft != nil, kit.Banner(look.Warn, lang.L("Your edits to its fields and files are not sent. "+
		"They are kept on this computer, and a notice says where.")))
}

func (a *activity) delegate() {
	d, to := a.desk, form.NewPeople(false, a.desk.addresses)
	d.askWhy(question{
		title: lang.L("Delegate this task"), verb: lang.L("Delegate"), done: d.saying(fmt.Sprintf(lang.L("Delegated: %s"), a.task.Title)),
		body: []kit.Object{kit.Para(lang.L("Someone else gets the document and does this one task in your place. "+
			"They need not accept, and the role stays yours."), kit.Body), a.editsStay(), kit.Field(lang.L("Delegate to"), to)},
	}, func(reason string) func() error {
		typed := to.Text
		return func() error {
			delegate, err := onePerson(typed)
			if err != nil {
				return err
			}
			return d.engine.Delegate(d.app.ctx, a.id, delegate, reason)
		}
	})
}

func (a *activity) sendBack(earlier []lwe.Earlier) {
	d := a.desk
	to := d.pickEarlier(earlier, slices.IndexFunc(earlier, func(e lwe.Earlier) bool { return !d.mine(e.Holder) }))
	reason := kit.NewEntry(lang.L("What they are to change"))
	submits(reason, d.app.ask(question{
		title: lang.L("Send the document back"), verb: lang.L("Send back"),
		body: []kit.Object{kit.Para(lang.L("An earlier activity is done again. The tasks that followed from it, yours included, "+
			"are withdrawn until the document comes round again."), kit.Body), a.editsStay(),
			to.field(lang.L("Back to")), kit.Field(lang.L("Your reason, for everyone to see")+" *", reason)},
		prepare: func() func() error {
			step, text := to.picked().Step, reason.Text
			return func() error { return d.engine.SendBack(d.app.ctx, a.id, step, text) }
		},
		done: d.saying(fmt.Sprintf(lang.L("Sent back: %s"), a.task.Title)),
	}))
}

// reportFailure asks what has gone wrong with a task or a thread: a failure of the path's catalogue, or another.
func (d *desk) reportFailure(taskOrThread string, catalogue []string, effect ...kit.Object) {
	const another = ""
	known := newPicker(append(slices.Clone(catalogue), another), 0, func(name string) string {
		if name == another {
			return lang.L("Something else")
		}
		return spoken(name)
	})
	other, slot := kit.NewEntry(lang.L("A few words, such as “out of stock”")), kit.NewSlot()
	known.follow(d.app, func(name string) {
		if name != another {
			slot.Set(kit.Note(look.Route, look.Muted, lang.L("The path has a recovery for this failure.")))
			return
		}
		slot.Set(kit.Field(lang.L("Name the failure"), other, kit.Para(lang.L("The thread's owner decides how it goes on."), kit.Small)))
	})
	d.askWhy(question{
		title: lang.L("Report a failure"), verb: lang.L("Report"), danger: true, done: d.saying(lang.L("The failure is reported")),
		body: append(effect, kit.Column(8, when(len(catalogue) > 0, known.field(lang.L("What has gone wrong"))), slot.Box)),
	}, func(reason string) func() error {
		failure := known.picked()
		if failure == another {
			failure = strings.TrimSpace(other.Text)
		}
		return func() error {
			if failure == "" {
				return errors.New(lang.L("Name the failure in a few words."))
			}
			return d.engine.Fail(d.app.ctx, taskOrThread, failure, reason)
		}
	})
}
