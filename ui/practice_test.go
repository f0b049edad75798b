package ui

import (
	"os"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
)

const rehearsed = `name: Tender
roles: {lead: starter, checker: {}, client: {guest: true}}
fields: {price: {type: money, required: true}}
activities:
  write: {by: lead, title: Write the offer, names: checker, next: check}
  check: {by: checker, title: Check the offer, due: 2d, rules: [{when: due, do: remind}], next: decide}
  decide: {by: client, title: Decide, outcomes: {accept: {end: won}, refuse: {end: lost}}}
`

// choosesFromClock picks an entry of the clock's menu, by keyboard.
func (s *screen) choosesFromClock(entry int) {
	s.presses("Move the clock")
	for range entry + 1 {
		s.key(fyne.KeyDown)
	}
	s.key(fyne.KeyReturn)
}

func TestOnePersonPlaysEveryRoleAndNothingIsSent(t *testing.T) {
	o := newOffice(t)
	ann := o.person("ann")
	s := ann.opensWindow()
	s.presses("Paths")
	s.desk.practise(loadPath(t, rehearsed, "terms.txt", "30 days"))

	s.sees("You play Lead", "Nothing is sent or kept")
	home := s.desk.page().(*stage).scene.Owner.Home()
	s.dropped([]string{writeFile(t, "map.txt", "here")})
	s.sees("Nothing here takes these files")
	s.presses("Start")
	s.types("Price", "900")
	if named := after[*kit.Entry](s, "Checker", 1).Text; named != "checker@practice.example" {
		t.Errorf("the checker is %q", named)
	}
	s.presses("Finish…")
	s.presses("Send")

	// The checker lets the deadline pass, and is reminded.
	s.sees("You play Checker", "Mails: 1")
	s.choosesFromClock(0)
	s.sees("overdue", "Mails: 2")
	s.desk.page().(*stage).detail.(*playerPage).turnTo(mailTab)
	s.sees("Reminder: Check the offer")
	s.desk.page().(*stage).detail.(*playerPage).turnTo(taskTab)
	s.presses("Start")
	s.presses("Finish…")
	s.presses("Send")

	// The client is a guest, whose unclear reply goes to the lead.
	s.sees("You play Client", "terms.txt", "Price: 900.00")
	s.presses("Reply “Accept”…")
	s.types("Their reply", "Why not")
	s.presses("Reply")
	s.sees("You play Lead", "Why not")
	s.presses("Record “Accept”")
	s.sees("The thread has ended")
	s.presses("See the thread")
	s.sees("By plain reply")

	s.presses("Start over")
	s.sees("Write the offer", "Mails: 0")
	s.presses("Back")
	if s.desk.current != pathsPage {
		t.Errorf("Back leads to %s", s.window.Title())
	}
	s.Close()
	if _, err := os.Stat(home); err == nil || o.server.Sent() > 0 || len(must(ann.Threads())) > 0 {
		t.Errorf("the practice has left its home, %d mails or a thread", o.server.Sent())
	}
}

func TestATemplateOfTheGalleryIsCopiedOrStartsAThread(t *testing.T) {
	ann := newOffice(t).person("ann")
	s := ann.opensWindow()
	s.presses("New thread")
	s.sees("Leave request", "outside lawyer")
	test.Tap(s.buttons("Change a copy")[1])
	s.until("the designer", func() bool { return strings.Contains(s.window.Title(), "Expense claim") })
	s.desk.show(newThreadPage)
	test.Tap(s.buttons("Use it")[0])
	s.types("Manager", "bob@example.org")
	s.types("Personnel", "pat@example.org")
	s.presses("Start the thread")
	s.sees("Ask for leave", "Started")
	if tasks := must(ann.Todo(lwe.ByArrival)); len(tasks) != 1 {
		t.Errorf("she has %+v", tasks)
	}
}
