package ui

import (
	"bytes"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
)

const note = `
name: Note
title: "Note: {subject}"
roles: {writer: starter, reader: {not: writer}}
fields: {subject: text}
activities:
  write: {by: writer, title: Write the note, next: read}
  read: {by: reader, title: Read the note, outcomes: {agree: end, object: {fail: objection}}}
`

func subject(text string) lwe.Input { return lwe.Input{Fields: map[string]string{"subject": text}} }

func TestANewThreadFromAFolderGoesStraightToItsFirstTask(t *testing.T) {
	ann := newOffice(t).person("ann")
	s := ann.opensWindow()
	s.presses("Start a thread")
	s.sees("Templates", "Annual budget", "Purchase request")

	s.desk.newThread.openFolder(
		filepath.Dir(writeFile(t, "path.yaml", strings.Replace(note, "next: read", "next: reed", 1))))
	s.sees("path.yaml:7:", `did you mean "read"`)

	s.desk.newThread.openFolder(filepath.Dir(writeFile(t, "path.yaml", note)))
	s.types("Reader", ann.address)
	s.presses("Start the thread")
	s.sees("cannot be both")
	s.types("Reader", "bob@example.org")
	s.dropped([]string{writeFile(t, "map.txt", "here")})
	s.presses("Start the thread")
	s.sees("Write the note", "Started", "map.txt")
	if box := after[*kit.Entry](s, "Subject", 0); s.canvas().Focused() != box {
		t.Fatalf("the keyboard is on %T, not in the form", s.canvas().Focused())
	}
}

func TestTheListSortsAndKeepsItsSelection(t *testing.T) {
	ann := newOffice(t).person("ann")
	ann.begins(loadPath(t, note), "reader", "bob@example.org")
	ann.begins(loadPath(t, strings.Replace(note, "title: Write the note", "title: Hurry, due: 1h", 1)), "reader",
		"bob@example.org")
	s := ann.opensTask()
	s.until("the urgent task", func() bool { return strings.HasPrefix(s.window.Title(), "Hurry (Ready)") })
	s.sees("Due in")
	s.key(fyne.KeyDown)
	s.until("the other task", func() bool { return strings.HasPrefix(s.window.Title(), "Write the note (Ready)") })

	s.canvas().FocusPrevious()
	s.key(fyne.KeyRight)
	s.until("the oldest first", func() bool { return s.desk.todo.items[0].Title == "Write the note" })
	if title := s.window.Title(); !strings.HasPrefix(title, "Write the note") {
		t.Fatalf("after sorting the page is %s", title)
	}
}

func TestAListOfThousandsMakesOnlyTheLinesInView(t *testing.T) {
	s := newOffice(t).person("ann").opensWindow()
	s.sees("Nothing to do")
	tasks := make([]lwe.Task, 5000)
	for i := range tasks {
		tasks[i] = lwe.Task{ID: strconv.Itoa(i), Title: "One of many", State: lwe.Ready}
	}
	s.desk.todo.set(tasks)
	if lines := strings.Count(s.text(), "One of many"); lines < 5 || lines > 15 {
		t.Fatalf("%d lines were made", lines)
	}
}

func TestWorkGoesOnOfflineAndABounceShowsItsRemedy(t *testing.T) {
	o := newOffice(t)
	ann := o.person("ann")
	ann.begins(loadPath(t, note), "reader", "nobody@example.org")
	o.server.Offline()
	s := ann.opensTask()
	s.presses("Start")
	s.presses("Finish…")
	s.presses("Send")
	s.sees("Offline", "mail queued: 1")

	ok(t, o.server.Online())
	s.presses("Sync now")
	s.opensLatestThread()
	s.sees("Bounced", "Mail to nobody@example.org did not arrive.", "Send again")
	s.presses("Notices")
	s.presses("Dismiss all")
	s.sees("No notices")
}

func TestTheOwnerCancelsAFailedThreadAndItsRecordVerifies(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	thread := ann.begins(loadPath(t, note), "reader", bob.address)
	ann.does(subject("Lunch"))
	bob.does(lwe.Input{Outcome: "object", Comment: "Not on Friday"})

	s := ann.opensWindow()
	s.opensLatestThread()
	s.sees("Note: Lunch", "This thread has failed", "Objection", "Not on Friday", "Choose the way on")
	s.presses("Cancel the thread…")
	s.keys("Another day")
	s.key(fyne.KeyReturn)
	s.sees("Cancelled", "Another day")

	var record bytes.Buffer
	ok(t, s.desk.export(thread, ".lwe", &record))
	s.verify(writeFile(t, "record.lwe", record.String()))
	s.sees("This record is sound", bob.address)
	s.key(fyne.KeyEscape)
	s.verify(writeFile(t, "half.lwe", record.String()[:record.Len()/2]))
	s.sees("That did not work")
}

