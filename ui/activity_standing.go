package ui

import (
	"fmt"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// showStanding says what is special about the way in which the person holds the task.
func (a *activity) showStanding() {
	t := a.task
	a.standing.Show([]any{t.State == lwe.Blocked, t.Note, t.Pool, t.Claimed, t.AskedBy}, func() kit.Object {
		asked := fmt.Sprintf(lang.L("%s asks you before going on with their own task. "+
			"The document goes back to them after you, and after anyone else whom they have asked."), t.AskedBy)
		return kit.Column(8, when(t.State == lwe.Blocked, kit.Banner(look.Neutral, advice(t.Note))),
			when(t.AskedBy != "", kit.Banner(look.Accent, asked)), a.pool())
	})
}

func (a *activity) pool() kit.Object {
	var text string
	var action *kit.Button
	switch {
	case a.task.Pool:
		text = lang.L("This task is offered to several people. The first to claim or start it has it.")
		action = button(lang.L("Claim"), a.claim)
	case a.task.Claimed:
		text = lang.L("You have claimed this task, so it leaves the others' lists.")
		action = button(lang.L("Release…"), a.release)
	default:
		return nil
	}
	return kit.Card(kit.Row(10, kit.Badge(look.People, look.Accent, 32), kit.Para(text, kit.Body), action))
}

func (a *activity) claim() {
	d := a.desk
	d.do(fmt.Sprintf(lang.L("Claimed: %s"), a.task.Title), func() error { return d.engine.Claim(d.app.ctx, a.id) })
}

func (a *activity) release() {
	d := a.desk
	if a.draft != nil {
		a.draft.flush()
	}
	d.app.ask(question{
		title: lang.L("Release this task?"), verb: lang.L("Release"), danger: a.draft != nil,
		body: []kit.Object{kit.Para(lang.L("It goes back into its pool, where anyone can claim it."), kit.Body),
			when(a.draft != nil, kit.Banner(look.Warn, lang.L("Your edits to its fields and files are not sent. "+
				"They are kept on this computer, and a notice says where.")))},
		prepare: just(func() error { return d.engine.Release(d.app.ctx, a.id) }),
		done:    d.saying(fmt.Sprintf(lang.L("Released: %s"), a.task.Title)),
	})
}
