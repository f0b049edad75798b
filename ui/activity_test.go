package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
)

const review = `
name: Review
roles: {author: starter, legal: {}, finance: {}}
fields: {price: money}
activities:
  draft: {by: author, title: Write the offer, edit: [price, files], next: {all: [law, money]}}
  law: {by: legal, title: Check the law, edit: [price, files], next: collect}
  money: {by: finance, title: Check the money, edit: [price, files], next: collect}
  collect:
    by: author
    title: Collect the answers
    join: all
    edit: [price, files]
    outcomes: {accept: end, send_back: draft}
`

const claim = `
name: Claim
roles: {claimant: starter, boss: {not: claimant}}
fields:
  purpose: {type: text, required: true}
  day: date
  urgent: bool
  kind: {type: choice, of: [travel, meals]}
  receipt: file
  bank: {holder: text}
  lines:
    type: list
    of:
      quantity: {type: number, required: true}
      price: {type: money, required: true}
      cost: {type: money, value: quantity * price}
  total: {type: money, value: sum(lines.cost)}
activities:
  claim: {by: claimant, title: Make the claim, names: [boss], next: approve}
  approve: {by: boss, title: Approve the claim, outcomes: {approve: end, reject: end}}
`

func TestStartWakesWhenEveryComponentHasArrivedAndClashesAreSettled(t *testing.T) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	thread := ann.begins(loadPath(t, review, "offer.txt", "terms\n"), "legal", bob.address, "finance", cy.address)
	ann.does(lwe.Input{Fields: map[string]string{"price": "100"}})
	bob.does(lwe.Input{Fields: map[string]string{"price": "110"}, Comment: "**Not** Markdown"}, "offer.txt", "Bob's\n")

	s := ann.opensTask()
	s.sees("Collect the answers", "1 of 2 components", "Still owed", cy.address)
	if !s.buttons("Start")[0].Disabled() {
		t.Fatal("Start is awake while a component is missing")
	}
	cy.does(lwe.Input{Fields: map[string]string{"price": "120"}}, "offer.txt", "Cy's\n")
	s.presses("Start")
	s.sees("**Not** Markdown", "110.00", "120.00", "This file was changed in more than one way",
		"If you choose Send back")

	s.presses("Accept…")
	s.sees("Nothing was sent")
	keepAfter := func(text string, n int) { test.Tap(after[*kit.Button](s, text, n)) }
	keepAfter("120.00", 0)
	s.presses("Accept…")
	s.sees("Settle what is marked among the files")
	keep := s.buttons("Keep this")[2:]
	test.Tap(keep[0])
	s.losesSightOf("This file was changed in more than one way")
	task := must(ann.Task(must(ann.Todo(lwe.ByArrival))[0].ID))
	kept := string(must(os.ReadFile(filepath.Join(task.Folder, "offer.txt"))))
	if kept != "Bob's\n" && kept != "Cy's\n" {
		t.Fatalf("the file holds %q, which is nobody's version", kept)
	}

	s.presses("Accept…")
	s.sees("Accept and send?", "The thread is then finished.")
	s.proceed()
	s.repeats(fyne.KeyReturn)
	if s.buttons("Cancel") == nil || s.canvas().Focused().(*kit.Button).Disabled() {
		t.Fatal("a key that was held down confirmed the dialog")
	}
	s.key(fyne.KeyReturn)
	s.sees("Nothing to do")
	if status := must(ann.Status(thread)); status.State != "finished" || status.Fields.Get("price").Float() != 120 {
		t.Fatalf("the thread is %s with %s", status.State, status.Fields)
	}
}

