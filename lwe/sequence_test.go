package lwe_test

import (
	"bytes"
	"errors"
	"io"
	"mime/quotedprintable"
	"strings"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

func TestARequestGoesBackAndThenOnToTheDirector(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, thread := purchase(o)
	o.Settle()
	bob.Records("approve", lwe.Input{Outcome: "Return", Comment: "Is there a cheaper one?"})
	o.Settle()
	same(t, ann.Start("request").Comments[0].Text, "Is there a cheaper one?")
	ann.Done("request", "", office.Fields{"amount": "7 000"})
	o.Settle()
	sameJSON(t, bob.Start("approve").Fields, `{"amount":7000,"item":"Microscope"}`)
	bob.Done("approve", "approve", nil)
	o.Settle(bob, cy) // the owner is offline
	cy.Done("countersign", "approve", nil)
	o.Settle()
	for _, person := range []*office.Person{ann, bob, cy} {
		person.Knows(thread, "finished", "request", "approve", "request", "approve", "countersign")
		person.Sees()
	}
}

func TestTheMailSaysWhatIsAskedAndByWhom(t *testing.T) {
	o := office.New(t)
	_, bob, _, thread := purchase(o)
	mails := bob.TakeMail()
	same(t, len(mails), 1)
	text, _ := io.ReadAll(quotedprintable.NewReader(bytes.NewReader(mails[0]))) // it stops at the attachment
	for _, want := range []string{
		"Subject: Approve: Microscope [LWE " + thread + "]", `ann@example.org has sent you "Microscope"`,
		"Check that the budget has room for it.", "Wednesday 4 March 2026",
	} {
		if !strings.Contains(string(text), want) {
			t.Errorf("the mail lacks %q:\n%s", want, text)
		}
	}
	same(t, bytes.Count(mails[0], []byte("Content-Disposition: attachment")), 1)
}

func TestTheSamePersonNeedsNoMail(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	thread := ann.New(o.Path(`
name: Notes
roles: {me: starter}
activities:
  write: {by: me, next: check}
  check: {by: me, next: {end: filed}}`), nil)
	same(t, ann.Done("write", "", nil).Recipients[0].Protection, lwe.NoMail)
	ann.Done("check", "", nil)
	ann.Knows(thread, "finished", "write", "check")
	same(t, ann.Status(thread).Result, "filed")
	same(t, o.Server.Sent(), 0)
}

func TestWorkGoesOnOfflineAndLeavesLater(t *testing.T) {
	o := office.New(t)
	_, bob, cy, thread := purchase(o)
	o.Settle()
	o.Server.Offline()
	bob.Records("approve", lwe.Input{Outcome: "approve"})
	report, err := bob.Engine.Sync(t.Context())
	same(t, errors.Is(err, lwe.ErrOffline), true)
	same(t, report.Queued, 2)
	same(t, bob.Status(thread).Delivery, lwe.Queued)
	o.Must(o.Server.Online())
	o.Settle()
	cy.Sees("countersign ready")
	same(t, bob.Status(thread).Delivery, lwe.Delivered)
}

func TestAStopWithdrawsEveryBranchAndKeepsUnsentEdits(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, dee := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	thread := ann.New(o.Path(`
name: Veto
roles: {author: starter, legal: {}, writer: {}, printer: {}}
activities:
  draft: {by: author, next: {all: [vet, write]}}
  vet: {by: legal, outcomes: {fine: end, veto: {stop: vetoed}}}
  write: {by: writer, next: print}
  print: {by: printer, edit: [files], next: end}`), office.Roles{"legal": {bob}, "writer": {cy}, "printer": {dee}})
	ann.Done("draft", "", nil)
	o.Settle()
	cy.Done("write", "", nil)
	o.Settle(cy, dee)
	dee.Writes("print", "proof.txt", "an hour's work")
	bob.Done("vet", "veto", nil) // Bob has never heard of Dee's task
	o.Settle(bob, cy, dee)
	dee.Sees()
	dee.IsTold("bob@example.org ended the thread")
	_, kept, _ := strings.Cut(dee.IsTold("are kept in").Text, "are kept in ")
	same(t, readFile(t, kept, "proof.txt"), "an hour's work")
	o.Settle()
	same(t, ann.Status(thread).Result, "vetoed")
}

func TestTheTodoListSortsByUrgencyArrivalAndThread(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	for _, due := range []string{"", ", due: 1w", ", due: 4h"} {
		ann.New(o.Path("name: Job"+due[min(len(due), 7):]+"\nroles: {me: starter}\nactivities:\n  work: {by: me, next: end"+due+"}"), nil)
		o.Shift(time.Minute)
	}
	list := func(order lwe.Order) (titles string, threadsInOrder bool) {
		tasks, err := ann.Engine.Todo(order)
		o.Must(err)
		for _, task := range tasks {
			titles += task.ThreadTitle + " "
		}
		return titles, tasks[0].Thread < tasks[1].Thread && tasks[1].Thread < tasks[2].Thread
	}
	titles, _ := list(lwe.ByUrgency)
	same(t, titles, "Job4h Job1w Job ")
	titles, _ = list(lwe.ByArrival)
	same(t, titles, "Job Job1w Job4h ")
	_, sorted := list(lwe.ByThread)
	same(t, sorted, true)
}

func TestAHolderNamesTheNextPerson(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	path := o.Path(`
name: Ticket
roles: {reporter: starter, lead: {}, fixer: {not: reporter}}
activities:
  report: {by: reporter, next: triage}
  triage: {by: lead, names: [fixer], outcomes: {assign: fix, drop: end}}
  fix: {by: fixer, next: end}`)
	ann.New(path, office.Roles{"lead": {bob}})
	ann.Done("report", "", nil)
	o.Settle()
	bob.IsRefused("triage", lwe.Input{Outcome: "assign"}, `nobody is named for the role "fixer"`)
	bob.IsRefused("triage", lwe.Input{Outcome: "assign", Roles: office.Roles{"fixer": {ann}}.Named()}, "cannot be both fixer and reporter")
	bob.Records("triage", lwe.Input{Outcome: "assign", Roles: map[string][]string{"fixer": {"Cy <CY@example.org>"}}})
	o.Settle()
	cy.Sees("fix ready")
}
