package ui

import (
	"fmt"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"example.org/lwe/lwe"
)

// opensLatestThread goes to the overview, and opens its first row.
func (s *screen) opensLatestThread() {
	s.t.Helper()
	s.presses("Overview")
	s.until("a thread in the overview", func() bool { return s.desk.threads.table.page.Total > 0 })
	s.key(fyne.KeyReturn)
}

const shopping = `
name: Shopping
title: "{item}"
roles: {clerk: starter, boss: {}}
fields: {item: text, needed: date}
activities:
  ask: {by: clerk, next: approve}
  approve: {by: boss, due: needed, next: end}`

func TestALateThreadIsFoundAndNudged(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	for _, order := range [][2]string{{"Lamp", "2020-01-31"}, {"Desk", "2099-01-31"}} {
		ann.begins(loadPath(t, shopping), "boss", bob.address)
		ann.does(lwe.Input{Fields: map[string]string{"item": order[0], "needed": order[1]}, Comment: order[0] + " for Zoë"})
	}
	s := ann.opensWindow()
	s.presses("Overview")
	s.sees("Desk\nShopping\nbob@example.org\nApprove\nRunning", "days overdue", "Threads: 2")
	s.presses("Due")
	s.until("the late one first", func() bool { return strings.Index(s.text(), "Lamp") < strings.Index(s.text(), "Desk") })

	s.desk.search()
	s.keys("zoe chair")
	s.presses("Show all threads")
	s.keys("zoe")
	s.sees("Desk for Zoë · Comment by ann@example.org")
	s.desk.threads.filters.state.SetSelected("Overdue")
	s.losesSightOf("Desk")
	s.key(fyne.KeyReturn)
	s.key(fyne.KeySpace)
	s.sees("Selected: 1 of 1")
	s.presses("Nudge…")
	s.presses("Send the reminders")
	s.sees("Nudged: 1 of 1")
}

func TestEachActivityStandsUnderItsHolder(t *testing.T) {
	ann := newOffice(t).person("ann")
	ann.begins(loadPath(t, review), "legal", "zoe@example.org", "finance", "bob@example.org")
	ann.does(lwe.Input{})
	s := ann.opensWindow()
	s.presses("Overview")
	s.sees("bob@example.org, zoe@example.org\nCheck the money, Check the law")
}

func TestTheTableReadsRowsAsTheyComeIntoView(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	path := loadPath(t, shopping)
	for i := range 50 {
		must(ann.New(path, "", lwe.Input{Roles: map[string][]string{"boss": {bob.address}}, Fields: map[string]string{"item": fmt.Sprint("Item ", i)}}))
	}
	ann.does(lwe.Input{})
	s := ann.opensWindow()
	s.presses("Overview")
	s.sees("Threads: 50", "Item 49")
	if held := len(s.desk.threads.table.page.Rows); held == 50 {
		t.Errorf("the table has read all %d rows", held)
	}
	s.key(fyne.KeyEnd)
	s.sees("Item 1\n")
	s.key(fyne.KeyReturn)
	s.sees("Item 1\n", "Started by")
	s.key(fyne.KeyReturn)
	s.presses("Select all that are running")
	s.sees("Selected: 50 of 50")

	s.canvas().Focus(s.desk.threads.view)
	s.key(fyne.KeyRight)
	s.sees("Ask\nShopping\n1 completed: usually under a minute, at most under a minute · 49 open")
	s.presses("To do")
	s.presses("Open the first")
	s.sees("Usually takes you under a minute")
}
