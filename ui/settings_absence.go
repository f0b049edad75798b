package ui

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// absenceSection is for holidays and for leaving. It also returns what refreshes it.
func (s *settings) absenceSection() (kit.Object, func()) {
	d, cover := s.desk, kit.NewSlot()
	reload := reloader(d.ctx, d.app, always(d.engine.Cover), func(c lwe.Cover, err error) {
		if err != nil {
			cover.Set(kit.Banner(look.Bad, explain(err)))
			return
		}
		cover.Show(c, func() kit.Object { return s.cover(c) })
	})
	return kit.Section(lang.L("Holidays and leaving"), nil, cover.Box,
		setting(lang.L("Hand over"), lang.L("Give a successor all your tasks, roles and threads, or those of someone who has left."),
			button(lang.L("Hand over…"), s.handOver))), reload
}

func (s *settings) cover(c lwe.Cover) kit.Object {
	d := s.desk
	if c.By == "" {
		return setting(lang.L("Holiday cover"), lang.L("Your tasks go to someone else between two days."),
			button(lang.L("Set up cover…"), func() { s.setCover(c) }))
	}
	return setting(lang.L("Holiday cover"), fmt.Sprintf(lang.L("%s covers for you from %s to %s."), c.By, spokenDay(c.From), spokenDay(c.Until)),
		kit.Row(8, button(lang.L("Change cover…"), func() { s.setCover(c) }), button(lang.L("End cover"), func() {
			d.do(lang.L("Nobody covers for you now. Tasks that were passed on stay where they are."),
				func() error { return d.engine.SetCover(lwe.Cover{}) })
		})))
}

func spokenDay(date string) string {
	if day, err := time.Parse(time.DateOnly, date); err == nil {
		return day.Format(lang.L("2 Jan 2006"))
	}
	return date
}

func (s *settings) setCover(now lwe.Cover) {
	d := s.desk
	host := form.Host{Canvas: d.app.canvas(), Now: d.engine.Now}
	by, from, until := form.NewPeople(false, d.addresses), host.NewDate(lang.L("Today")), host.NewDate(lang.L("Type or choose a day"))
	by.Text, from.Text, until.Text = now.By, now.From, now.Until
	submits(until, d.app.ask(question{
		title: lang.L("Holiday cover"), verb: lang.L("Save"),
		body: []kit.Object{
			kit.Para(lang.L("Your open and new tasks go to this person, and the history shows both names. The owners of your "+
				"threads are told, and their LWE passes the tasks on, so this computer can be off."), kit.Body),
			kit.Field(lang.L("Who covers for you"), by),
			kit.Grid(200, 10, kit.Field(lang.L("First day"), from), kit.Field(lang.L("Last day"), until))},
		prepare: func() func() error {
			c := lwe.Cover{By: by.Text, From: strings.TrimSpace(from.Text), Until: strings.TrimSpace(until.Text)}
			return func() (err error) {
				if c.By, err = onePerson(c.By); err != nil {
					return err
				} else if c.Until == "" {
					return errors.New(lang.L("Give the last day on which you are away."))
				}
				return d.engine.SetCover(c)
			}
		},
		done: d.saying(lang.L("Your cover is set up")),
	}))
}

func (s *settings) handOver() {
	const someoneElse, finishedToo = 1, 1
	d, slot := s.desk, kit.NewSlot()
	leaver := form.NewPeople(false, d.addresses)
	leaverField := kit.Field(lang.L("Who has left"), leaver,
		kit.Para(lang.L("You can do this in the threads that you own, and in those where you are their deputy."), kit.Small))
	whose := kit.NewSwitch(0, func(i int) { slot.Set(when(i == someoneElse, leaverField)) },
		lang.L("My own work"), lang.L("That of someone who has left"))
	scope := kit.NewSwitch(0, nil, lang.L("Unfinished threads"), lang.L("Finished ones too, for their files"))
	d.handOver(lang.L("Hand over"), form.NewPeople(false, d.addresses), func() (succession lwe.Succession, err error) {
		if whose.Chosen() == someoneElse {
			succession.From, err = onePerson(leaver.Text)
		}
		succession.Finished = scope.Chosen() == finishedToo
		return succession, err
	}, kit.Para(lang.L("A successor gets the tasks, the roles and the threads, with the earlier files. Everyone in those threads sees it."), kit.Body),
		kit.Field(lang.L("Whose work"), kit.Flow(0, whose)), slot.Box, kit.Field(lang.L("In which threads"), kit.Flow(0, scope)))
}

// handOver asks for a successor below the other inputs, which what reads.
func (d *desk) handOver(title string, to *kit.Entry, what func() (lwe.Succession, error), body ...kit.Object) {
	d.propose(proposal{
		title: title, question: lang.L("Hand all this over?"), verb: lang.L("Hand over"), said: lang.L("Threads handed over: %d"),
		body: append(body, kit.Field(lang.L("Successor"), to)),
		prepare: func(reason string) func(bool) ([]lwe.Effect, error) {
			succession, err := what()
			if succession.Reason = reason; err == nil {
				succession.To, err = onePerson(to.Text)
			}
			return func(preview bool) ([]lwe.Effect, error) {
				if err != nil {
					return nil, err
				}
				succession.Preview = preview
				return d.engine.HandOver(succession)
			}
		},
	})
}