func TestEveryTypeOfFieldReachesTheNextPerson(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	thread := ann.begins(loadPath(t, claim))
	s := ann.opensTask()
	s.presses("Start")
	s.presses("Finish…")
	s.sees("Purpose is required")
	s.keys("Trade fair") // The keyboard has gone to the field with the problem.
	s.losesSightOf("Purpose is required")

	s.types("Day", "31 February 2026")
	s.sees("Day: ")
	s.types("Day", "3 March 2026")
	s.tabs(1)
	s.key(fyne.KeyRight)
	after[*kit.Chooser](s, "Kind", 0).SetSelected("meals")
	s.types("Holder", "A. Okafor")
	for row, line := range [][2]string{{"2", "10.50"}, {"9", "9"}, {"3", "1000"}} {
		s.presses("Add a row")
		s.keys(line[0])
		s.typesInRow(row, "Price", line[1])
	}
	s.sees("21.00", "81.00", "3\u00a0102.00")
	test.Tap(s.buttons("Remove this row")[1])
	s.sees("3\u00a0021.00")

	s.dropped([]string{writeFile(t, "till.txt", "42")})
	s.sees("till.txt", "Added")
	s.presses("Choose…")
	for _, key := range []fyne.KeyName{fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn} {
		s.key(key)
	}
	s.types("Boss", "Bob <BOB@example.org>")
	s.types("Your comment", "Thanks")
	s.sees("Task: Approve the claim", "Not encrypted")
	s.presses("Finish…")
	s.presses("Send")
	s.sees("Nothing to do")

	s.opensLatestThread()
	s.sees("With bob@example.org", "Thanks", "Sent")
	must(bob.Sync(t.Context()))
	want := `{"bank":{"holder":"A. Okafor"},"day":"2026-03-03","kind":"meals","lines":[{"cost":21,"price":10.5,` +
		`"quantity":2},{"cost":3000,"price":1000,"quantity":3}],"purpose":"Trade fair","receipt":"till.txt",` +
		`"total":3021,"urgent":true}`
	if got := must(bob.Status(thread)).Fields.String(); got != want {
		t.Fatalf("Bob has\n%s\nwant\n%s", got, want)
	}
	s.sees("Delivered")
}

func TestArrivingMailTakesNeitherTheFocusNorWhatIsTyped(t *testing.T) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	ann.begins(loadPath(t, claim))
	s := ann.opensTask()
	s.presses("Start")
	box := s.types("Purpose", "Trade")

	bob.begins(loadPath(t, review), "legal", ann.address, "finance", cy.address)
	bob.does(lwe.Input{})
	s.sees("Check the law")
	s.keys(" fair")
	if s.canvas().Focused() != box || box.Text != "Trade fair" || after[*kit.Entry](s, "Purpose", 0) != box {
		t.Fatalf("after the refresh the box holds %q, and the focus is on %T", box.Text, s.canvas().Focused())
	}
}

func TestADraftSurvivesClosingTheWindowInMidWord(t *testing.T) {
	ann := newOffice(t).person("ann")
	ann.begins(loadPath(t, claim))
	s := ann.opensTask()
	s.presses("Start")
	s.presses("Add a row")
	s.keys("tw")
	s.types("Your comment", "Half a tho")
	s.Close()

	s = ann.opensTask()
	for label, want := range map[string]string{"Quantity": "tw", "Your comment": "Half a tho"} {
		if got := after[*kit.Entry](s, label, 0).Text; got != want {
			t.Errorf("%s holds %q, want %q", label, got, want)
		}
	}
	s.sees("item 1, quantity")
}

func TestFieldsAreFilledInFromAFile(t *testing.T) {
	ann := newOffice(t).person("ann")
	ann.begins(loadPath(t, claim))
	s := ann.opensTask()
	s.presses("Start")
	box := after[*kit.Entry](s, "Purpose", 0)
	s.desk.todo.detail.(*activity).draft.fillFrom(
		writeFile(t, "claim.json", `{"purpose": "Fair", "lines": [{"quantity": 8, "price": 1.125}]}`))
	s.sees("Fields filled in: 2", "9.00")
	if box.Text != "Fair" {
		t.Fatalf("the purpose is %q", box.Text)
	}
}

