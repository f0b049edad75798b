package web

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/lwe/lwe"
)

func (b *tab) starts(task string) {
	b.t.Helper()
	b.opens("/")
	b.follows(task)
	b.presses("Start")
}

func TestEveryTypeOfFieldIsFilledInWithoutAScript(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	thread := ann.begins(claim)
	b := ann.opensTab()
	b.starts("Claim your expenses")
	b.types("Purpose", "<b>Oslo</b>", "Nights", "45")
	b.presses("Finish…")
	b.sees("Nothing was sent", "From is required", "Lines is required", "Nights must meet the rule")

	b.types("Notes", "\nOne\nTwo", "Urgent", "No", "From", "2026-03-31", "Nights", "2", "What", "Train", "Kind", "travel",
		"Price", "1.1250", "Count", "8", "Companions, row 1", "Smith, Jo", "Manager", "Bob <bob@example.org>", "Your comment", "Soon, please")
	b.chooses("Upload a file for Receipt", "scan.pdf", "first try")
	b.presses("Add a row to Lines")
	b.types("What", "A mistake", "Price", "cheap")
	b.chooses("Upload a file for Receipt", "Tromsø.pdf", "%PDF")
	b.presses("Add a row to Lines")
	b.sees("Lines: item 2, price")
	b.types("What", "Hotel", "Price", "1.200,50 €")
	b.presses("Remove Lines, row 2")
	b.sees("Total1 209.50")
	b.presses("Finish…")
	b.sees("Finish and send?", "bob@example.org Task: Approve the claim", "Not encrypted", "Soon, please", "<b>Oslo</b>")
	b.presses("Send")
	b.sees("Done: Claim your expenses", "Nothing to do")
	o.settle()

	const want = `{"companions":["Smith, Jo"],"lines":[{"amount":9,"count":8,"kind":"travel","price":1.125,"what":"Train"},` +
		`{"amount":1200.5,"price":1200.5,"what":"Hotel"}],"notes":"\nOne\nTwo","purpose":"<b>Oslo</b>",` +
		`"receipt":"receipt/Tromsø.pdf","total":1209.5,"trip":{"from":"2026-03-31","nights":2},"urgent":false}`
	got := strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(must(bob.Status(thread)).Fields.String())
	if got != want || bob.reads(thread, "receipt/Tromsø.pdf") != "%PDF" {
		t.Errorf("Bob gets %s", got)
	}
	if left := must(os.ReadDir(folderOf(ann.Engine).path(uploads))); len(left) > 0 {
		t.Errorf("uploads are left behind: %v", left)
	}

	// A form that is sent back as it came changes nothing.
	bob.does(lwe.Input{Outcome: "send back", Comment: "Why the train?"})
	b.starts("Claim your expenses")
	b.sees("Why the train?")
	b.presses("Save the draft")
	if draft := must(ann.Task(ann.firstTask())).Draft; len(draft.Fields) > 0 {
		t.Errorf("the draft has %v", draft.Fields)
	}
	b.follows("History")
	b.sees("Running", "Send back", "Why the train?", "With you since")
	b.downloads("receipt/Tromsø.pdf", "%PDF")
}

func TestClashesInAFieldAndInFilesAreSettled(t *testing.T) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	thread := ann.begins(review, "offer.txt", "30 days\n", "annex/plan.bin", "\x00")
	ann.does(lwe.Input{Fields: map[string]string{"price": "100"}})
	bob.does(lwe.Input{Fields: map[string]string{"price": "90.1250"}}, "offer.txt", "14 days\n", "annex/plan.bin", "\x00b")
	b := ann.opensTab()
	b.follows("Collect the answers")
	b.sees("1 of 2 components", "Still owed")
	cy.does(lwe.Input{Fields: map[string]string{"price": "120"}}, "offer.txt", "60 days\n", "annex/plan.bin", "\x00c")

	b.starts("Collect the answers")
	b.presses("Accept…")
	b.sees("Nothing was sent", "Price was changed in several ways", "offer.txt was changed in more than one way", "Before: 100.00")
	b.downloads("Download offer.txt from cy", "60 days\n")
	b.presses("Keep this: Price from bob")
	b.presses("Keep this: offer.txt from cy")
	b.chooses("A new version of annex/plan.bin", "plan (1).bin", "\x00both")
	b.presses("Accept…")
	b.presses("Send")
	status := must(ann.Status(thread))
	if status.Result != "accepted" || status.Fields.Get("price").Float() != 90.125 ||
		ann.reads(thread, "offer.txt") != "60 days\n" || ann.reads(thread, "annex/plan.bin") != "\x00both" {
		t.Errorf("the thread is %+v", status)
	}
}

