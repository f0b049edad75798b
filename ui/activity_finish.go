package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// route is what an outcome would do, or why that cannot be said yet.
type route struct {
	outcome  string
	handover lwe.Handover
	problem  string
}

// choices returns the outcomes; a task with one route has one without a name.
func (a *activity) choices() []string {
	if len(a.task.Outcomes) == 0 {
		return []string{""}
	}
	return a.task.Outcomes
}

func outcomeName(outcome string) string {
	if outcome == "" {
		return lang.L("Finish")
	}
	return spoken(outcome)
}

func (a *activity) outcomeBar() kit.Object {
	a.outcomes = nil
	var buttons []kit.Object
	for i, outcome := range a.choices() {
		kind := kit.Plain
		if outcome == a.task.Suggested || a.task.Suggested == "" && i == 0 {
			kind = kit.Primary
		}
		b := kit.NewButton(kind, "", outcomeName(outcome)+"…", func() { a.askPermission(func() { a.finish(outcome) }) })
		a.outcomes, buttons = append(a.outcomes, b), append(buttons, b)
	}
	if a.task.MayAsk {
		buttons = append(buttons, button(lang.L("Ask someone first…"), a.askFirst))
	}
	return kit.Row(12, kit.Wide(100, a.draft.state), kit.Grow(kit.EndFlow(8, buttons...)))
}

func (a *activity) previewAll() func() ([]route, error) {
	var in lwe.Input
	if a.draft != nil {
		in = a.draft.input()
	}
	outcomes := a.choices()
	if state := a.task.State; state != lwe.Started && state != lwe.Ready {
		outcomes = nil
	}
	return func() ([]route, error) {
		var routes []route
		for _, in.Outcome = range outcomes {
			handover, err := a.desk.engine.Preview(a.id, in)
			routes = append(routes, route{outcome: in.Outcome, handover: handover})
			if err != nil {
				routes[len(routes)-1].problem = explain(err)
			}
		}
		return routes, nil
	}
}

func (a *activity) showRoutes(routes []route, _ error) {
	a.routes.Show(routes, func() kit.Object {
		fillsIn := slices.ContainsFunc(a.task.Entries, func(e patterns.Entry) bool { return e.Editable })
		caveat := when(fillsIn, kit.Label(lang.L("As the form stands now"), kit.Small))
		return kit.Section(lang.L("Who gets it next"), caveat, kit.Each(10, routes, func(r route) kit.Object {
			body := a.desk.handover(r.handover)
			if r.problem != "" {
				body = kit.Prose(r.problem, kit.Muted)
			}
			if r.outcome == "" {
				return body
			}
			return kit.Well(kit.Para(fmt.Sprintf(lang.L("If you choose %s"), outcomeName(r.outcome)), kit.Tag), body)
		}))
	})
}

// handover shows who would get what, with the next holders first.
func (d *desk) handover(h lwe.Handover) kit.Object {
	holders := filter(h.Recipients, func(r lwe.Recipient) bool { return len(r.Tasks) > 0 })
	others := filter(h.Recipients, func(r lwe.Recipient) bool { return len(r.Tasks) == 0 })
	end := ""
	switch {
	case h.State == patterns.Finished:
		end = lang.L("The thread is then finished.")
	case h.State == patterns.Failed:
		end = lang.L("The thread then fails, and waits for its owner.")
	case h.Stays:
		end = lang.L("The document stays with you, off your to-do list, until a signal or a time decides its way.")
	case len(holders) == 0:
		end = lang.L("Nobody gets a new task from you.")
	}
	return kit.Column(10, kit.Para(end, kit.Body), kit.Each(10, slices.Concat(holders, others), d.recipient),
		kit.Each(10, h.Letters, letter), kit.Each(10, h.Signals, raised))
}

func letter(to string) kit.Object {
	return badgeLine(look.Letter, look.Neutral, to, lang.L("A letter, as ordinary mail"),
		kit.Chip(kit.Status{Text: lang.L("Not encrypted"), Tone: look.Warn}))
}

func raised(signal string) kit.Object {
	return badgeLine(look.Flag, look.Accent, spoken(signal), lang.L("This signal is raised"))
}

