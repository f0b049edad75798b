package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// action is a line of a menu that is there only where it applies.
type action struct {
	applies bool
	name    string
	do      func()
}

// menuOf puts a rule between the groups that have anything in them.
func menuOf(groups ...[]action) (items []*fyne.MenuItem) {
	for _, group := range groups {
		for i, a := range filter(group, func(a action) bool { return a.applies }) {
			if i == 0 && items != nil {
				items = append(items, fyne.NewMenuItemSeparator())
			}
			items = append(items, fyne.NewMenuItem(a.name, a.do))
		}
	}
	return items
}

// actions returns what this person can do with the thread as it stands.
func (v *threadView) actions() []*fyne.MenuItem {
	s, c := v.status, v.controls
	if s.State == patterns.Cancelled {
		return nil
	}
	steers := s.Owned && s.State != patterns.Finished
	return menuOf([]action{
		{c.MayRecall != "", fmt.Sprintf(lang.L("Recall “%s”…"), c.MayRecall), v.recall},
		{true, lang.L("Report a failure…"), v.reportFailure},
		{c.Deputy, lang.L("Take over from the owner…"), v.deputise},
	}, []action{
		{steers && s.State != patterns.Paused && len(v.otherHolders()) > 0, lang.L("Nudge…"), v.nudge},
		{steers, lang.L("Reassign…"), v.reassign},
		{len(c.Earlier) > 0, lang.L("Reopen an activity…"), v.reopen},
		{steers && len(s.Files) > 0, lang.L("Replace a file…"), v.replaceFile},
		{s.Owned, lang.L("Amend the path…"), v.amend},
	}, []action{
		{steers && s.State == patterns.Running, lang.L("Pause…"), v.pause},
		{steers && s.State == patterns.Paused, lang.L("Resume…"), v.resume},
		{steers, lang.L("Cancel the thread…"), v.cancel},
	})
}

// standing says what holds the thread up, beside the buttons that let it go on.
func (v *threadView) standing() kit.Object {
	return kit.Column(14, v.paused(), v.failures(), v.conflictCards(), v.waysOn(), v.recalling())
}

func (v *threadView) paused() kit.Object {
	s := v.status
	if s.State != patterns.Paused {
		return nil
	}
	var why string
	for _, step := range filter(s.Steps, func(step lwe.Step) bool { return step.Kind == patterns.KindPause }) {
		why = step.Comment
	}
	next := kit.Object(kit.Para(fmt.Sprintf(lang.L("Its owner, %s, can resume it."), s.Owner), kit.Small))
	if s.Owned {
		next = kit.Flow(0, button(lang.L("Resume…"), v.resume))
	}
	return kit.Banner(look.Warn, lang.L("This thread is paused. Its tasks are blocked, and its timers stand still."), quoted(why), next)
}

func quoted(text string) kit.Object {
	return when(text != "", kit.Prose("“"+strings.TrimSpace(text)+"”", kit.Body))
}

func (v *threadView) failures() kit.Object {
	s, d := v.status, v.desk
	if s.State != patterns.Failed {
		return nil
	}
	text := fmt.Sprintf(lang.L("This thread has failed. Its owner, %s, decides how it goes on."), s.Owner)
	if s.Owned {
		text = lang.L("This thread has failed, and waits for you.")
	}
	return kit.Banner(look.Bad, text, kit.Each(6, s.Failures, func(f lwe.Failure) kit.Object {
		return kit.Column(0, kit.Para(joined(spoken(f.Name), d.who(f.By)), kit.Tag), kit.Prose(advice(f.Reason), kit.Body))
	}))
}

func (v *threadView) waysOn() kit.Object {
	return kit.Section(lang.L("Choose the way on"), nil, kit.Each(8, v.controls.Choices, func(c lwe.Choice) kit.Object {
		return kit.Row(16, kit.Grow(kit.Para(c.Text, kit.Body)), kit.Wide(176, v.wayButton(c)))
	}))
}

