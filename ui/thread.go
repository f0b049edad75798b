package ui

import (
	"cmp"
	"context"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// threadView is a thread's page: where it is, what has happened, and what the document now holds.
type threadView struct {
	plain
	desk                               *desk
	id                                 string
	stop                               context.CancelFunc
	reload                             func()
	head, where, history, parts, mails *kit.Slot
	replies, files                     *kit.Slot
	course                             *course
	signals, timers                    *kit.Slot

	ctx       context.Context
	status    lwe.Status
	controls  lwe.Controls
	more      *kit.Button
	revisions []lwe.Revision
	// unfolded holds the files whose versions are all shown.
	unfolded map[string]bool
	// screen holds one of summary and comparison, the screen of the conflicts.
	screen, conflicts   *kit.Slot
	summary, comparison kit.Object
}

// threadState is what a thread's page reads from the engine.
type threadState struct {
	status    lwe.Status
	controls  lwe.Controls
	outline   *patterns.Outline
	revisions []lwe.Revision
}

func newThreadView(d *desk, t lwe.Thread) *threadView {
	v := &threadView{desk: d, id: t.ID, unfolded: map[string]bool{}}
	v.head, v.where, v.history = kit.NewSlot(), kit.NewSlot(), kit.NewSlot()
	v.parts, v.mails, v.signals, v.timers = kit.NewSlot(), kit.NewSlot(), kit.NewSlot(), kit.NewSlot()
	v.replies, v.files = kit.NewSlot(), kit.NewSlot()
	v.course = v.newCourse(func(e *fyne.ScrollEvent) {
		if page, scrolls := v.summary.(*container.Scroll); scrolls {
			page.Scrolled(e)
		}
	})
	v.screen, v.conflicts = kit.NewSlot(), kit.NewSlot()
	v.more = link(look.Down, lang.L("More"), func() { kit.Menu(v.more, v.actions()...) })
	v.summary = sheet(v.head.Box, v.replies.Box, v.where.Box, v.signals.Box, v.timers.Box, v.course.card.Box,
		v.history.Box, v.parts.Box, v.files.Box, v.mails.Box)
	v.object, v.comparison = v.screen.Box, sheet(v.conflicts.Box)
	v.screen.Set(v.summary)
	v.ctx, v.stop = context.WithCancel(d.ctx)
	v.reload = reloader(v.ctx, d.app, always(func() (read threadState, err error) {
		var errs [4]error
		read.status, errs[0] = d.engine.Status(t.ID)
		read.controls, errs[1] = d.engine.Controls(t.ID)
		read.outline, errs[2] = d.engine.Outline(t.ID)
		read.revisions, errs[3] = d.engine.Revisions(t.ID)
		return read, cmp.Or(errs[:]...)
	}), v.loaded)
	return v
}

func (v *threadView) refresh() { v.reload() }
func (v *threadView) close()   { v.stop() }

func (v *threadView) loaded(read threadState, err error) {
	if err != nil {
		v.head.Set(kit.Banner(look.Bad, explain(err)))
		return
	}
	d, s := v.desk, read.status
	v.status, v.controls, v.revisions = s, read.controls, read.revisions
	v.name = fmt.Sprintf("%s (%s)", s.Title, threadStatus(s.Thread).Text)
	bounced := filter(s.Deliveries, func(m lwe.Delivery) bool { return m.State == lwe.Bounced })
	v.head.Show([]any{s.Thread, s.Origin, s.Warnings, s.Failures, s.Protected, s.SetAside, bounced, v.controls}, func() kit.Object {
		return kit.Column(14, v.heading(s), warnings(s.Warnings), v.protection(s), v.standing(), v.setAside(s.SetAside),
			kit.Each(8, bounced, v.bounce))
	})
	v.conflicts.Show([]any{s.Thread, v.controls}, v.conflictScreen)
	replies := filter(d.replies, func(r lwe.Reply) bool { return r.Thread == s.ID })
	v.replies.Show(replies, func() kit.Object { return d.replyCards(replies) })
	var due []kit.Status
	for _, open := range s.Open {
		due = append(due, dueStatus(open.Due, d.engine.Now()))
	}
	v.where.Show([]any{s.Open, s.State, due}, func() kit.Object {
		return kit.Section(lang.L("Where it is"), nil, kit.Each(10, places(s.Open), v.place))
	})
	v.signals.Show(s.Signals, func() kit.Object { return v.signalList(s.Signals) })
	v.timers.Show(s.Timers, func() kit.Object { return timers(s.Timers) })
	v.showCourse(read.outline)
	v.history.Show([]any{s.Steps, v.revisions}, func() kit.Object {
		return kit.Section(lang.L("History"), nil, d.timeline(s.ID, s.Steps, v.filesOf))
	})
	v.parts.Show(s.Entries, func() kit.Object { return kit.Section(lang.L("Details"), nil, form.Show(s.Entries)) })
	v.showFiles()
	v.mails.Show(s.Deliveries, func() kit.Object { return v.deliveries(s.Deliveries) })
}

func (v *threadView) heading(s lwe.Status) kit.Object {
	d := v.desk
	about := fmt.Sprintf(lang.L("Started by %s"), d.who(s.Starter))
	if s.Owner != s.Starter {
		about = joined(about, fmt.Sprintf(lang.L("owned by %s"), d.who(s.Owner)))
	}
	return kit.Column(8, kit.TopRow(8, kit.Grow(heading(joined(s.Path, s.ID), s.Title)), d.exportButton(s.Thread),
		when(len(v.actions()) > 0, v.more)),
		kit.Flow(10, kit.Chip(threadStatus(s.Thread)), kit.Label(about, kit.Small)), originNote(s.Origin))
}

func (v *threadView) setAside(steps []lwe.SetAside) kit.Object {
	return kit.Each(8, steps, func(s lwe.SetAside) kit.Object {
		return kit.Banner(look.Warn,
			fmt.Sprintf(lang.L("A step by %s was set aside, and does not count: %s"), s.By, s.Reason))
	})
}

func (v *threadView) resend() {
	v.desk.do(lang.L("Queued to be sent again"), func() error { return v.desk.engine.Resend(v.id) })
}

func (v *threadView) bounce(m lwe.Delivery) kit.Object {
	return kit.Banner(look.Bad, fmt.Sprintf(lang.L("Mail to %s did not arrive."), m.To),
		kit.Prose(advice(m.Note), kit.Body), kit.Flow(0, button(lang.L("Send again"), v.resend)))
}

func (v *threadView) deliveries(all []lwe.Delivery) kit.Object {
	unconfirmed := filter(all, func(m lwe.Delivery) bool { return m.State == lwe.Sent })
	again := when(len(unconfirmed) > 0, link(look.Send, lang.L("Send again"), v.resend))
	return kit.Section(lang.L("What you sent"), again, kit.Each(8, all, func(m lwe.Delivery) kit.Object {
		how := lang.L("Signed, not encrypted")
		switch {
		case m.State == lwe.Queued:
			how = lang.L("Waits to be sent")
		case m.Letter:
			how = lang.L("An ordinary letter, to be answered by plain reply")
		case m.Encrypted:
			how = lang.L("Signed and encrypted")
		}
		return kit.Column(2, personLine(m.To, m.To, how, kit.Chip(deliveryStatus(m.State))),
			indented(when(m.State != lwe.Bounced, kit.Prose(advice(m.Note), kit.Small))))
	}))
}
