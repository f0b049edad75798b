package lwe_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const oneDay = 24 * time.Hour

// lettersTo returns the ordinary mails in an inbox.
func lettersTo(o *office.Office, address string) []string {
	var letters []string
	for _, mail := range o.Server.Mails(address, "") {
		if !bytes.Contains(mail, []byte("multipart/mixed")) {
			letters = append(letters, string(mail))
		}
	}
	return letters
}

func TestASilentHolderIsRemindedAndThenLosesTheTask(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := ann.New(o.Path(`
name: Approval
roles: {author: starter, manager: {not: author}, deputies: {many: true}}
activities:
  write: {by: author, next: approve}
  approve:
    by: manager
    due: 3d
    next: confirm
    rules:
      - {when: due-1d, do: remind, every: 1d}
      - {when: due+2d, do: {reassign: deputies}}
  confirm: {by: manager, next: end}`, "files/memo.txt", "memo"), office.Roles{"manager": {bob}, "deputies": {ann, cy}})
	ann.Done("write", "", nil)
	o.Settle()
	holds(t, ann.Status(thread).Timers[1], "the task goes to the deputies")
	for _, step := range []struct {
		wait      time.Duration
		reminders int
	}{{oneDay, 0}, {oneDay, 1}, {time.Hour, 1}, {2 * oneDay, 2}} {
		o.Shift(step.wait)
		o.Settle(ann)
		same(t, len(lettersTo(o, bob.Address)), step.reminders)
	}
	holds(t, lettersTo(o, bob.Address)[0], "Subject: Reminder: Approve: Approval")
	o.Shift(oneDay)
	o.Settle(ann, cy) // the author may not approve, so it goes to the second deputy
	same(t, cy.Reads("approve", "memo.txt"), "memo")
	cy.Done("approve", "", nil)
	o.Settle()
	bob.Sees()
	bob.IsTold("Approve")
	cy.Sees("confirm ready")
	same(t, slices.ContainsFunc(ann.Status(thread).Steps, func(s lwe.Step) bool { return slices.Contains(s.Marks, "takeover") }), true)
}

func TestAnAnswerThatLiesInTheMailboxBeatsTheDeadline(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	path := o.Path(`
name: Offer
roles: {seller: starter, buyer: {}}
activities:
  offer: {by: seller, next: answer}
  answer: {by: buyer, due: 1d, next: {end: taken}, rules: [{when: due, do: {route: {end: lapsed}}}]}`)
	answered := ann.New(path, office.Roles{"buyer": {bob}})
	ann.Done("offer", "", nil)
	o.Settle()
	bob.Done("answer", "", nil)
	ignored := ann.New(path, office.Roles{"buyer": {bob}})
	ann.Records("offer", lwe.Input{})
	o.Shift(2 * oneDay)
	o.Settle()
	same(t, ann.Status(answered).Result+" "+ann.Status(ignored).Result, "taken lapsed")
	bob.Sees()
}

func TestWorkingDaysAndDatesFollowThePathsZone(t *testing.T) {
	o := office.New(t) // Monday 2 March 2026, 09:00 UTC
	ann := o.Person("ann")
	ann.New(o.Path(`
name: Embargo
timezone: Pacific/Auckland
holidays: [2026-03-09]
roles: {me: starter}
fields: {lifts: date}
activities:
  file: {by: me, due: 5bd, next: publish}
  publish: {by: me, not_before: lifts, next: end}`), nil)
	same(t, ann.Task("file").Due.Format("Mon 2 Jan 15:04 -07"), "Tue 10 Mar 22:00 +13")
	ann.Done("file", "", office.Fields{"lifts": "4 March 2026"})
	o.Shift(25 * time.Hour)
	ann.Sees("publish blocked")
	ann.IsRefused("publish", lwe.Input{}, "may not start before Wed 4 Mar 2026, 00:00 (+13:00)")
	o.Shift(time.Hour)
	ann.Sees("publish ready")
}

func TestEveryEventSetsOffItsRuleOnceAndActionsRaiseFurtherEvents(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := ann.New(o.Path(`
name: Events
roles: {author: starter, reader: {}, pricer: {}, watcher: watcher@example.org}
fields: {price: number, seen: number}
activities:
  write: {by: author, next: {all: [read, reprice]}}
  reprice: {by: pricer, edit: [price], next: end}
  read:
    by: reader
    edit: [seen, files]
    next: {notify: watcher, template: letters/end.txt}
    rules:
      - {when: arrived, do: {notify: watcher, message: It arrived}}
      - {when: started, do: {notify: watcher, message: It started}}
      - {when: {changed: price}, if: price > 10, do: {signal: dear}}
      - {when: {signal: dear}, do: [{notify: watcher, message: "It costs {price}"}, {service: count}]}
      - {when: done, do: {service: count}}
      - {when: done, if: seen > 5, do: {fail: miscounted}}`,
		"letters/end.txt", "Subject: Read\n\nSeen {seen} times",
		"services/count.lua", `doc.seen = (doc.seen or 0) + 1 files.write("log.txt", (files.read("log.txt") or "") .. "x")`),
		office.Roles{"reader": {bob}, "pricer": {cy}})
	ann.Done("write", "", nil)
	o.Settle()
	bob.Writes("read", "log.txt", "mine ")
	o.Settle()
	cy.Done("reprice", "", office.Fields{"price": "12"})
	o.Settle()
	same(t, bob.Done("read", "", nil).Letters[0], "watcher@example.org")
	o.Settle()
	letters := lettersTo(o, "watcher@example.org")
	same(t, len(letters), 4)
	for i, text := range []string{"It arrived", "It started", "It costs 12", "Seen 2 times"} {
		holds(t, letters[i], text)
	}
	var log bytes.Buffer
	o.Must(ann.Engine.SaveFile(thread, "log.txt", &log))
	same(t, log.String(), "mine xx")
	same(t, ann.Status(thread).State, "finished")
}

func TestRulesThatFeedEachOtherComeToRest(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	thread := ann.New(o.Path(`
name: Echo
roles: {me: starter}
activities:
  open: {by: me, next: listen}
  listen: {by: me, next: end, rules: [{when: arrived, do: {route: listen}}]}`), nil)
	ann.Done("open", "", nil)
	ann.IsTold("loop without an end")
	steps := len(ann.Status(thread).Steps)
	ann.Sync()
	same(t, len(ann.Status(thread).Steps), steps)
}
