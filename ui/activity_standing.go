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
	a.standing.Show([]any{t.Guard, t.Task, t.AskedBy}, func() kit.Object {
		asked := fmt.Sprintf(lang.L("%s asks you before going on with their own task. "+
			"The document goes back to them after you, and after anyone else whom they have asked."), t.AskedBy)
		return kit.Column(8, when(t.State == lwe.Blocked && t.Job == "", kit.Banner(look.Neutral, advice(t.Note))),
			when(t.AskedBy != "", kit.Banner(look.Accent, asked)), a.guard(), a.pool(), a.contractor())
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
	return offerCard(look.People, text, action)
}

// offerCard says how things stand, beside the button that changes it.
func offerCard(glyph look.Glyph, text string, action *kit.Button) kit.Object {
	return kit.Card(kit.Row(10, kit.Badge(glyph, look.Accent, 32), kit.Grow(kit.Prose(text, kit.Body)), action))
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
		body:    []kit.Object{kit.Para(lang.L("It goes back into its pool, where anyone can claim it."), kit.Body), a.editsStay()},
		prepare: just(func() error { return d.engine.Release(d.app.ctx, a.id) }),
		done:    d.saying(fmt.Sprintf(lang.L("Released: %s"), a.task.Title)),
	})
}

// contractor is for a task that goes to an intermediary, is there, or has come back.
func (a *activity) contractor() kit.Object {
	switch t := a.task; {
	case t.Intermediary == "":
	case t.Job != "":
		return offerCard(look.Send, advice(t.Note), button(lang.L("Take back…"), a.confirmTakeBack))
	case t.State == lwe.Ready:
		return offerCard(look.Send, fmt.Sprintf(lang.L("This task is for a contractor. Starting it sends its fields "+
			"and files to the intermediary %s."), t.Intermediary),
			button(lang.L("Do it myself"), func() { a.desk.do("", a.takeBack) }))
	case t.State == lwe.Started:
		return kit.Banner(look.Accent, advice(t.Note))
	}
	return nil
}

func (a *activity) takeBack() error {
	_, err := a.desk.engine.TakeBack(a.desk.app.ctx, a.id)
	return err
}

func (a *activity) confirmTakeBack() {
	a.desk.app.ask(question{
		title: lang.L("Take this task back?"), verb: lang.L("Take back"), danger: true,
		body: []kit.Object{kit.Para(lang.L("You then do it yourself. Its job is removed from the intermediary, "+
			"and a contractor's work on it is not used."), kit.Body)},
		prepare: just(a.takeBack), done: a.desk.saying(""),
	})
}