func TestFilesAreAddedReplacedRemovedAndRestored(t *testing.T) {
	o := newOffice(t)
	ann := o.person("ann")
	thread := ann.begins(`
name: Visit
roles: {me: starter}
fields: {place: text}
activities: {note: {by: me, edit: [place, files/*.txt, files/*.jpg], next: end}}`,
		"a.txt", "a", "b.txt", "b", "page.html", "<script>alert(1)</script>")
	b := ann.opensTab()
	b.starts("Note")
	b.downloads("page.html", "<script>alert(1)</script>")
	if kind := b.response.Header.Get("Content-Type"); kind != "application/octet-stream" {
		t.Errorf("a web page of the document comes as %s", kind)
	}
	b.chooses("Add files", "image.jpg", "one", "../image.jpg", "two", "run.exe", "MZ")
	b.types("Place", "Leeds")
	b.presses("Finish…")
	b.sees("Added image.jpg", "Added as image (2).jpg", "may not add or change run.exe")
	b.chooses("A new version of a.txt", "a.pdf", "%PDF")
	b.presses("Upload the new a.txt")
	b.sees("not of the same type")
	b.chooses("A new version of a.txt", "a (1).txt", "A")
	b.presses("Remove b.txt")
	b.downloads("a.txt", "A")
	b.presses("Restore b.txt")
	b.chooses("A file of fields", "fields.json", `{"plaice": "York"}`)
	b.presses("Fill in")
	b.sees("Nothing was filled in from fields.json")
	b.chooses("A file of fields", "fields.json", `{"place": "York"}`)
	b.presses("Finish…")
	b.sees("York")
	b.presses("Finish")
	for name, want := range map[string]string{"a.txt": "A", "b.txt": "b", "image.jpg": "one", "image (2).jpg": "two"} {
		if got := ann.reads(thread, name); got != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestAFileFieldNeverNamesAFileOnTheComputer(t *testing.T) {
	o := newOffice(t)
	ann, private := o.person("ann"), filepath.Join(t.TempDir(), "private.txt")
	ok(t, os.WriteFile(private, []byte("private"), 0o600))
	thread := ann.begins("name: Receipt\nroles: {me: starter}\nfields: {receipt: file}\nactivities: {note: {by: me, next: end}}")
	b := ann.opensTab()
	b.starts("Note")
	b.types("Receipt", private)
	b.presses("Save the draft")
	b.chooses("A file of fields", "fields.json", `{"receipt": "`+filepath.ToSlash(private)+`"}`)
	b.presses("Fill in")
	if draft := must(ann.Task(ann.firstTask())).Draft; len(draft.Fields) > 0 {
		t.Fatalf("the draft has %v", draft.Fields)
	}
	// The server's working folder has a file of this name too.
	b.chooses("Add files", "server.go", "mine")
	b.presses("Upload")
	b.types("Receipt", "server.go")
	b.presses("Remove server.go")
	b.opens(b.at.Path + "/send")
	b.sees("server.go is no longer in the document")
	b.presses("Finish…")
	b.presses("Finish")
	if status := must(ann.Status(thread)); status.State != "finished" || len(status.Files) > 0 {
		t.Errorf("the thread is %s, with %+v", status.State, status.Files)
	}
}

func TestAPoolsTaskIsClaimedAndReleased(t *testing.T) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	ann.begins(`
name: Call
roles: {caller: starter, desk: [bob@example.org, cy@example.org]}
activities: {call: {by: caller, next: answer}, answer: {by: desk, next: end}}`)
	ann.does(lwe.Input{})
	b := bob.opensTab()
	b.follows("Answer")
	for _, step := range []struct {
		button   string
		cysTasks int
	}{{"Claim", 0}, {"Release", 1}} {
		b.presses(step.button)
		if o.settle(); len(must(cy.Todo(lwe.ByArrival))) != step.cysTasks {
			t.Errorf("after %s, Cy does not have %d tasks", step.button, step.cysTasks)
		}
	}
}

func TestAHolderAsksSomeoneFirst(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	ann.begins(claim)
	b := ann.opensTab()
	b.starts("Claim your expenses")
	b.types("Purpose", "Oslo")
	b.presses("Ask someone first…")
	b.types("Whom to ask", "bob", "What they are to do", "Check the rates")
	b.presses("Next…")
	b.sees("is not a mail address")
	b.types("Whom to ask", bob.address)
	b.presses("Add a person")
	b.types("Whom to ask", "cy@example.org")
	b.presses("Next…")
	b.sees("Ask and send?", "cy@example.orgIn their turn")
	b.presses("Send")
	o.settle()
	if task := must(bob.Task(bob.firstTask())); task.Title != "Check the rates" || task.Fields.Get("purpose").String() != "Oslo" {
		t.Errorf("Bob has %+v", task)
	}
}

func TestOnlyWhatWasSeenIsSentAndLateTypingIsGivenBack(t *testing.T) {
	o := newOffice(t)
	ann := o.person("ann")
	ann.begins("name: Note\nroles: {me: starter}\nfields: {place: text}\nactivities: {note: {by: me, next: end}}")
	b, task := ann.opensTab(), ann.firstTask()
	b.starts("Note")
	b.presses("Finish…")
	must(ann.Save(task, lwe.Input{Fields: map[string]string{"place": "York"}}))
	b.presses("Finish")
	b.sees("Nothing was sent, because the task has changed", "York")

	b.follows("Back")
	ann.does(lwe.Input{})
	b.types("Your comment", "A long thought")
	b.presses("Finish…")
	b.gets(http.StatusBadRequest)
	b.sees("completed or withdrawn", "comment: A long thought")
}

func TestPlacesOfATableAreSettledOneByOne(t *testing.T) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	thread := ann.begins(review, "stock.csv", "Name,Count\nBolts,1\nNuts,2\n")
	ann.does(lwe.Input{})
	bob.does(lwe.Input{}, "stock.csv", "Name,Count\nBolts,10\nNuts,20\n")
	cy.does(lwe.Input{}, "stock.csv", "Name,Count\nBolts,11\nNuts,22\n")
	b := ann.opensTab()
	b.starts("Collect the answers")
	clashes := must(ann.Task(ann.firstTask())).Files[0].Clashes
	if len(clashes) != 2 {
		t.Fatalf("the clashes are %+v", clashes)
	}
	b.presses("Keep this: " + clashes[0].Place + " from cy")
	b.presses("Accept…")
	b.sees("Nothing was sent")
	b.presses("Keep this: " + clashes[1].Place + " from bob")
	b.presses("Accept…")
	b.presses("Send")
	if got := ann.reads(thread, "stock.csv"); got != "Name,Count\nBolts,11\nNuts,20\n" {
		t.Errorf("the table is %q", got)
	}
}
