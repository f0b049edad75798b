package lwe_test

import (
	"testing"

	"example.org/lwe/internal/outbox"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
	"example.org/lwe/patterns"
)

func TestAMergerCannotFailAndBeRetriedPastABranch(t *testing.T) {
	s := startShipping(t)
	turnedDown(t, s.ann.Engine.Fail(s.Context(), s.ann.Task("ship").ID, "no_box", ""), "still waits for other branches")
	s.ann.Sees("ship waiting 1/2")
}

func TestTheEndOfASubflowKeepsItsResultWhenItIsRetried(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann := o.Person("ann")
	thread := ann.New(o.Path(`
name: Vetted
roles: {author: starter}
activities:
	write: {by: author, next: vet}
	vet: {by: author, subflow: vetting, outcomes: {cleared: {end: cleared}, blocked: {end: blocked}}}`, "vetting/path.yaml", `
name: Vetting
roles: {vetter: starter}
activities:
  check: {by: vetter, outcomes: {pass: {end: cleared}, refuse: {end: blocked}}}`), nil)
	ann.Done("write", "", nil)
	ann.Records("check", lwe.Input{Outcome: "refuse"})
	o.Must(ann.Engine.Fail(t.Context(), ann.Task("vet").ID, "mistake", ""))
	ann.IsTold("The thread has failed")
	o.Must(ann.Engine.Resume(thread, ""))
	ann.IsRefused("vet", lwe.Input{Outcome: "cleared"}, "not an outcome")
	ann.Sync()
	same(t, ann.Status(thread).Result, "blocked")
}

func TestAFailureThatRacedAStopCanBeResumed(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := ann.New(o.Path(`
name: Vetoed
roles: {author: starter, packer: bob@example.org}
activities:
	write: {by: author, next: {all: [pack, veto]}}
	pack: {by: packer, next: end}
	veto: {by: author, next: {stop: vetoed}}`), nil)
	ann.Done("write", "", nil)
	o.Settle()
	o.Must(bob.Engine.Fail(t.Context(), bob.Task("pack").ID, "no_box", ""))
	ann.Done("veto", "", nil)
	o.Settle()
	ann.IsTold("The thread has failed")
	bob.IsTold("The thread has failed")
	o.Must(ann.Engine.Resume(thread, ""))
	same(t, ann.Status(thread).Result, "vetoed")
}

func TestAnErrandIsSaidToGoBackToTheAskersSuccessor(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	ann.New(o.Path(`
name: Asked
roles: {author: starter}
activities:
	write: {by: author, ask: true, next: end}`), nil)
	ann.Records("write", lwe.Input{Errands: []patterns.Errand{{Holder: bob.Address}}})
	_, err := ann.Engine.HandOver(lwe.Succession{To: cy.Address})
	o.Must(err)
	o.Settle()
	next := bob.Done("write", "", nil).Recipients[0]
	same(t, next.Address+": "+next.Tasks[0], "cy@example.org: Write")
}

func TestTwoFailuresShareATreeWithAMerger(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann := o.Person("ann")
	ann.New(o.Path(`
name: Shared
roles: {author: starter}
recovery:
	lost: {all: [search, phone, retry]}
	late: {all: [search, phone, retry]}
activities:
	write: {by: author, next: end}
	search: {by: author, next: report}
	phone: {by: author, next: report}
	report: {by: author, join: 2, next: end}`), nil)
	for _, failure := range []string{"lost", "late", "lost"} {
		o.Must(ann.Engine.Fail(t.Context(), ann.Task("write").ID, failure, ""))
		ann.Sync()
		for _, activity := range []string{"search", "phone", "report"} {
			ann.Done(activity, "", nil)
		}
		ann.Sync()
	}
	ann.Sees("write ready")
}

func TestMailThatDoesNotReachANewOwnerCanBeSentAgain(t *testing.T) {
	s := startOrder(t)
	_, err := s.ann.Engine.HandOver(lwe.Succession{To: "nobody@example.org"})
	s.does(err)
	s.ann.IsTold("lwe resend " + s.thread)
}