func (v *threadView) wayButton(c lwe.Choice) kit.Object {
	verb := lang.L("Go on")
	switch c.Way {
	case lwe.Reassign:
		return button(lang.L("Reassign…"), v.reassign)
	case lwe.Resend:
		return button(lang.L("Send again"), v.resend)
	case lwe.Amend:
		return button(lang.L("Amend the path…"), v.amend)
	case lwe.Cancel:
		return kit.NewButton(kit.Danger, "", lang.L("Cancel the thread…"), v.cancel)
	case lwe.Retry:
		verb = lang.L("Try again")
	case lwe.Skip:
		verb = lang.L("Skip")
	case lwe.Keep:
	}
	return button(verb+"…", func() {
		v.intervene(c.Text+"?", verb, false, func(thread, reason string) error { return v.desk.engine.Recover(thread, c.Way, reason) },
			lang.L("Finished work stays. Your word is signed, and stays in the thread's history."))
	})
}

func (v *threadView) recalling() kit.Object {
	awaited := slices.Compact(slices.Sorted(slices.Values(v.controls.Recalling)))
	if len(awaited) == 0 {
		return nil
	}
	d := v.desk
	text := fmt.Sprintf(lang.L("Your recall waits for %s. Their LWE answers when it next runs."), strings.Join(awaited, ", "))
	return offerCard(look.Undo, text, button(lang.L("Drop the recall"), func() {
		d.do(lang.L("Dropped the recall"), func() error { return d.engine.DropRecall(v.id) })
	}))
}

func (v *threadView) recall() {
	v.intervene(fmt.Sprintf(lang.L("Recall “%s”?"), v.controls.MayRecall), lang.L("Recall"), false, v.desk.engine.Recall,
		lang.L("Those who got the document from you are asked to give it back. Unless one of them has started, "+
			"your task then opens again. They may have read it already."))
}

func (v *threadView) reportFailure() {
	effect := lang.L("Every task of the thread is held until the failure has been dealt with.")
	if v.status.State == patterns.Finished {
		effect = lang.L("The thread is then no longer finished, until the failure has been dealt with. What was done stays.")
	}
	v.desk.reportFailure(v.id, v.controls.Catalogue, kit.Para(effect, kit.Body))
}

func (v *threadView) pause() {
	v.intervene(lang.L("Pause this thread?"), lang.L("Pause"), false, v.desk.engine.Pause,
		lang.L("Its tasks are blocked and its timers stand still until you resume it."))
}

func (v *threadView) resume() {
	v.intervene(lang.L("Resume this thread?"), lang.L("Resume"), false, v.desk.engine.Resume,
		lang.L("Its tasks can be worked on again, and its timers run on."))
}

func (v *threadView) cancel() {
	v.intervene(lang.L("Cancel this thread?"), lang.L("Cancel the thread"), true, v.desk.engine.Cancel,
		lang.L("Every open task is withdrawn. The history stays, and this cannot be undone."))
}

func (v *threadView) intervene(title, verb string, danger bool, act func(thread, reason string) error, effect string) {
	v.desk.askWhy(question{title: title, verb: verb, danger: danger, body: []kit.Object{kit.Para(effect, kit.Body)}},
		func(reason string) func() error { return func() error { return act(v.id, reason) } })
}

func reasonBox() (*kit.Entry, kit.Object) {
	box := kit.NewEntry(lang.L("Optional"))
	return box, kit.Field(lang.L("Your reason, for everyone to see"), box)
}

// askWhy asks a question that ends with a box for the reason. Prepare stands in for the question's own.
func (d *desk) askWhy(q question, prepare func(reason string) func() error) {
	reason, field := reasonBox()
	q.body, q.prepare = append(q.body, field), func() func() error { return prepare(reason.Text) }
	if q.done == nil {
		q.done = d.saying("")
	}
	submits(reason, d.app.ask(q))
}
