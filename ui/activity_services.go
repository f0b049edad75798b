package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// showServices shows what the task's services ask for and say above the form, and their contract below it.
func (a *activity) showServices() {
	s, t := a.task.Services, a.task
	a.services.Show([]any{s, t.State, t.Note}, func() kit.Object {
		asking := len(s.Grant.Unanswered()) > 0 && t.State != lwe.Waiting && t.State != lwe.Blocked
		return kit.Column(8,
			when(s.Obstacle != t.Note && t.State == lwe.Started, kit.Banner(look.Warn, advice(s.Obstacle))),
			when(asking, offerCard(look.Shield, lang.L("This document asks to use more of this computer than its own fields and files."),
				button(lang.L("Review…"), func() { a.askPermission(func() {}) }))),
			kit.Each(8, s.Messages, func(text string) kit.Object {
				return kit.Banner(look.Accent, fmt.Sprintf(lang.L("The document says: %s"), text))
			}),
			kit.Each(8, filter(s.Lacks, func(lack string) bool { return t.State != lwe.Blocked && lack != t.Note }),
				func(lack string) kit.Object { return kit.Banner(look.Neutral, advice(lack)) }))
	})
	a.contract.Show(s, func() kit.Object {
		if s.Contract == nil {
			return nil
		}
		how := fmt.Sprintf(lang.L("Offers exchanged: %d"), s.Offers)
		if s.Recognised {
			how = joined(lang.L("It knew this kind of computer"), how)
		}
		answered := filter(s.Grant.Permissions, func(p lwe.Permission) bool { return p.State != lwe.Unanswered })
		return kit.Section(lang.L("Agreed with this computer"), kit.Label(how, kit.Small),
			kit.Each(4, s.Terms, func(term string) kit.Object { return kit.Para(term, kit.Body) }),
			kit.Each(6, answered, permissionLine))
	})
}

func permissionLine(p lwe.Permission) kit.Object {
	if p.State == lwe.Refused {
		return kit.Note(look.Cross, look.Bad.Ink(), fmt.Sprintf(lang.L("It may not %s."), p.Text))
	}
	return kit.Note(look.Tick, look.Good.Ink(), fmt.Sprintf(lang.L("It may %s."), p.Text))
}

func grantSource(g lwe.Grant) string {
	if g.Published {
		return fmt.Sprintf(lang.L("Published by %s"), g.From)
	}
	return fmt.Sprintf(lang.L("Started by %s; not in your library"), g.From)
}

// askPermission has the person answer what is unanswered, if anything, and then goes on.
func (a *activity) askPermission(then func()) {
	d, grant := a.desk, a.task.Services.Grant
	asked := filter(grant.Permissions, func(p lwe.Permission) bool { return p.State == lwe.Unanswered })
	if len(asked) == 0 {
		then()
		return
	}
	refused := map[string]bool{}
	lines := kit.Each(10, asked, func(p lwe.Permission) kit.Object {
		choice := kit.NewSwitch(0, func(i int) { refused[p.ID] = i == 1 }, lang.L("Allow"), lang.L("Refuse"))
		return kit.Row(12, kit.Grow(kit.Para(capital(p.Text), kit.Body)), choice)
	})
	d.app.ask(question{
		title: lang.L("What may this document do?"), verb: lang.L("Save my answers"),
		body: []kit.Object{badgeLine(look.Route, look.Neutral, grant.Path, grantSource(grant)), lines,
			kit.Para(lang.L("You are asked once for this path. Take your answers back at any time, on the Settings page."), kit.Small)},
		prepare: func() func() error {
			no := filter(grant.Unanswered(), func(id string) bool { return refused[id] })
			yes := filter(grant.Unanswered(), func(id string) bool { return !refused[id] })
			return func() error { return errors.Join(d.engine.Deny(a.id, no...), d.engine.Allow(a.id, yes...)) }
		},
		done: func() {
			d.refresh()
			then()
		},
	})
	kit.FocusFirst(lines) // so that a second press of Enter allows nothing
}

// attendant puts a service's questions and progress into the window.
type attendant struct {
	app  *App
	task string
	// doing is the latest progress, until the main goroutine has shown it.
	doing atomic.Pointer[string]
}

// attended returns the context in which this task's services run.
func (a *activity) attended(ctx context.Context) context.Context {
	return lwe.Attended(ctx, &attendant{app: a.desk.app, task: joined(a.task.Title, a.task.ThreadTitle)})
}

func (t *attendant) Progress(text string, done float64) {
	if done >= 0 {
		text = joined(text, fmt.Sprintf("%.0f%%", 100*done))
	}
	if t.doing.Swap(&text) == nil {
		t.app.post(t.app.ctx, func() { t.app.toast.say(*t.doing.Swap(nil)) })
	}
}

func (t *attendant) Ask(ctx context.Context, q lwe.Question) (string, error) {
	answers := make(chan *string, 1)
	var dialog *kit.Dialog
	t.app.post(ctx, func() { dialog = t.show(q, answers) })
	select {
	case answer := <-answers:
		if answer == nil {
			return "", errors.New(lang.L("you cancelled it, and nothing has changed"))
		}
		return *answer, nil
	case <-ctx.Done():
		t.app.post(t.app.ctx, func() {
			if dialog != nil {
				dialog.Close()
			}
		})
		return "", ctx.Err()
	}
}

// show opens a question. When that closes it sends the answer, or nil.
func (t *attendant) show(q lwe.Question, answers chan<- *string) (dialog *kit.Dialog) {
	var answer *string
	give := func(text string) {
		answer = &text
		dialog.Close()
	}
	body := []kit.Object{kit.Para(t.task, kit.Muted), kit.Prose(q.Text, kit.Body)}
	if len(q.Choices) == 0 {
		box := kit.NewEntry("")
		box.Text = q.Default
		dialog = t.app.dialog(lang.L("The document asks"), kit.NewButton(kit.Primary, "", lang.L("Answer"), func() { give(box.Text) }),
			append(body, box, kit.Para(lang.L("LWE never asks for a password here."), kit.Small))...)
		submits(box, dialog)
	} else {
		var buttons []kit.Object
		for i, choice := range q.Choices {
			kind := kit.Plain
			if i == slices.Index(q.Choices, q.Default) {
				kind = kit.Primary
			}
			buttons = append(buttons, kit.NewButton(kind, "", sentence(choice), func() { give(choice) }))
		}
		dialog = t.app.dialog(lang.L("The document asks"), nil, append(body, kit.Flow(8, buttons...))...)
		if i := slices.Index(q.Choices, q.Default); i >= 0 {
			kit.FocusFirst(buttons[i])
		}
	}
	dialog.Awaited = true
	dialog.OnClosed = func() {
		t.app.settle()
		answers <- answer
	}
	return dialog
}