func (d *desk) recipient(r lwe.Recipient) kit.Object {
	gets := lang.L("A progress note")
	if len(r.Tasks) > 0 {
		gets = fmt.Sprintf(lang.L("Task: %s"), strings.Join(r.Tasks, ", "))
	}
	parts := ""
	if len(r.Parts) > 0 {
		parts = fmt.Sprintf(lang.L("Receives: %s"), strings.Join(r.Parts, ", "))
	}
	state, why := protection(r.Protection)
	return kit.Column(2, personLine(r.Address, sentence(d.who(r.Address)), gets, kit.Chip(state)),
		indented(kit.Prose(parts, kit.Small), kit.Note(look.Info, state.Tone.Ink(), why),
			kit.Each(4, r.Warnings, func(text string) kit.Object {
				return kit.Note(look.Alert, look.Warn.Ink(), advice(text))
			})))
}

func protection(p lwe.Protection) (state kit.Status, why string) {
	switch p {
	case lwe.Encrypted:
		return kit.Status{Text: lang.L("Encrypted"), Tone: look.Good}, ""
	case lwe.SignedOnly:
		return kit.Status{Text: lang.L("Not encrypted"), Tone: look.Warn},
			lang.L("Signed only, as their key is not known yet. Invite them under Contacts to encrypt.")
	case lwe.ByLetter:
		return kit.Status{Text: lang.L("Ordinary letter"), Tone: look.Warn},
			lang.L("A guest: the owner's LWE writes to them, not encrypted, and they answer by plain reply.")
	case lwe.AfterInvitation:
		return kit.Status{Text: lang.L("Invitation first"), Tone: look.Accent},
			lang.L("The path is confidential: the document follows, encrypted, once their key has come.")
	}
	return kit.Status{Text: lang.L("No mail needed"), Tone: look.Neutral}, ""
}

// finish saves the draft and shows either its problems or, for the last word, who will get what.
func (a *activity) finish(outcome string) {
	if a.finishing {
		return
	}
	type checked struct {
		form     lwe.Form
		files    []lwe.File
		handover lwe.Handover
	}
	d, w := a.desk, a.draft
	in, edits := w.input(), w.edits
	a.finishing, w.saved = true, edits
	inOrder(a.ctx, d.app, func() (c checked, err error) {
		if c.form, err = d.engine.Save(a.id, in); err != nil || len(c.form.Problems) > 0 {
			return c, err
		}
		page, err := d.engine.Task(a.id)
		if c.files = page.Files; err != nil {
			return c, err
		}
		in.Outcome = outcome
		c.handover, err = d.engine.Preview(a.id, in)
		return c, err
	}, func(c checked, err error) {
		a.finishing = false
		if edits != w.edits {
			a.finish(outcome) // Something was typed meanwhile, and must not be left behind.
			return
		}
		if err != nil {
			d.app.fail(err)
			return
		}
		if w.form.Apply(c.form.Entries, c.form.Problems); w.form.Insist() {
			d.app.toast.say(lang.L("Nothing was sent. Mend what is marked in the form."))
			return
		}
		if a.insistOnFiles(c.files) {
			d.app.toast.say(lang.L("Nothing was sent. Settle what is marked among the files."))
			return
		}
		a.confirm(outcome, c.handover)
	})
}

func (a *activity) confirm(outcome string, planned lwe.Handover) {
	d, in := a.desk, a.draft.input()
	in.Outcome = outcome
	ctx := a.attended(d.app.ctx)
	title, verb := lang.L("%s?"), lang.L("Finish")
	mailed := func(r lwe.Recipient) bool { return r.Protection != lwe.NoMail }
	if len(planned.Letters) > 0 || slices.ContainsFunc(planned.Recipients, mailed) {
		title, verb = lang.L("%s and send?"), lang.L("Send")
	}
	d.app.ask(question{
		title: fmt.Sprintf(title, outcomeName(outcome)), verb: verb,
		body: []kit.Object{kit.Para(joined(titled(a.task.Title, a.task.Item), a.task.ThreadTitle), kit.Muted),
			warnings(a.task.Warnings), d.handover(planned),
			when(in.Comment != "", kit.Well(kit.Prose(in.Comment, kit.Body)))},
		prepare: just(func() error {
			_, err := d.engine.Done(ctx, a.id, in)
			return err
		}),
		done: d.saying(fmt.Sprintf(lang.L("Done: %s"), a.task.Title)),
	})
}
