package lwe_test

import (
	"strings"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
	"example.org/lwe/patterns"
)

func holds(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%q does not hold %q", text, part)
	}
}

const biddingPath = `
name: Tender
roles: {lead: starter, treasurer: {}, writer: {}, bidder: {}, winner: {not: writer}}
signals: {won: {by: [lead], names: [winner]}, lost: [lead]}
activities:
  open: {by: lead, next: {all: [budget, write, prepare]}}
  budget: {by: treasurer, signal: funded, cancel: [survey], next: end}
  prepare: {by: writer, next: survey}
  survey: {by: bidder, edit: [files], next: end}
  write: {by: writer, after: funded, next: {await: {won: deliver, lost: {end: lost}, 4w: {end: lapsed}}}}
  deliver: {by: winner, next: end}`

func openTender(o *office.Office) (ann, tess, bob, cy *office.Person, thread string) {
	ann, tess, bob, cy = o.Person("ann"), o.Person("tess"), o.Person("bob"), o.Person("cy")
	thread = ann.New(o.Path(biddingPath), office.Roles{"treasurer": {tess}, "writer": {bob}, "bidder": {cy}})
	ann.Done("open", "", nil)
	o.Settle()
	return ann, tess, bob, cy, thread
}

func TestAMilestoneSaysWhatItWaitsForAndOpensWithoutTheOwner(t *testing.T) {
	o := office.New(t)
	_, tess, bob, _, _ := openTender(o)
	bob.Sees("prepare ready", "write blocked")
	same(t, bob.Task("write").Note, `it waits for the signal "funded" from tess@example.org (in "Budget")`)
	bob.IsRefused("write", lwe.Input{}, "is blocked")
	tess.Done("budget", "", nil)
	o.Settle(tess, bob)
	bob.Sees("prepare ready", "write ready")
}

func TestACancelWithdrawsAStartedTaskAndKeepsItsEdits(t *testing.T) {
	o := office.New(t)
	_, tess, bob, cy, _ := openTender(o)
	bob.Done("prepare", "", nil)
	o.Settle()
	cy.Writes("survey", "notes.txt", "half done")
	tess.Done("budget", "", nil)
	o.Settle(tess, cy)
	cy.Sees()
	cy.IsTold("was cancelled by tess@example.org")
	cy.IsTold("are kept in")
}

func TestACancelThatOvertakesItsDocumentWaitsForIt(t *testing.T) {
	o := office.New(t)
	ann, tess, bob, cy, thread := openTender(o)
	bob.Done("prepare", "", nil)
	late := cy.TakeMail()
	tess.Done("budget", "", nil)
	o.Settle(tess, cy)
	cy.PutMail(late...)
	o.Settle(tess, cy)
	cy.Sees()
	o.Settle()
	same(t, len(ann.Status(thread).Open), 1)
}

func TestACancelIsIgnoredOnceTheWorkHasLeft(t *testing.T) {
	o := office.New(t)
	ann, tess, bob, cy, thread := openTender(o)
	bob.Done("prepare", "", nil)
	o.Settle(bob, cy)
	cy.Done("survey", "", nil)
	tess.Done("budget", "", nil)
	o.Settle()
	ann.Knows(thread, "running", "open", "prepare", "budget", "survey")
}

func TestADeferredChoiceFollowsTheSignalThatNamesTheRecipient(t *testing.T) {
	o := office.New(t)
	ann, tess, bob, cy, thread := openTender(o)
	tess.Done("budget", "", nil)
	o.Settle()
	same(t, bob.Done("write", "", nil).Stays, true)
	bob.Done("prepare", "", nil)
	o.Settle()
	bob.Sees()
	holds(t, ann.Status(thread).Open[0].Waits, `the signal "won" from ann@example.org`)
	holds(t, bob.Status(thread).Timers[0], "only while LWE runs on this computer")
	holds(t, bob.Engine.Signal(thread, "won", lwe.Input{}).Error(), "that is for ann@example.org")
	holds(t, ann.Engine.Signal(thread, "wno", lwe.Input{}).Error(), `did you mean "won"?`)
	holds(t, ann.Engine.Signal(thread, "won", lwe.Input{Roles: office.Roles{"winner": {bob}}.Named()}).Error(), "cannot be both")
	o.Must(ann.Engine.Signal(thread, "Won", lwe.Input{Roles: office.Roles{"winner": {cy}}.Named(), Comment: "By phone"}))
	o.Must(ann.Engine.Signal(thread, "lost", lwe.Input{}))
	o.Settle()
	cy.Done("deliver", "", nil)
	o.Settle()
	ann.Knows(thread, "finished", "open", "budget", "write", "prepare", "deliver")
}

func TestADeferredChoiceTakesItsTimeWhenNoSignalComes(t *testing.T) {
	o := office.New(t)
	ann, tess, bob, _, thread := openTender(o)
	tess.Done("budget", "", nil)
	o.Settle()
	bob.Done("write", "", nil)
	bob.Done("prepare", "", nil)
	o.Shift(28*24*time.Hour - time.Minute)
	o.Settle()
	same(t, ann.Status(thread).State, "running")
	o.Shift(2 * time.Minute)
	o.Settle()
	same(t, ann.Status(thread).Result, "lapsed")
}