func TestFilesFollowEditsMadeOutsideAndProgramsAreNeverOpened(t *testing.T) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	bob.begins(loadPath(t, review, "offer.txt", "terms\n", "run me.sh", "echo hello\n"),
		"legal", ann.address, "finance", cy.address)
	bob.does(lwe.Input{})
	s := ann.opensTask()
	s.sees("Unknown path")
	s.presses("Start")
	s.sees("Show folder")
	folder := must(ann.Task(must(ann.Todo(lwe.ByArrival))[0].ID)).Folder
	offer := filepath.Join(folder, "offer.txt")

	for name, want := range map[string]string{"offer.txt": offer, "run me.sh": folder} {
		test.Tap(after[*kit.Button](s, name, 0))
		if got := <-s.loop.opened; got != fileURL(want).String() {
			t.Errorf("Open on %s opened %s, want %s", name, got, want)
		}
	}

	ok(t, os.WriteFile(offer, []byte("better terms\n"), 0o600))
	s.sees("Changed", "13 bytes")
	s.presses("Restore offer.txt")
	s.sees("Your own version has been kept")
	s.key(fyne.KeyEscape)
	s.losesSightOf("13 bytes")
	s.presses("Remove offer.txt")
	s.presses("Remove")
	s.sees("Removed")
	if _, err := os.Stat(offer); !os.IsNotExist(err) {
		t.Fatalf("the file is still there: %v", err)
	}
}

func TestFinishingLeadsToAFileThatMayNotBeChanged(t *testing.T) {
	const reading = `
name: Reading
roles: {author: starter, reader: {}}
activities:
  write: {by: author, next: read}
  read: {by: reader, next: end}`
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	bob.begins(loadPath(t, reading, "offer.txt", "terms\n"), "reader", ann.address)
	bob.does(lwe.Input{Comment: strings.Repeat("A long comment pushes the files out of sight.\n", 60)})
	s := ann.opensTask()
	s.presses("Start")
	s.sees("Show folder")
	offer := filepath.Join(must(ann.Task(must(ann.Todo(lwe.ByArrival))[0].ID)).Folder, "offer.txt")
	ok(t, os.Chmod(offer, 0o600))
	ok(t, os.WriteFile(offer, []byte("better terms\n"), 0o600))

	s.presses("Finish…")
	s.sees("Settle what is marked among the files")
	const undo = "Undo this, and keep my copy aside"
	if at := s.loop.Driver().AbsolutePositionForObject(s.buttons(undo)[0]); at.Y < 0 || at.Y > s.canvas().Size().Height {
		t.Errorf("the remedy is out of sight, at %v", at)
	}
	s.presses(undo)
	s.sees("Your own version has been kept")
	s.key(fyne.KeyEscape)
	s.presses("Finish…")
	s.sees("Finish and send?")
}

func TestAFolderThatAppearsAfterThePageIsWatched(t *testing.T) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	bob.begins(loadPath(t, review, "offer.txt", "terms\n"), "legal", ann.address, "finance", cy.address)
	bob.does(lwe.Input{})
	must(ann.Sync(t.Context()))
	folder := must(ann.Start(t.Context(), must(ann.Todo(lwe.ByArrival))[0].ID)).Folder
	aside := filepath.Join(t.TempDir(), "not unpacked yet")
	ok(t, os.Rename(folder, aside))
	s := ann.opensTask()
	s.sees("Your comment")

	ok(t, os.Rename(aside, folder))
	s.sees("Show folder")
	ok(t, os.WriteFile(filepath.Join(folder, "offer.txt"), []byte("better terms\n"), 0o600))
	s.sees("Changed", "13 bytes")
}

func TestOnlyDocumentsCountAsSafeToOpen(t *testing.T) {
	const programs = "a.exe a.pdf.exe a.SH a.desktop a.command a.lnk a.js a.html a.docm a.py Makefile"
	for name := range strings.FieldsSeq(programs) {
		if isDocument(name) {
			t.Errorf("%s would be opened", name)
		}
	}
	if !isDocument("Offer.PDF") {
		t.Error("a PDF would not be opened")
	}
	if got := plainFolder(filepath.Join("Budget v1.2", "Invoice.app")); got != "Budget v1.2" {
		t.Errorf("the folder shown is %s", got)
	}
}