func TestASavedMailOpensLikeOneThatArrived(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	bob.begins(loadPath(t, note), "reader", ann.address)
	bob.does(subject("Keys"))
	mail := o.server.Take(ann.address)[0]

	s := ann.opensWindow()
	s.sees("Nothing to do")
	s.dropped([]string{writeFile(t, "saved.eml", string(mail))})
	s.sees("Note: Keys", "With you")
	s.presses("Open task")
	s.sees("Read the note", "If you choose Object")
}

func TestAPathIsPublishedSharedAndAccepted(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	s := ann.opensWindow(bob)
	s.presses("Paths")
	s.sees("You have no paths yet")
	s.dropped([]string{filepath.Dir(writeFile(t, "path.yaml", note))})
	s.presses("Publish…")
	s.presses("Publish")
	s.presses("Share…")
	s.keys(bob.address)
	s.presses("Share")
	s.sees("queued to be sent")

	s.presses("Switch person")
	s.presses(bob.address)
	s.until("Bob's desk", func() bool { return s.desk.engine == bob.Engine })
	s.presses("Paths")
	s.sees("Offered to you", "Published by ann@example.org")
	s.presses("Add to my library")
	s.sees("In your library")
	s.presses("Remove…")
	s.presses("Remove")
	s.sees("You have no paths yet")
}

func TestAContactIsInvitedComparedAndTrusted(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	s := ann.opensWindow(bob)
	s.presses("Contacts")
	s.presses("Invite…")
	s.keys(bob.address)
	s.key(fyne.KeyReturn)
	s.until("Bob's key", func() bool {
		contact, _ := s.desk.contacts.item(bob.address)
		return contact.Fingerprint != ""
	})
	s.desk.contacts.focus()
	s.key(fyne.KeyEnd)

	s.presses("Compare fingerprints…")
	s.keys(must(ann.Contacts())[0].Fingerprint)
	s.presses("Confirm")
	s.until("the refusal", func() bool { return len(s.buttons("Confirm")) == 1 && !s.buttons("Confirm")[0].Disabled() })
	s.types("Their fingerprint", must(bob.Contacts())[0].Fingerprint)
	s.presses("Confirm")
	s.sees("Fingerprints were compared")

	s.presses("Trust")
	s.sees("Stop trusting")
	if trusted := must(ann.Trusted()); len(trusted) != 1 || trusted[0] != bob.address {
		t.Fatalf("Ann trusts %v", trusted)
	}
}

const amended = `
name: Order
roles: {buyer: starter, boss: {}}
fields: {amount: number}
activities:
  ask: {by: buyer, edit: [amount, files], next: approve}
  approve: {by: boss, outcomes: {approve: place, reject: end}}
  place: {by: buyer, edit: [amount, files], next: end}
`

func TestAnApprovalOfAnEarlierVersionStandsOutWithTheDifference(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	ann.begins(loadPath(t, amended, "order.txt", "one chair\n"), "boss", bob.address)
	ann.does(lwe.Input{Fields: map[string]string{"amount": "100"}})
	bob.does(lwe.Input{Outcome: "approve"})
	ann.does(lwe.Input{Fields: map[string]string{"amount": "900"}}, "order.txt", "nine chairs\n")

	s := ann.opensWindow()
	s.opensLatestThread()
	s.sees("Approved an earlier version", "100 → 900", "-one chair", "+nine chairs")
}

func TestANewKeyWaitsForThePersonsWord(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	bob.begins(loadPath(t, note), "reader", ann.address)
	bob.does(subject("Old laptop"))
	must(ann.Sync(t.Context()))
	bob = o.person("bob")
	bob.begins(loadPath(t, note), "reader", ann.address)
	bob.does(subject("New laptop"))

	s := ann.opensWindow()
	s.presses("Notices")
	s.presses("Open contact")
	s.sees("A new key claims this address", must(bob.Contacts())[0].Fingerprint)
	s.presses("Accept…")
	s.presses("Accept")
	s.sees("Earlier key")
	s.presses("To do")
	s.sees("Note: New laptop")
}

func TestLongTextNeverStretchesTheWindow(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	long := strings.Repeat("Donaudampfschiff", 40)
	bob.begins(loadPath(t, note), "reader", ann.address)
	bob.does(lwe.Input{Fields: map[string]string{"subject": long}, Comment: strings.Repeat(long+" ", 20)})

	s := ann.opensTask()
	s.window.Resize(fyne.NewSize(1024, 640))
	s.sees("Read the note", "Show more", "Who gets it next")
	for _, object := range s.objects() {
		if right := s.fyne.Driver().AbsolutePositionForObject(object).X + object.Size().Width; right > 1025 {
			t.Fatalf("a %T reaches to %v", object, right)
		}
	}
}
