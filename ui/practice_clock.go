package ui

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/ui/internal/kit"
)

// offerTimes opens the menu of how far the clock can be moved.
func (s *stage) offerTimes() {
	by := func(length time.Duration) func() { return func() { s.wait(s.session.Now().Add(length)) } }
	kit.Menu(s.later, menuOf([]action{
		{!s.scene.Next.IsZero(), fmt.Sprintf(lang.L("To the next deadline or timer: %s"), moment(s.scene.Next)), s.waitForNext},
		{true, lang.L("An hour on"), by(time.Hour)},
		{true, lang.L("A day on"), by(day)},
		{true, lang.L("A week on"), by(7 * day)},
		{true, lang.L("Another time…"), s.askForTime},
	})...)
}

func (s *stage) waitForNext() { s.wait(s.scene.Next) }

func (s *stage) wait(until time.Time) {
	ctx, session, mails := s.ctx, s.session, len(s.scene.Mails)
	s.later.Disable()
	inOrder(ctx, s.desk.app, func() (int, error) {
		if err := session.Wait(ctx, until); err != nil {
			return 0, err
		}
		scene, err := session.Look(ctx)
		return len(scene.Mails) - mails, err
	}, func(sent int, err error) {
		if s.refresh(); err != nil {
			s.desk.app.fail(err)
			return
		}
		s.desk.app.toast.say(fmt.Sprintf(lang.L("It is now %s. Mails meanwhile: %d"), moment(until), sent))
	})
}

func (s *stage) askForTime() {
	var until time.Time
	box, session := kit.NewEntry(lang.L("3 days")), s.session
	example := s.scene.Now.AddDate(0, 1, 0).Format(time.DateOnly)
	submits(box, s.desk.app.ask(question{
		title: lang.L("Move the clock"), verb: lang.L("Move it"),
		body: []kit.Object{kit.Field(lang.L("How far"), box,
			kit.Para(fmt.Sprintf(lang.L("A time such as 4 hours, 5 working days or 6 months, or a date such as %s."), example), kit.Small))},
		prepare: func() func() error {
			typed := box.Text
			return func() (err error) {
				until, err = session.Until(typed)
				return err
			}
		},
		done: func() { s.wait(until) },
	}))
}