func TestEachRaisingDecidesAChoiceInALoopOnce(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	thread := ann.New(o.Path(`
name: Updates
roles: {me: starter}
signals: {again: [me], enough: [me]}
activities:
  update: {by: me, next: {await: {again: update, enough: end}}}`), nil)
	o.Must(ann.Engine.Signal(thread, "again", lwe.Input{}))
	ann.Done("update", "", nil)
	ann.Done("update", "", nil)
	ann.Sees()
	o.Must(ann.Engine.Signal(thread, "enough", lwe.Input{}))
	ann.Sync()
	ann.Knows(thread, "finished", "update", "update")
}

func TestAHolderAsksLegalFirstAndTheDocumentComesBack(t *testing.T) {
	o := office.New(t)
	ann, bob, lea, fin := o.Person("ann"), o.Person("bob"), o.Person("lea"), o.Person("fin")
	thread := ann.New(o.Path(`
name: Contract
roles: {author: starter, manager: {not: author}}
fields: {margin: number, verdict: {type: text, required: true}}
activities:
  write: {by: author, next: {all: [decide, note]}}
  note: {by: author, next: file}
  decide: {by: manager, ask: true, hide: [margin], edit: [files, verdict], outcomes: {sign: file}}
  file: {by: author, join: all, next: end}`, "files/contract.txt", "draft"), office.Roles{"manager": {bob}})
	ann.Done("write", "", office.Fields{"margin": "12"})
	ann.IsRefused("note", lwe.Input{Errands: []patterns.Errand{{Holder: lea.Address}}}, "does not let")
	ann.Done("note", "", nil)
	o.Settle()
	bob.IsRefused("decide", lwe.Input{Errands: []patterns.Errand{{Holder: ann.Address, Edit: true}}}, "only to read and comment")
	bob.Records("decide", lwe.Input{Errands: []patterns.Errand{
		{Holder: lea.Address, Title: "Check the liability", Edit: true}, {Holder: fin.Address},
	}})
	o.Settle()
	bob.Sees()
	page := lea.Start("decide")
	same(t, page.Title+" for "+page.AskedBy+page.Fields.String(), "Check the liability for bob@example.org{}")
	lea.Writes("decide", "contract.txt", "vetted")
	lea.Done("decide", "", nil)
	o.Settle()
	fin.IsRefused("decide", lwe.Input{Fields: office.Fields{"verdict": "mine"}}, "may not change")
	fin.Records("decide", lwe.Input{Comment: "Affordable"})
	o.Settle()
	ann.Sees("file waiting 1/2")
	same(t, bob.Start("decide").Comments[0].Text+" "+bob.Reads("decide", "contract.txt"), "Affordable vetted")
	bob.Done("decide", "sign", office.Fields{"verdict": "fine"})
	o.Settle()
	ann.Done("file", "", nil)
	same(t, ann.Status(thread).State, "finished")
}

const helpdesk = `
name: Ticket
roles: {reporter: starter, agents: {many: true}}
activities:
  report: {by: reporter, next: answer}
  answer: {by: agents, edit: [files], next: read}
  read: {by: reporter, next: end}`

func TestAPoolsTaskIsClaimedReleasedAndDoneOnce(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := ann.New(o.Path(helpdesk), office.Roles{"agents": {bob, cy}})
	ann.Done("report", "", nil)
	o.Settle()
	same(t, bob.Task("answer").Pool && cy.Task("answer").Pool, true)
	cy.Writes("answer", "answer.txt", "a first try")
	o.Settle(bob, cy)
	bob.Sees()
	o.Must(cy.Engine.Release(t.Context(), cy.Task("answer").ID))
	cy.IsTold("are kept in")
	o.Settle(bob, cy)
	cy.Sees("answer ready")
	bob.Done("answer", "", nil)
	o.Settle()
	cy.Sees()
	same(t, ann.Status(thread).History[1].By, bob.Address)
}

func TestOfTwoWhoClaimAtOnceOneKeepsTheTask(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := ann.New(o.Path(helpdesk), office.Roles{"agents": {bob, cy}})
	ann.Done("report", "", nil)
	o.Settle()
	bob.Start("answer")
	cy.Start("answer")
	o.Settle()
	winner, loser := bob, cy
	if ann.Status(thread).Open[0].Holder == cy.Address {
		winner, loser = cy, bob
	}
	winner.Sees("answer started")
	loser.Sees()
	loser.IsTold("is now with " + winner.Address)
}

func TestOfTwoWhoCompleteAPoolsTaskAtOnceTheLoserIsTold(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := ann.New(o.Path(helpdesk), office.Roles{"agents": {bob, cy}})
	ann.Done("report", "", nil)
	o.Settle()
	bob.Records("answer", lwe.Input{})
	cy.Records("answer", lwe.Input{})
	o.Settle()
	ann.Sees("read ready")
	loser := map[string]*office.Person{bob.Address: cy, cy.Address: bob}[ann.Status(thread).History[1].By]
	loser.IsTold(`Your completion of "Answer" does not count`)
}

func TestOnlyOneBranchIsInALockAtATime(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := ann.New(o.Path(`
name: Microscope
roles: {lead: starter, users: {many: true}}
activities:
  plan: {by: lead, next: use}
  use: {by: users, each: true, lock: microscope, next: end}`), office.Roles{"users": {bob, cy}})
	ann.Done("plan", "", nil)
	o.Settle()
	bob.Sees("use ready")
	holds(t, cy.Task("use").Note, "it waits for its turn")
	holds(t, ann.Status(thread).Open[1].Waits, "until bob@example.org has done")
	bob.Done("use", "", nil)
	o.Settle()
	cy.Sees("use ready")
}