func TestAPausedThreadGoesOnWithoutATaskThatMailDoesNotReach(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann := o.Person("ann")
	thread := ann.New(o.Path(`
name: Misaddressed
roles: {author: starter, packer: nobody@example.org}
activities:
	write: {by: author, next: pack}
	pack: {by: packer, next: bill}
	bill: {by: author, next: end}`), nil)
	ann.Done("write", "", nil)
	o.Settle()
	ann.IsTold("was not delivered")
	o.Must(ann.Engine.Pause(thread, ""))
	o.Must(ann.Engine.Recover(thread, lwe.Skip, ""))
	ann.Sync()
	ann.Sees("bill ready")
}

func TestABranchIsSaidToGoToWhoeverHasTheMergerNow(t *testing.T) {
	s := startShipping(t)
	s.does(s.ann.Engine.Delegate(s.Context(), s.ann.Task("ship").ID, s.cy.Address, ""))
	s.does(s.ann.Engine.Pause(s.thread, "")) // so that Bob hears of it
	s.does(s.ann.Engine.Resume(s.thread, ""))
	next := s.bob.Done("pack", "", nil).Recipients[0]
	same(t, next.Address+": "+next.Tasks[0], "cy@example.org: Ship")
}

func TestSomeoneWhomMailReachesAgainHearsOfTheEnd(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	var answer error = &outbox.Refusal{Verdict: outbox.Never, Said: "550 5.1.1 User unknown"}
	meddle(o, ann, func(string, []byte) error { return answer })
	thread := ann.New(o.Path(`
name: Newcomer
roles: {author: starter, packer: bob@example.org}
activities:
	write: {by: author, next: pack}
	pack: {by: packer, next: end}`), nil)
	ann.Done("write", "", nil)
	o.Settle()
	ann.IsTold("was not delivered")
	answer = nil
	o.Must(ann.Engine.Resend(thread))
	o.Settle()
	bob.Sees("pack ready")
	o.Must(ann.Engine.Cancel(thread, ""))
	o.Settle()
	bob.Sees()
}

func TestAnErrandThatMailDoesNotReachIsNotSkipped(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann := o.Person("ann")
	thread := ann.New(o.Path(`
name: Asked
roles: {author: starter}
activities:
	write: {by: author, ask: true, next: end}`), nil)
	ann.Records("write", lwe.Input{Errands: []patterns.Errand{{Holder: "nobody@example.org"}}})
	o.Settle()
	ann.IsTold("was not delivered")
	turnedDown(t, ann.Engine.Recover(thread, lwe.Skip, ""), "is an errand")
}

func TestAReceiptAfterABounceSendsWhatTheBounceHeldBack(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "Lunch is at one.")
	mail := bob.TakeMail()
	ann.PutMail(reportOn(mail[0], bob.Address, "failed", "5.2.2"))
	ann.Sync()
	ann.IsTold("their mailbox is full")

	bob.PutMail(mail...)
	bob.Sync()
	ann.Sync()
	bob.Sync()
	if got, want := len(bob.Status(thread).Steps), len(ann.Status(thread).Steps); got != want {
		t.Errorf("Bob has %d of Ann's %d steps", got, want)
	}
}

func TestAMergerHearsThatAFailedBranchWillNotComeBack(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	ann.New(o.Path(`
name: Report
roles: {author: starter, checker: {}, editor: {}}
recovery: {lost: note}
activities:
  write: {by: author, next: {all: [check, draw]}}
  check: {by: checker, next: print}
  draw: {by: author, next: print}
  print: {by: editor, join: all, next: end}
  note: {by: author, next: end}`), office.Roles{"checker": {bob}, "editor": {cy}})
	ann.Done("write", "", nil)
	ann.Done("draw", "", nil)
	o.Settle()
	o.Must(bob.Engine.Fail(t.Context(), bob.Task("check").ID, "lost", ""))
	o.Settle()
	cy.Sees("print waiting 1/2")
	ann.Done("note", "", nil)
	o.Settle()
	cy.Sees("print ready")
}
